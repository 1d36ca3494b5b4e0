#include "fill/training_set.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "core/parameters.hpp"
#include "fill/repeats.hpp"
#include "text/assessment/assessment.hpp"

namespace ostend::filling {
namespace {

constexpr std::size_t most_held_bytes = 4 << 20;

/// Passes that check a rule against the examples that are not held, and how many each may add.
constexpr int most_checks = 3;
constexpr std::size_t most_added = 200;

class Surveyor : public Visitor {
 public:
  Surveyor(Survey& total, Survey own, const Columns& columns)
      : total_(total), columns_(columns), inputs_(columns.inputs), own_(std::move(own)) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.with_derived(record);
      if (columns_.holds_data(record)) add(record, cells);
    }
  }

  void finish() override { total_.merge(own_); }

 protected:
  virtual void add(const table::Record& record, table::Cells cells) {
    if (!table::all_blank(cells)) own_.add(record.row, inputs_(cells));
  }

 private:
  Survey& total_;
  const Columns& columns_;
  Picker inputs_;
  Survey own_;
};

/// For a rule that is already learned, only the first row with given inputs can tell anything.
class FirstSurveyor final : public Surveyor {
 public:
  FirstSurveyor(Survey& total, const Rule& rule, const Columns& columns)
      : Surveyor(total, Survey(rule), columns), inputs_(columns.inputs) {}

 private:
  void add(const table::Record& record, table::Cells cells) override {
    seen_.recall(inputs_(cells), [&] {
      Surveyor::add(record, cells);
      return Guess();
    });
  }

  Picker inputs_;
  Repeats seen_;
};

std::size_t bytes_of(const TextExample& example) {
  std::size_t bytes = sizeof example + example.output.size();
  for (const std::string& input : example.inputs) bytes += sizeof(std::string) + input.size();
  return bytes;
}

}  // namespace

class TrainingSet::Collector final : public Surveyor {
 public:
  explicit Collector(TrainingSet& training)
      : Surveyor(training.survey_, Survey(training.columns_.inputs.size()), training.columns_),
        training_(training) {}

  void commit() override {
    for (Held& held : found_) {
      if (full_) break;
      training_.held_bytes_ += bytes_of(held.example);
      training_.last_held_row_ = held.row;
      training_.held_.push_back(std::move(held));
      full_ = training_.held_bytes_ > most_held_bytes;
    }
    found_.clear();
    training_.examples_ += std::exchange(examples_, 0);
  }

 private:
  void add(const table::Record& record, table::Cells cells) override {
    if (training_.columns_.is_example(record.row, cells)) {
      ++examples_;
      if (!full_) found_.push_back(training_.hold(record, cells));
    } else {
      Surveyor::add(record, cells);
    }
  }

  TrainingSet& training_;
  std::atomic<bool>& full_ = training_.full_;
  std::vector<Held> found_;
  std::size_t examples_ = 0;
};

/// Finds the first examples past those held that a rule does not meet, or is not sure of.
class TrainingSet::Checker final : public Visitor {
 public:
  Checker(const TrainingSet& training, const Rule& rule, const std::vector<std::size_t>& inputs,
          std::vector<Held>& missed)
      : training_(training), runner_(rule), inputs_(inputs), missed_(missed) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.with_derived(record);
      if (found_.size() == most_added) break;
      if (record.row <= training_.last_held_row_ || !training_.columns_.holds_data(record))
        continue;
      if (!training_.columns_.is_example(record.row, cells)) continue;
      const Guess guess = runner_.apply(inputs_(cells));
      if (!guess.sure() || guess.value != training_.columns_.output_in(cells)) {
        found_.push_back(training_.hold(record, cells));
      }
    }
  }

  void commit() override {
    found_.resize(std::min(found_.size(), most_added - missed_.size()));
    std::ranges::move(found_, std::back_inserter(missed_));
    found_.clear();
  }

 private:
  const TrainingSet& training_;
  RuleRunner runner_;
  Picker inputs_;
  std::vector<Held>& missed_;
  std::vector<Held> found_;
};

TrainingSet::TrainingSet(Scanner& scanner, const Columns& columns, References references)
    : scanner_(scanner),
      columns_(columns),
      references_(std::move(references)),
      survey_(columns.inputs.size()) {}

MakeVisitor TrainingSet::collector() {
  return [this] { return std::make_unique<Collector>(*this); };
}

TrainingSet::Held TrainingSet::hold(const table::Record& record, table::Cells cells) const {
  Held held{record.row, {.output = std::string(columns_.output_in(cells)), .line = record.line}};
  if (record.line == 0) held.example.origin = scanner_.name_of({record.row});
  for (const std::size_t column : columns_.inputs) held.example.inputs.emplace_back(cells[column]);
  return held;
}

std::vector<TrainingSet::Odd> TrainingSet::learn(const Answers& answers, Options options,
                                                 FillReport& report) {
  options.suggest("time", seconds_to_learn);
  std::vector<std::size_t> rows;
  TextTask posed = task(answers, rows);
  LearnedRule learned = learn_rule(posed, survey_, options);
  for (int check = 0; check < most_checks && held_.size() < examples_; ++check) {
    if (learned.outcome.status != Status::solved) break;
    const std::vector<std::size_t> inputs = rule_inputs(*learned.rule, columns_);
    std::vector<Held> missed;
    scanner_.scan("checking",
                  [&] { return std::make_unique<Checker>(*this, *learned.rule, inputs, missed); });
    if (missed.empty()) break;
    last_held_row_ = missed.back().row;
    std::ranges::move(missed, std::back_inserter(held_));
    options.set("time", std::max(0.0, options.number("time") - learned.outcome.seconds));
    posed = task(answers, rows);
    learned = learn_rule(posed, survey_, options);
  }
  cost_ = learned.cost;
  report.outcome = learned.outcome;
  report.rule = learned.rule;
  report.obstacle = learned.obstacle ? learned.notes.back() : "";
  report.examples = examples_ + answers.all().size();

  std::vector<Odd> odd;
  for (const auto& [index, implied, set_aside, slip] : learned.disagreements) {
    if (slip || !set_aside || rows[index] == 0 || odd.size() == most_added) continue;
    const TextExample& example = posed.examples[index];
    std::vector<std::string> row(columns_.width + scanner_.derived());
    for (std::size_t at = 0; at < columns_.inputs.size(); ++at) {
      row[columns_.inputs[at]] = example.inputs[at];
    }
    row[columns_.target] = example.output;
    odd.push_back({{rows[index], example.line}, std::move(row), implied});
  }
  return odd;
}

std::vector<DerivedColumn> TrainingSet::worth_deriving(const Answers& answers) const {
  std::vector<std::size_t> rows;
  return derived_columns(task(answers, rows));
}

Rule TrainingSet::no_rule(const Answers& answers) const {
  std::vector<std::size_t> rows;
  return text::no_rule(task(answers, rows), survey_);
}

Answers TrainingSet::typed() const {
  constexpr std::size_t most_typed = 1000;
  std::map<std::vector<std::string>, std::optional<std::string>> outputs;
  for (const auto& [row, example] : std::span(held_).first(std::min(held_.size(), most_typed))) {
    std::optional<std::string>& output =
        outputs.emplace(example.inputs, example.output).first->second;
    if (output != example.output) output.reset();
  }
  Answers found;
  for (const auto& [inputs, output] : outputs) {
    if (output) found.add({inputs, *output});
  }
  return found;
}

TextTask TrainingSet::task(const Answers& answers, std::vector<std::size_t>& rows) const {
  TextTask task{
      columns_.input_names, columns_.target_name, {}, scanner_.header().file, references_};
  for (const Answer& answer : answers.all()) {
    task.examples.push_back({answer.inputs, answer.output, /*trusted=*/true, 0, answer.origin});
  }
  rows.assign(task.examples.size(), 0);
  std::string key;
  for (const auto& [row, example] : held_) {
    // An answer overrules a cell with the same inputs.
    const std::vector<std::string_view> inputs(example.inputs.begin(), example.inputs.end());
    if (answers.find(inputs, key) != nullptr) continue;
    task.examples.push_back(example);
    rows.push_back(row);
  }
  return task;
}

std::vector<std::size_t> rule_inputs(const Rule& rule, const Columns& columns) {
  std::vector<std::size_t> inputs;
  for (const std::string& name : rule.columns()) {
    const auto at = std::ranges::find(columns.input_names, name) - columns.input_names.begin();
    inputs.push_back(columns.inputs.at(at));
  }
  return inputs;
}

MakeVisitor surveyor(Survey& total, const Rule& rule, const Columns& columns) {
  return [&] { return std::make_unique<FirstSurveyor>(total, rule, columns); };
}

}  // namespace ostend::filling
