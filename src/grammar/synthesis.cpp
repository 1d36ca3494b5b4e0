#include "grammar/synthesis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/guard.hpp"
#include "grammar/search/request.hpp"
#include "search/search.hpp"

namespace ostend::grammar {
namespace {

/// A term and the derivation that it came from.
struct Candidate {
  Term term;
  Derivation derivation;
};

class Synthesis {
 public:
  Synthesis(Problem problem, Budget& budget)
      : problem_(std::move(problem)), budget_(budget), rules_(problem_) {}

  Answer run() {
    if (!gather_cases()) return finish(Stop::exhausted, Status::impossible);
    if (rules_.nonterminals()[Rules::start].rules.empty()) {
      answer_.notes.emplace_back("the grammar derives no term at all");
      return finish(Stop::exhausted, Status::impossible);
    }
    const bool automatic = budget_.options().word("search") == "auto";
    choose_first_cases(first_count(automatic));
    if (automatic && problem_.reference && budget_.options().flag("grammar.reference")) {
      adopt_reference();
    }
    search(automatic, false);
    if (automatic && best_ && proved_ && !answer_.smallest &&
        budget_.options().flag("grammar.smallest")) {
      search(true, true);
      if (!answer_.smallest) {
        answer_.notes.emplace_back("the answer is not proved to be a smallest one");
      }
    }

    if (!best_) {
      return finish(stop_, impossible_ ? std::optional(Status::impossible) : std::nullopt);
    }
    answer_.term = best_->term;
    answer_.score = {cases_.size(), cases_.size()};
    if (!proved_) {
      answer_.notes.push_back("the answer passed every test, but is not proved: " + obstacle_);
    }
    return finish(stop_ == Stop::interrupted ? stop_ : Stop::finished,
                  proved_ ? Status::solved : Status::tested);
  }

 private:
  Answer finish(Stop stop, std::optional<Status> status) {
    answer_.outcome = budget_.outcome(stop, status);
    answer_.score.total = cases_.size();
    return std::move(answer_);
  }

  void refuse(const Case& first, const Case& second) {
    impossible_ = true;
    const bool one = first.line == second.line;
    answer_.notes.push_back(
        first.line == 0 ? "two examples have one input and different outputs"
        : one ? fmt::format("no function meets the constraints from line {} on", first.line)
              : fmt::format("the constraints on lines {} and {} contradict each other", first.line,
                            second.line));
  }

  /// Leaves out repeated examples. False if some cases cannot be met.
  bool gather_cases() {
    std::unordered_map<Word, const Case*> examples;
    for (const Case& known : problem_.cases) {
      if (known.calls.empty()) {
        if (!known.accepts({})) refuse(known, known);
      } else {
        const Case* first = &known;
        if (known.output)
          first =
              examples.try_emplace(key_of(problem_.function, known.calls[0]), first).first->second;
        if (first == &known) {
          cases_.push_back(first);
        } else if (!same(problem_.function.result, *first->output, *known.output)) {
          refuse(*first, known);
        }
      }
      if (impossible_) return false;
    }
    return true;
  }

  /// A few words tell terms apart. It takes more to learn conditions from, and more strings still,
  /// as positions in them often agree by chance. A user's functions are slow to call.
  std::size_t first_count(bool automatic) const {
    if (!problem_.thread_safe) return 4;
    if (problem_.prove || !automatic) return 8;
    if (std::ranges::any_of(rules_.nonterminals(), &Sort::is_string, &Nonterminal::sort)) {
      return 128;
    }
    const auto is_branch = [](const Rule& rule) { return rule.is(Role::branch); };
    return std::ranges::any_of(rules_.rules(), is_branch) ? 32 : 8;
  }

  void choose_first_cases(std::size_t count) {
    // Only outputs can be deduced from, so other cases wait until they fail.
    const bool outputs =
        std::ranges::any_of(cases_, [](const Case* known) { return known->output.has_value(); });
    for (const Case* known : cases_) {
      if (working_.size() < count && known->output.has_value() == outputs) {
        working_.push_back(known);
      }
    }
  }

  /// It is easy to prove, however large, and a search can then make it smaller.
  void adopt_reference() {
    constexpr std::size_t rows = 64;
    const Sample sample(problem_.function, std::span(cases_).first(std::min(cases_.size(), rows)));
    const std::optional<Derivation> derivation = reconstruct({problem_, rules_, sample}, budget_);
    if (derivation) examine({rules_.term_of(derivation->steps), *derivation}, false);
  }

  /// Goes on until a search has nothing better.
  void search(bool automatic, bool smallest) {
    for (bool again = true; again && !impossible_;) {
      const Sample sample(problem_.function, working_);
      const auto generalizes = [&](const Term& term) {
        return std::ranges::all_of(
            cases_, [&](const Case* known) { return meets(term, *known, scratch_); });
      };
      const Request request{problem_,    rules_,
                            sample,      best_ ? std::optional(best_->derivation) : std::nullopt,
                            generalizes, smallest};
      const Result result =
          automatic ? enumerate_and_deduce(request, budget_) : run_shared_search(request, budget_);
      stop_ = result.stop;
      again = result.fit && !examine({result.term, *result.fit}, true);
      if (!result.fit && result.term) failing_cases(result.term);
      if (!again && result.complete) {
        answer_.smallest = best_ && (!result.fit || best_->term == result.term);
        if (!best_) answer_.notes.emplace_back("every term of the grammar fails");
        impossible_ = !best_;
      }
      if (const auto limit = budget_.outer_limit(); limit && again) {
        stop_ = *limit;
        return;
      }
    }
  }

  /// Keeps the term as the best so far if it is.
  std::vector<const Case*> failing_cases(const Term& term) {
    std::vector<const Case*> failing;
    Guard guard = Guard::with_grace(budget_, SIZE_MAX);
    try {
      for (const Case* known : cases_) {
        guard.tick(static_cast<std::size_t>(term->symbols) * 8);
        if (!meets(term, *known, scratch_)) failing.push_back(known);
      }
    } catch (const Halt&) {
      return cases_;
    }
    if (!answer_.term || cases_.size() - failing.size() > answer_.score.correct) {
      answer_.term = term;
      answer_.score.correct = cases_.size() - failing.size();
      budget_.record(
          {budget_.seconds(), budget_.evaluations(), static_cast<double>(failing.size())});
    }
    return failing;
  }

  /// False if the candidate fails a case, which is then among those to work on.
  bool examine(Candidate candidate, bool learn) {
    if (std::vector<const Case*> failing = failing_cases(candidate.term); !failing.empty()) {
      if (learn) add_to_work(failing);
      return false;
    }
    Verdict verdict{true};
    if (problem_.prove) {
      // With a proved answer in hand, a smaller one is not worth a long wait.
      const bool patient = !proved_ || budget_.options().flag("grammar.smallest");
      const double seconds = budget_.seconds_left();
      verdict = problem_.prove(candidate.term, patient ? seconds : std::min(seconds / 2, 1.0));
    }
    if (verdict.counterexample) {
      const Case& found = counterexamples_.emplace_back(std::move(*verdict.counterexample));
      if (found.calls.empty()) refuse(found, found);
      cases_.push_back(&found);
      working_.push_back(&found);
      if (!proved_) best_.reset();
      return false;
    }
    if (verdict.proved || !proved_) {
      best_ = std::move(candidate);
      proved_ = verdict.proved;
      obstacle_ = verdict.obstacle;
    }
    return true;
  }

  /// The sample doubles, so that all searches together cost little more than the last.
  void add_to_work(const std::vector<const Case*>& failing) {
    const std::size_t most = working_.size() + std::max<std::size_t>(working_.size(), 4);
    std::unordered_set<const Case*> taken(working_.begin(), working_.end());
    const auto add = [&](const Case* known) {
      if (working_.size() < most && taken.insert(known).second) working_.push_back(known);
    };
    std::ranges::for_each(failing, add);
    // Examples that pass now would mostly fail the next answer, if that took a decision tree.
    for (const Case* known : cases_) {
      if (known->output && !problem_.prove && problem_.thread_safe) add(known);
    }
  }

  Problem problem_;
  Budget& budget_;
  Rules rules_;
  Arena scratch_;

  std::vector<const Case*> cases_;
  std::vector<const Case*> working_;
  std::deque<Case> counterexamples_;

  std::optional<Candidate> best_;  ///< It meets all cases.
  bool proved_ = false;
  std::string obstacle_;
  bool impossible_ = false;
  Stop stop_ = Stop::finished;
  Answer answer_;
};

}  // namespace

Answer synthesize(Problem problem, Budget& budget) {
  search::require_search(budget.options().word("search"), search::search_names());
  return Synthesis(std::move(problem), budget).run();
}

}  // namespace ostend::grammar
