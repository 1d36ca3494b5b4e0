// Follows the reference as far as the grammar has its operators and literals, and deduces the rest.
#include <map>

#include "grammar/search/deducer.hpp"
#include "grammar/search/enumerator.hpp"
#include "grammar/search/request.hpp"

namespace ostend::grammar {
namespace {

/// For the bank, and again for all deductions.
constexpr Work allowance = 3'000'000;
constexpr double effort = 10'000;

class Reconstruction {
 public:
  Reconstruction(const Request& request, Budget& budget)
      : rules_(request.rules),
        sample_(request.sample),
        budget_(budget),
        bank_(rules_, sample_),
        indexes_(bank_, Guard(budget)) {}

  const Found& derive(const Term& term, NonterminalId nonterminal) {
    const auto [entry, is_new] = derived_.try_emplace({term.get(), nonterminal});
    Found& found = entry->second;
    if (!is_new || rules_.sort(nonterminal) != term->sort) return found;
    for (const RuleId id : rules_.nonterminals()[nonterminal].rules) {
      if (!found) found = follow(term, id);
    }
    if (!found) found = deduce(term, nonterminal);
    return found;
  }

 private:
  Found follow(const Term& term, RuleId id) {
    const Rule& rule = rules_[id];
    Derivation whole{{{id, term->value}}, rule.size};
    if (!rule.callee) {
      const bool is_literal = term->kind == Node::Kind::literal;
      const bool matches =
          rule.leaf ? term->kind == rule.leaf->kind &&
                          same(is_literal ? term->sort : Sort(), term->value, rule.leaf->value)
                    : is_literal;
      return matches ? whole : Found();
    }
    if (!term->callee || rule.callee->body || term->callee->name != rule.callee->name ||
        term->callee->parameters != rule.callee->parameters) {
      return {};
    }
    for (std::size_t i = 0; i < rule.arguments.size(); ++i) {
      const Found& argument = derive(term->arguments[i], rule.arguments[i]);
      if (!argument) return {};
      whole.steps.insert(whole.steps.end(), argument->steps.begin(), argument->steps.end());
      whole.size += argument->size;
    }
    return whole;
  }

  Found deduce(const Term& term, NonterminalId nonterminal) {
    Goal goal{nonterminal, term->sort};
    for (Row row = 0; row < sample_.rows(); ++row) {
      const std::optional<Word> value = evaluate(term, sample_.inputs(row), texts_);
      if (!value) return {};
      goal.add(row, Want::exactly(goal.sort, *value));
    }
    if (!deducer_) {
      enumerator_.emplace(bank_, Enumerator::Order::promise, pool_);
      for (std::uint64_t count = 1; count > 0 && enumerator_->work() < allowance &&
                                    enumerator_->bytes() < budget_.memory() / 4;) {
        count = enumerator_->run_batch(budget_.evaluations_left());
        budget_.charge(count);
      }
      deducer_.emplace(bank_, indexes_, Guard(budget_), allowance, Deducer::Share{0, 1});
    }
    return deducer_->solve(goal, {limit::answer_size, effort});
  }

  const Rules& rules_;
  const Sample& sample_;
  Budget& budget_;
  std::map<std::pair<const Node*, NonterminalId>, Found> derived_;
  Arena texts_;

  ThreadPool pool_{1};
  Bank bank_;
  Indexes indexes_;
  std::optional<Enumerator> enumerator_;
  std::optional<Deducer> deducer_;
};

}  // namespace

std::optional<Derivation> reconstruct(const Request& request, Budget& budget) try {
  constexpr double most_symbols = 2000;
  const Term& reference = request.problem.reference;
  if (reference->symbols > most_symbols) return {};
  return Reconstruction(request, budget).derive(reference, Rules::start);
} catch (const Halt&) {
  return {};
}

}  // namespace ostend::grammar
