// `auto`. A round grows the bank, and then deduces from it for about as long.
#include <algorithm>
#include <cmath>

#include "grammar/search/deducer.hpp"
#include "grammar/search/enumerator.hpp"
#include "grammar/search/request.hpp"

namespace ostend::grammar {
namespace {

/// The work of the first round, and the factor from each to the next.
constexpr double first_round = 100e3;
constexpr double growth = 2.5;

/// Work that counts as one evaluation in a deduction: about that of reading a term.
constexpr Work work_per_evaluation = 16;

/// The work, from the start, that goes into beating a term of this size. A large term is more often
/// far from the smallest, and the more so on strings, where it is often right only by chance.
double patience_for(unsigned size, const Sample& sample) {
  return 2.9e6 * std::pow(size / 12.0, sample.longest_text() > 0 ? 1.6 : 1.3);
}

/// The share of that for a term that fails other cases: more rows will do more good.
constexpr double patience_when_wrong = 0.1;

/// A deduction may take this many times its round's work, and hands this share of its effort to
/// shrinking what it finds.
constexpr double overdraft = 3;
constexpr double shrinking_share = 0.5;

/// Only deductions on words have enough alternatives at the top for more threads than this.
constexpr unsigned most_shares = 3;

/// Terms come late by promise because deduction finds them, and it cannot undo a relation.
Enumerator::Order order_for(const Request& request) {
  const bool by_size = request.smallest || request.sample.goal().relation != nullptr;
  return by_size ? Enumerator::Order::size : Enumerator::Order::promise;
}

class Rounds {
 public:
  Rounds(const Request& request, Budget& budget)
      : request_(request),
        budget_(budget),
        goal_(request.sample.goal()),
        pool_(request.problem.thread_safe ? budget.threads() : 1),
        bank_(request.rules, request.sample),
        enumerator_(bank_, order_for(request), pool_, guard_for(0)),
        best_(request.incumbent) {
    if (best_) reserve_time();
  }

  Result run() {
    Result result;
    try {
      for (double allowance = first_round; !satisfied(); allowance *= growth) {
        enumerate(allowance);
        if (!complete() && !request_.smallest) deduce(allowance);
        // Deduction goes on from a full bank, until it has read that many times over.
        const bool read_out = effort_ > 1e4 * static_cast<double>(enumerator_.terms());
        if (full_ && (request_.smallest || read_out)) throw Halt{Stop::memory};
      }
      if (!best_) result.stop = Stop::exhausted;
    } catch (const Halt& halt) {
      result.stop = halt.stop;
    }
    budget_.charge(0, pool_.take_cpu_seconds());
    result.complete = complete() && !passed_over_ && !*request_.problem.undecided &&
                      request_.rules.lists_every_term();
    if (term_) {
      result.term = term_;
      result.fit = best_;
    } else if (!best_ && read_ > 0) {
      result.term = request_.rules.term_of(bank_.derivation(Rules::start, closest_).steps);
    }
    return result;
  }

 private:
  bool complete() const {
    if (best_ && best_->size <= bank_.complete_size() + 1) return true;
    return exhausted_ && !enumerator_.skipped_any() && request_.rules.lists_every_term() &&
           (!best_ || request_.smallest);
  }

  bool satisfied() const {
    if (complete() || (exhausted_ && idle_)) return true;
    if (!best_ || request_.smallest) return false;
    const double patience = budget_.options().number("grammar.patience") *
                            patience_for(best_->size, request_.sample) *
                            (general_ ? 1 : patience_when_wrong);
    return static_cast<double>(enumerator_.work() + deduced_) * std::sqrt(growth) >= patience;
  }

  /// A term in hand may still fail other cases, or need a proof.
  void reserve_time() {
    if (!request_.smallest) {
      reserved_seconds_ = std::max(reserved_seconds_, budget_.seconds_left() / 2);
    }
  }

  std::optional<Stop> limit() const {
    constexpr double seconds_to_free_a_byte = 0.02e-9;
    const double reserved =
        reserved_seconds_ + seconds_to_free_a_byte * static_cast<double>(bytes_);
    return budget_.seconds_left() < reserved ? Stop::time : budget_.outer_limit();
  }

  Guard guard_for(std::size_t memory) const {
    return {[this] { return limit(); }, memory};
  }

  void show_progress() { budget_.show_progress(0, static_cast<double>(best_ ? 0 : fewest_wrong_)); }

  void check() {
    show_progress();
    if (const auto stop = limit()) throw Halt{*stop};
    if (budget_.evaluations_left() == 0) throw Halt{Stop::evaluations};
  }

  unsigned largest_of_use() const { return best_ ? best_->size - 1 : limit::answer_size; }

  void offer(const Found& found) {
    if (!found || found->size > largest_of_use()) return;
    // A deduction knows nothing of overflow on the way to its values.
    Term term = request_.rules.term_of(found->steps);
    if (term->depth >= limit::nesting) return;
    Arena arena;
    std::vector<Word> values;
    for (Row row = 0; row < request_.sample.rows(); ++row) {
      const std::optional<Word> value = evaluate(term, request_.sample.inputs(row), arena);
      if (!value) return;
      values.push_back(*value);
    }
    if (!goal_.met_by(values.data())) return;
    // A smaller term that fails other cases is not worth starting again for.
    const bool general = request_.generalizes(term);
    if (term_ && general_ && !general && !request_.smallest) {
      passed_over_ = true;
      return;
    }
    if (!best_) reserve_time();
    best_ = found;
    general_ = general;
    term_ = std::move(term);
  }

  void enumerate(double allowance) {
    // The rest is for the indexes, and for a table while it doubles.
    const std::size_t room = budget_.memory() / 2;
    const std::size_t before = enumerator_.terms();
    while (!full_ && !exhausted_ && !complete() &&
           (static_cast<double>(enumerator_.work()) < allowance)) {
      check();
      const std::uint64_t most = std::min<std::uint64_t>(
          budget_.evaluations_left(), room / 4 / enumerator_.most_bytes_per_term() + 1);
      const std::uint64_t candidates = enumerator_.run_batch(most);
      budget_.charge(candidates);
      exhausted_ = candidates == 0;
      bytes_ = enumerator_.bytes() + request_.problem.object_bytes();
      full_ = bytes_ > room;
      read_new_terms();
    }
    idle_ = enumerator_.terms() == before;
  }

  /// Looks for a fit among the terms that are new, and for the closest among the first.
  void read_new_terms() {
    constexpr std::size_t terms_to_grade = 1000;
    const Terms& terms = bank_[Rules::start];
    for (; read_ < terms.count(); ++read_) {
      if (read_ % 1024 == 1023 && goal_.relation != nullptr) check();
      if (terms.size(read_) > largest_of_use()) continue;
      if (goal_.met_by(terms.values(read_))) offer(bank_.derivation(Rules::start, read_));
      if (read_ >= terms_to_grade || best_) continue;
      std::size_t wrong = 0;
      for (Row row = 0; row < goal_.size() && wrong < fewest_wrong_; ++row) {
        wrong += goal_.admits(row, terms.values(read_)[row]) ? 0 : 1;
      }
      if (wrong < fewest_wrong_) closest_ = read_;
      fewest_wrong_ = std::min(fewest_wrong_, wrong);
    }
  }

  /// What one thread's deduction came to.
  struct Report {
    Found found;
    Work to_solve = 0;
    Work in_all = 0;
    std::optional<Stop> stop;
  };

  Report deduce_share(Deducer& deducer, Deducer::Share share, Work most_work) const {
    Report report;
    try {
      report.found = deducer.solve(goal_, {largest_of_use(), effort_, true, share.count > 1});
      report.to_solve = deducer.work();
      // The best so far may shrink further, now that the bank is larger.
      if (Found term = report.found || share.index > 0 ? report.found : best_) {
        deducer.allow(most_work / 3);
        deducer.shrink(*term, goal_, effort_ * shrinking_share);
        report.found = std::move(term);
      }
    } catch (const Halt& halt) {
      report.stop = halt.stop;
    }
    report.in_all = deducer.work();
    return report;
  }

  void deduce(double allowance) {
    check();
    const std::size_t memory = budget_.memory() / 8;
    Indexes indexes(bank_, guard_for(memory));
    // The index that every thread needs first is built by all of them.
    if (const auto pivots = Deducer::pivots_of(goal_); !pivots.empty() && !goal_.sort.is_string()) {
      indexes.index(Rules::start, pivots, &pool_);
    }

    const unsigned useful =
        goal_.sort.is_bits() ? pool_.size() : std::min(pool_.size(), most_shares);
    const unsigned shares = allowance > 10 * first_round ? useful : 1;
    const double affordable = static_cast<double>(budget_.evaluations_left()) * work_per_evaluation;
    const auto most_work =
        static_cast<Work>(std::min(overdraft * allowance, affordable / 2) / shares);
    std::vector<Report> reports(shares);
    pool_.run(shares, [&](std::size_t job, unsigned thread) {
      const auto poll = [&] {
        if (thread == 0) show_progress();
        return limit();
      };
      const Deducer::Share share{static_cast<unsigned>(job), shares};
      Deducer deducer(bank_, indexes, Guard(poll, memory / shares), most_work, share);
      reports[job] = deduce_share(deducer, share, most_work);
    });

    double spent = 1;
    for (const Report& report : reports) {
      spent += static_cast<double>(report.to_solve);
      deduced_ += report.in_all;
      budget_.charge(std::min(report.in_all / work_per_evaluation + 1, budget_.evaluations_left()));
      offer(report.found);
    }
    for (const Report& report : reports) {
      if (report.stop) throw Halt{*report.stop};
    }
    // The next round's deduction should take about as long as its enumeration.
    effort_ = std::min(effort_ * std::clamp(growth * allowance / spent, 1.2, 6.0), 1e12);
    idle_ &= effort_ > 1e3 * static_cast<double>(enumerator_.terms());
  }

  const Request& request_;
  Budget& budget_;
  const Goal& goal_;
  ThreadPool pool_;
  Bank bank_;
  Enumerator enumerator_;

  Found best_;
  Term term_;                 ///< Of the best, unless that is the incumbent.
  bool general_ = true;       ///< Whether the best meets the cases outside the sample.
  bool passed_over_ = false;  ///< Whether a smaller term did not.
  double reserved_seconds_ = 0;

  double effort_ = 200;
  Work deduced_ = 0;
  std::size_t bytes_ = 0;
  bool full_ = false;
  bool exhausted_ = false;
  bool idle_ = false;  ///< The last round had no new terms, and more effort than it could use.

  TermId read_ = 0;
  TermId closest_ = 0;
  std::size_t fewest_wrong_ = goal_.size() + 1;
};

}  // namespace

Result enumerate_and_deduce(const Request& request, Budget& budget) {
  return Rounds(request, budget).run();
}

}  // namespace ostend::grammar
