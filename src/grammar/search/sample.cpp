#include "grammar/search/sample.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace ostend::grammar {

Word Goal::fingerprint() const {
  Word sum = nonterminal;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    const Want& want = wants[at];
    const Word members =
        want.members != nullptr ? grammar::fingerprint(want.members, want.extent + 1) : 0;
    const std::array<Word, 4> parts{key_of(sort, want.value), want.care, want.extent ^ members,
                                    rows[at]};
    sum += grammar::fingerprint(parts.data(), sizeof parts);
  }
  return sum;
}

Word key_of(const Signature& function, std::span<const Word> arguments) {
  std::vector<Word> keys(arguments.begin(), arguments.end());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = key_of(function.parameters[i].sort, keys[i]);
  }
  return fingerprint(keys.data(), keys.size() * sizeof(Word));
}

Sample::Sample(const Signature& function, std::span<const Case* const> cases)
    : columns_(function.parameters.size()), goal_{Rules::start, function.result} {
  const auto measure = [&](Sort sort, Word value) {
    if (sort.is_string()) longest_text_ = std::max(longest_text_, text_of(value).size());
  };
  std::unordered_map<Word, Row> known;
  const auto row_of = [&](const std::vector<Word>& arguments) {
    const auto [entry, is_new] = known.try_emplace(key_of(function, arguments), rows());
    for (std::size_t i = 0; is_new && i < arguments.size(); ++i) {
      columns_[i].push_back(arguments[i]);
      measure(function.parameters[i].sort, arguments[i]);
    }
    if (is_new) tests_.emplace_back();
    return entry->second;
  };

  for (const Case* source : cases) {
    Coupling coupling{source};
    for (const std::vector<Word>& arguments : source->calls) {
      coupling.rows.push_back(row_of(arguments));
    }
    if (coupling.rows.size() == 1) tests_[coupling.rows[0]].push_back(source);
    if (coupling.rows.size() > 1) couplings_.push_back(std::move(coupling));
    if (source->output) measure(function.result, *source->output);
  }
  // With no call to go by, any input tells some terms apart, and the first of them will do.
  if (rows() == 0) row_of(std::vector<Word>(columns_.size()));

  for (Row row = 0; row < rows(); ++row) {
    const auto& tests = tests_[row];
    const auto fixed =
        std::ranges::find_if(tests, [](auto* test) { return test->output.has_value(); });
    const Word output = fixed != tests.end() ? *(*fixed)->output : 0;
    if (fixed == tests.end() || coupled() || !accepts(row, output)) goal_.relation = this;
    goal_.add(row, Want::exactly(function.result, output));
  }
}

std::vector<Word> Sample::inputs(Row row) const {
  std::vector<Word> values(columns_.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = columns_[i][row];
  return values;
}

bool Sample::accepts(Row row, Word value) const {
  return std::ranges::all_of(tests_[row], [&](const Case* test) {
    return test->output ? same(goal_.sort, value, *test->output) : test->accepts({&value, 1});
  });
}

std::size_t Sample::broken_couplings(const Word* values) const {
  std::vector<Word> results;
  return std::ranges::count_if(couplings_, [&](const Coupling& coupling) {
    results.clear();
    for (const Row row : coupling.rows) results.push_back(values[row]);
    return !coupling.source->accepts(results);
  });
}

void fill_leaf(const Rule& rule, Word constant, const Sample& sample, Word* values) {
  if (rule.leaf && rule.leaf->kind == Node::Kind::variable) {
    std::copy_n(sample.column(rule.leaf->value), sample.rows(), values);
  } else {
    std::fill_n(values, sample.rows(), rule.leaf ? rule.leaf->value : constant);
  }
}

const Word* Evaluator::run(std::span<const Step> steps, Arena& arena) {
  const std::size_t rows = sample_.rows();
  std::size_t depth = 0;
  // Read backwards, a rule finds its arguments on the stack, the first on top.
  for (std::size_t at = steps.size(); at-- > 0;) {
    if (stack_.size() < (depth + 1) * rows) stack_.resize((depth + 1) * rows);
    const Rule& rule = rules_[steps[at].rule];
    Word* top = stack_.data() + depth * rows;
    const std::size_t arity = rule.arguments.size();
    if (rule.callee) {
      std::array<const Word*, limit::arity> arguments{};
      for (std::size_t i = 0; i < arity; ++i) arguments[i] = top - (i + 1) * rows;
      if (!rule.callee->meaning(*rule.callee, {arguments.data(), top, rows, arena})) return nullptr;
      if (arity > 0) std::copy_n(top, rows, top - arity * rows);
    } else {
      fill_leaf(rule, steps[at].constant, sample_, top);
    }
    depth = depth + 1 - arity;
  }
  return stack_.data();
}

}  // namespace ostend::grammar
