// The outer loop of learning: learn from a few examples, check all, and add those that fail.
#include "text/learn.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <set>
#include <utility>

#include "core/parameters.hpp"
#include "ostend/derived.hpp"
#include "ostend/error.hpp"
#include "search/search.hpp"
#include "text/assessment/assessment.hpp"
#include "text/assessment/circumstances.hpp"
#include "text/doubt/shape.hpp"
#include "text/language/limits.hpp"
#include "text/language/operators.hpp"
#include "text/learning/obstacle.hpp"
#include "text/learning/round.hpp"
#include "text/task.hpp"

namespace ostend::text {
namespace {

using std::size_t;

constexpr size_t first_spec = 8;
constexpr size_t largest_spec = 24;
constexpr size_t added_in_a_round = 3;

/// No round begins after as much work as this many of the hardest take.
constexpr std::uint64_t hard_rounds = 10;

/// After this many have been looked at and taken for typos, others like them are taken so too.
constexpr int typos_examined = 3;

/// Doubt is modelled on so many examples, and as many again with shapes of their own.
constexpr size_t modelled_examples = 1000;

constexpr size_t most_overrides = 200;

/// Rows that resemble so many of the examples that the rule misses are doubted for it.
constexpr size_t most_exceptions = 20;

class Learner {
 public:
  Learner(const TextTask& task, const Statistics& statistics, const Options& options, Audit* audit)
      : task_(task), statistics_(statistics), audit_(audit), budget_(options, seconds_to_learn) {}

  LearnedRule learn() {
    Stop stop = Stop::finished;
    const std::uint64_t most_work =
        hard_rounds * budget_.options().integer("text.effort") + 8 * task_.examples.size();
    try {
      choose_first_spec();
      // A round may chase a few odd examples and lose many others by it.
      std::pair<size_t, std::vector<Candidate>> fewest_failures{npos, {}};
      do {
        checked_ = false;
        learn_round(task_, spec_, statistics_, effort_, Depth::cells, best_);
        check_all();
        if (failures_.size() <= fewest_failures.first) fewest_failures = {failures_.size(), best_};
      } while (effort_.work() < most_work && extend_spec());
      if (failures_.size() > 2 * fewest_failures.first + added_in_a_round) {
        best_ = std::move(fewest_failures.second);
        check_all();
      }
      override_trusted();
      if (!fits() || !is_credible(best_[0], evidence(), nullptr)) fall_back_on_lookup();
    } catch (const Halt& halt) {
      stop = halt.stop;
    }
    return conclude(stop);
  }

 private:
  Cells cells_of(size_t index) {
    const std::vector<std::string>& inputs = task_.examples[index].inputs;
    cells_.assign(inputs.begin(), inputs.end());
    return cells_;
  }

  bool add_to_spec(size_t index) {
    const TextExample& example = task_.examples[index];
    const auto same = [&](size_t other) {
      return task_.examples[other].inputs == example.inputs &&
             task_.examples[other].output == example.output;
    };
    if (spec_.size() == largest_spec || std::ranges::any_of(spec_, same)) return false;
    spec_.push_back(index);
    return true;
  }

  /// Some of the trusted examples, then the first of the others.
  void choose_first_spec() {
    for (const bool trusted_only : {true, false}) {
      const size_t wanted = trusted_only ? first_spec / 2 : first_spec;
      for (size_t index = 0; index < task_.examples.size() && spec_.size() < wanted; ++index) {
        effort_.tick();
        if (task_.examples[index].trusted || !trusted_only) add_to_spec(index);
      }
    }
  }

  void check_one(size_t index) {
    const TextExample& example = task_.examples[index];
    interpreter_.load(cells_of(index));
    const std::optional<std::string_view> result = interpreter_.run(best_[0].program);
    if (result != example.output) {
      failures_.push_back({index, std::optional<std::string>(result)});
    } else if (interpreter_.branch() < best_[0].overrides) {
      overridden_.push_back(index);
    } else if (met_.size() < modelled_examples ||
               (met_.size() < 2 * modelled_examples &&
                shapes_met_.insert(shape_of_read_cells()).second)) {
      met_.push_back(&example);
    }
  }

  std::uint64_t shape_of_read_cells() const {
    std::uint64_t hash = 0;
    for (const size_t column : read_) hash = 31 * hash + shape_hash({&cells_[column], 1});
    return hash;
  }

  void start_checking() {
    failures_.clear();
    overridden_.clear();
    met_.clear();
    shapes_met_.clear();
    read_ = columns_of(best_[0].program);
  }

  void check_all() {
    if (best_.empty()) throw Halt{Stop::exhausted};
    checked_ = false;
    start_checking();
    for (size_t index = 0; index < task_.examples.size(); ++index) {
      check_one(index);
      effort_.tick(read_.empty() ? 1 : 1 + cells_[read_[0]].size() / 64);
    }
    checked_ = true;
  }

  bool is_slip(const Disagreement& failure) const {
    return failure.implied && slip(task_.examples[failure.example].output, *failure.implied);
  }

  /// Whether the failures are few enough to be mistakes. One that is no mere slip takes more
  /// examples to outvote.
  bool failures_are_typos() const {
    const size_t count = task_.examples.size();
    if (failures_.size() > (count < 20 ? (count + 1) / 4 : std::max<size_t>(5, count / 20))) {
      return false;
    }
    return std::ranges::none_of(failures_, [&](const Disagreement& failure) {
      return task_.examples[failure.example].trusted ||
             (count < 5 * failures_.size() && !is_slip(failure));
    });
  }

  /// Adds failing examples: the trusted first, then those that look least like typos.
  bool extend_spec() {
    const size_t size = spec_.size();
    const auto add_those = [&](auto test) {
      for (const Disagreement& failure : failures_) {
        if (spec_.size() == size + added_in_a_round) break;
        effort_.tick(8);
        if (test(failure)) add_to_spec(failure.example);
      }
    };
    const int mistakes = std::popcount(best_[0].mistakes);
    if (mistakes < 2 * typos_examined) {
      add_those(
          [&](const Disagreement& failure) { return task_.examples[failure.example].trusted; });
    }
    const bool few = failures_are_typos();
    if (!few || mistakes < 2 * typos_examined) {
      add_those([&](const Disagreement& failure) { return !is_slip(failure); });
    }
    if (!few || mistakes < typos_examined) add_those([](const Disagreement&) { return true; });
    // More examples do not help a learner that can make nothing of those it has.
    const bool lost = memorises() || 2 * size_t(mistakes) >= size;
    return spec_.size() > size && !(lost && size > first_spec);
  }

  /// The condition that a row has just the example's cells in the columns that the rule reads.
  std::optional<Condition> same_cells(size_t index) {
    Clause clause{{read_.empty() ? std::vector<size_t>{0} : read_}};
    Steps& steps = clause.test.steps;
    if (read_.size() > 1) steps.push_back(on_text("join", Text{"\t"}));
    interpreter_.load(cells_of(index));
    Value cells;
    if (!interpreter_.evaluate(clause.test, cells) || cells.text.size() > limits::example_cell) {
      return {};
    }
    clause.negated = cells.text.empty();
    steps.push_back(clause.negated ? on_text("filled")
                                   : on_text("is", Pattern::literal(cells.text)));
    return Condition{{clause}};
  }

  bool is_unlisted(size_t index, const DecisionList& program) const {
    const std::vector<std::string>& inputs = task_.examples[index].inputs;
    const Row cells(inputs.begin(), inputs.end());
    Interpreter interpreter;
    interpreter.load(cells);
    return !interpreter.run(program) && text::is_unlisted(program, interpreter.notes);
  }

  /// Trusted examples that follow no rule get a branch each, as long as the other examples bear
  /// out the rest. So do those whose keys a reference table has no value for.
  void override_trusted() {
    size_t room = (task_.examples.size() + 2) / 5;
    DecisionList overrides;
    for (const Disagreement& failure : failures_) {
      const TextExample& example = task_.examples[failure.example];
      const bool unlisted = is_unlisted(failure.example, best_[0].program);
      if (!example.trusted && !unlisted) continue;
      if (example.trusted && unlisted) ++room;
      const std::optional<Condition> condition = same_cells(failure.example);
      if (!condition || overrides.size() >= std::min(room, most_overrides)) return;
      overrides.push_back({condition, {{.constant = example.output}}});
    }
    if (overrides.empty()) return;
    for (Candidate& candidate : best_) {
      candidate.program.insert(candidate.program.begin(), overrides.begin(), overrides.end());
    }
    best_[0].overrides = overrides.size();
    check_all();
  }

  /// A rule that spells out many of its examples has learned nothing from them.
  bool memorises() const {
    const size_t count = std::popcount(best_[0].memorised);
    return 3 * count > task_.examples.size() || (count > 4 && !failures_.empty());
  }

  bool fits() const { return failures_are_typos() && !memorises(); }

  /// The shortest account may be one that is then refused, or is not credible. A lookup that
  /// is borne out is longer, but sure of the keys that it knows.
  void fall_back_on_lookup() {
    std::optional<Candidate> lookup = learn_lookup(task_, spec_, statistics_, effort_);
    if (!lookup) return;
    std::vector<Candidate> shortest = std::exchange(best_, {std::move(*lookup)});
    check_all();
    if (failures_.empty()) return;
    best_ = std::move(shortest);
    check_all();
  }

  Evidence evidence() const {
    Evidence found = gather_evidence(task_, met_, statistics_);
    const auto except = [&](size_t example, bool slip) {
      const std::vector<std::string>& inputs = task_.examples[example].inputs;
      if (found.exceptions.size() == most_exceptions) return;
      found.exceptions.push_back({{inputs.begin(), inputs.end()}, slip});
    };
    const DecisionList general(best_[0].program.begin() + best_[0].overrides,
                               best_[0].program.end());
    for (const size_t example : overridden_) {
      if (!is_unlisted(example, general)) except(example, false);
    }
    for (const Disagreement& failure : failures_) except(failure.example, is_slip(failure));
    return found;
  }

  /// Earlier rows are a last resort, and tell any two examples apart. So a rule that reads them has
  /// to be shorter than its outputs by a wide margin.
  bool is_far_fetched(const Evidence& shown) const {
    constexpr Bits margin = 12;
    const auto is_derived = [&](size_t column) {
      return DerivedColumn::named(task_.columns[column]).has_value();
    };
    if (std::ranges::none_of(read_, is_derived)) return false;
    if (takes_total_apart()) return true;
    Candidate dearer = best_[0];
    dearer.bits += margin;
    return !compresses(dearer, shown.outputs);
  }

  /// A running total is an amount. Its digits, or the date that they spell, fit only by chance.
  bool takes_total_apart() const {
    bool apart = false;
    each_piece(best_[0].program, [&](const Piece& piece) {
      const auto derived = piece.columns.size() == 1
                               ? DerivedColumn::named(task_.columns[piece.columns[0]])
                               : std::nullopt;
      if (!derived || derived->kind < DerivedColumn::Kind::running_total) return;
      apart |= std::ranges::any_of(piece.steps, [](const StepPtr& step) {
        return step->op->role == Role::pick || step->op->role == Role::spread ||
               step->op->to == Type::moment;
      });
    });
    return apart;
  }

  LearnedRule conclude(Stop stop) {
    LearnedRule learned{.train = {0, task_.examples.size()}};
    if (best_.empty()) {
      learned.outcome = budget_.outcome(stop);
      return learned;
    }
    if (!checked_) {
      // There is no time for more than the specification.
      start_checking();
      for (const size_t index : std::set(spec_.begin(), spec_.end())) check_one(index);
    }
    const Evidence shown = evidence();
    const bool finished = stop == Stop::finished;
    // A constant that misses some examples is only the commonest output.
    const bool vacuous = memorises() || (read_.empty() && !fits()) || is_far_fetched(shown);
    const bool credible = !vacuous && is_credible(best_[0], shown, audit_);
    const bool solved = finished && credible && fits();
    if (finished && !solved) learned.obstacle = obstacle();
    if (audit_ != nullptr) {
      audit_->gave_up = !credible;
      audit_->candidates = best_;
    }

    if (credible || (audit_ != nullptr && !audit_->made_up.empty())) {
      Model model = assess(task_, std::span(best_).first(finished ? best_.size() : 1), shown,
                           statistics_, budget_.options(), audit_);
      if (!finished || !fits()) model.every_row = finished ? Doubt::unfit : Doubt::cut_short;
      learned.rule = Rule(std::make_shared<const Model>(std::move(model)));
      learned.cost = best_[0].bits - best_[0].mistake_bits;
      learned.train.correct = (checked_ ? task_.examples.size() : spec_.size()) - failures_.size();
      for (Disagreement& failure : failures_) {
        failure.typo = solved;
        failure.slip = is_slip(failure);
      }
      learned.disagreements = std::move(failures_);
    }
    learned.notes = notes_on(learned, task_);
    learned.outcome = solved ? budget_.outcome(stop, Status::solved)
                             : budget_.outcome(finished ? Stop::exhausted : stop);
    return learned;
  }

  Obstacle obstacle() const {
    if (memorises() && failures_are_typos()) {
      return find_obstacle(task_, {spec_[std::bit_width(best_[0].memorised) - 1]});
    }
    if (failures_are_typos()) return obstacle_to_belief(task_, spec_);
    const auto trusted = std::ranges::find_if(failures_, [&](const Disagreement& failure) {
      return task_.examples[failure.example].trusted;
    });
    Disagreement failure = trusted != failures_.end() ? *trusted : failures_[0];
    // What a rule that is not worth showing gives is not worth quoting either.
    if (read_.empty() || !is_credible(best_[0], evidence(), nullptr)) failure.implied.reset();
    return find_obstacle(task_, failure);
  }

  const TextTask& task_;
  const Statistics& statistics_;
  Audit* audit_;
  Budget budget_;
  Effort effort_{budget_, audit_ != nullptr};
  Interpreter interpreter_;
  Row cells_;

  std::vector<size_t> spec_;
  std::vector<Candidate> best_;

  // Of the best candidate, on all the examples if `checked_`.
  bool checked_ = false;
  std::vector<size_t> read_;
  std::vector<Disagreement> failures_;
  std::vector<size_t> overridden_;
  std::vector<const TextExample*> met_;
  absl::flat_hash_set<std::uint64_t> shapes_met_;
};

}  // namespace

LearnedRule learn(const TextTask& task, const Survey& rows, const Options& options, Audit* audit) {
  search::require_search(options.word("search"), search::search_names());
  if (options.given("cost")) throw Error("a cost is for token domains; give the domain 'string'");
  check(task, rows);
  return Learner(task, rows.statistics(), options, audit).learn();
}

}  // namespace ostend::text

namespace ostend {

LearnedRule learn_rule(const TextTask& task, const Survey& rows, const Options& options) {
  return text::learn(task, rows, options, nullptr);
}

}  // namespace ostend
