// Works through tables as a user would, and prints what the learner weighed at each step, as JSON
// lines. scripts/fit-weights reads them.
#include <algorithm>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>

#include "core/random.hpp"
#include "ostend/examples.hpp"
#include "text/assessment/assessment.hpp"
#include "text/doubt/questions.hpp"
#include "text/learn.hpp"

namespace ostend::text {
namespace {

using nlohmann::json;
using std::size_t;

constexpr size_t most_answers = 7;

/// A row below this stands in for the spot check.
constexpr double checked_confidence = 0.98;

constexpr size_t most_fruitless = 3;
constexpr size_t most_candidates = 30;

json to_json(const Bill::Lines& lines) {
  json terms = json::array();
  for (const auto& [term, line] : lines) {
    terms.push_back(
        {term[0] + '|' + term[1] + '|' + term[2], std::round(line.times * 1e3) / 1e3, line.guess});
  }
  return terms;
}

/// Findings share most of their terms, so each is given as the numbers of some blocks of terms.
class Blocks {
 public:
  json all = json::array();

  json numbers_of(const Bill::Lines& lines) {
    std::map<std::string, Bill::Lines> blocks;
    for (const auto& line : lines) blocks[line.first[0] + line.first[1]].insert(line);
    json numbers = json::array();
    for (const auto& [name, block] : blocks) {
      std::string key = name;
      for (const auto& [term, line] : block) key += term[2] + std::to_string(line.times);
      const auto [known, fresh] = numbers_.try_emplace(key, all.size());
      if (fresh) all.push_back(to_json(block));
      numbers.push_back(known->second);
    }
    return numbers;
  }

 private:
  std::map<std::string, size_t> numbers_;
};

/// One table, of which some rows are given as examples.
class Job {
 public:
  Job(const TextTask& table, const Options& options, std::vector<size_t> given)
      : table_(table), options_(options), given_(std::move(given)) {}

  /// Learns and prints. Then takes the row that `fill` would ask about as one more example, or if
  /// it would ask nothing, a wrong one. False if there is none.
  bool step(const std::string& start) {
    TextTask task{table_.columns, table_.target};
    Survey survey(task.columns.size());
    hidden_.clear();
    for (const size_t row : given_) {
      task.examples.push_back(table_.examples[row]);
      task.examples.back().trusted = task.examples.size() > typed_;
    }
    for (size_t row = 0; row < table_.examples.size(); ++row) {
      const auto same = [&](const TextExample& one) { return one.inputs == inputs(row); };
      if (std::ranges::any_of(task.examples, same)) continue;
      hidden_.push_back(row);
      survey.add(row + 1, Row(inputs(row).begin(), inputs(row).end()));
    }
    if (hidden_.empty()) return false;

    Audit audit;
    const LearnedRule learned = learn(task, survey, options_, &audit);
    json seen = {{"table", table_.file},
                 {"start", start},
                 {"answers", given_.size() - typed_},
                 {"gave_up", audit.gave_up},
                 {"made_up", to_json(audit.made_up)},
                 {"candidates", candidates(audit)}};
    if (learned.rule) {
      seen["rule"] = learned.rule->notation();
      add_findings(*learned.rule, audit, seen);
    }
    std::cout << seen.dump(-1, ' ', false, json::error_handler_t::replace) << '\n';

    const bool stands = learned.rule && !audit.gave_up;
    fruitless_ = stands ? 0 : fruitless_ + 1;
    if (fruitless_ == most_fruitless) return false;
    const std::optional<size_t> next = question(stands ? *learned.rule : no_rule(task, survey));
    if (next) given_.push_back(*next);
    return next.has_value();
  }

 private:
  const std::vector<std::string>& inputs(size_t row) const { return table_.examples[row].inputs; }

  Row cells_for(const Rule& rule, size_t row) const {
    Row cells;
    for (const std::string& name : rule.columns()) {
      cells.push_back(
          inputs(row)[std::ranges::find(table_.columns, name) - table_.columns.begin()]);
    }
    return cells;
  }

  json candidates(const Audit& audit) const {
    json all = json::array();
    Interpreter interpreter;
    for (const Candidate& candidate : audit.candidates) {
      if (all.size() == most_candidates) break;
      const auto wrong = std::ranges::count_if(hidden_, [&](size_t row) {
        const Row cells(inputs(row).begin(), inputs(row).end());
        interpreter.load(cells);
        return interpreter.run(candidate.program).value_or("") != table_.examples[row].output;
      });
      all.push_back({{"score", candidate.score},
                     {"wrong", static_cast<double>(wrong) / hidden_.size()},
                     {"terms", to_json(candidate.terms)}});
    }
    return all;
  }

  /// Groups the rows that have a result by their findings, and counts the right and the wrong.
  void add_findings(const Rule& rule, const Audit& audit, json& seen) const {
    Judge judge(rule);
    Blocks blocks;
    std::map<std::pair<Finding::Source, std::uint32_t>, size_t> numbers;
    std::map<std::pair<std::vector<size_t>, Odds>, std::array<size_t, 2>> groups;
    for (const size_t row : hidden_) {
      const Row cells = cells_for(rule, row);
      const std::optional<std::string_view> value = judge.apply(cells).value;
      if (!value) continue;
      const bool wrong = value != table_.examples[row].output;
      std::pair<std::vector<size_t>, Odds> key;
      for (const Finding& finding : judge.findings(cells)) {
        const auto terms = audit.findings.find({finding.source, finding.index});
        if (terms == audit.findings.end()) {
          key.second += finding.odds;
          continue;
        }
        const auto [number, fresh] = numbers.try_emplace(terms->first, numbers.size());
        if (fresh) seen["findings"].push_back(blocks.numbers_of(terms->second));
        key.first.push_back(number->second);
      }
      ++groups[key][wrong ? 1 : 0];
    }
    seen["blocks"] = std::move(blocks.all);
    for (const auto& [key, counts] : groups) {
      seen["groups"].push_back({key.first, key.second, counts[0], counts[1]});
    }
  }

  std::optional<size_t> question(const Rule& rule) const {
    Judge judge(rule);
    std::map<std::uint32_t, size_t> by_signature;
    std::vector<Cluster> clusters;
    std::vector<size_t> firsts;
    std::optional<size_t> wrong;
    std::pair<double, std::optional<size_t>> least{checked_confidence, {}};
    for (const size_t row : hidden_) {
      const Row cells = cells_for(rule, row);
      const Guess guess = judge.apply(cells);
      if (!wrong && guess.value != table_.examples[row].output) wrong = row;
      if (guess.confidence < least.first) least = {guess.confidence, row};
      if (guess.sure()) continue;
      const auto [entry, fresh] = by_signature.try_emplace(guess.signature, clusters.size());
      if (fresh) {
        clusters.push_back({0, judge.appraise(cells).grounds});
        firsts.push_back(row);
      }
      ++clusters[entry->second].rows;
    }
    if (!clusters.empty()) return firsts[choose_questions(clusters, 1)[0]];
    return least.second ? least.second : wrong;
  }

  const TextTask& table_;
  const Options& options_;
  std::vector<size_t> given_;
  size_t typed_ = given_.size();
  std::vector<size_t> hidden_;
  size_t fruitless_ = 0;  ///< Steps in a row without a rule.
};

void observe(const std::string& path, const Options& options) {
  TextTask table = std::get<TextTask>(read_examples(path, {.format = {',', 1}}));
  table.file = path;
  const size_t rows = table.examples.size();
  if (rows < 2) return;
  const auto work_through = [&](const std::string& start, std::vector<size_t> given, size_t most) {
    std::erase_if(given, [&](size_t row) { return row >= rows; });
    Job job(table, options, std::move(given));
    for (size_t answers = 0; job.step(start) && answers < most;) ++answers;
  };
  work_through("first three", {0, 1, 2}, most_answers);
  work_through("first", {0}, 1);
  work_through("first two", {0, 1}, 0);
  Random random(rows);
  if (rows < 8) return;
  const size_t at = random.between(3, rows - 3);
  work_through("later three", {at, at + 1, at + 2}, 2);
}

}  // namespace
}  // namespace ostend::text

int main(int count, char** arguments) try {
  if (count < 3) throw std::runtime_error("usage: observe MARGIN TABLE...");
  ostend::Options options;
  options.set("text.margin", arguments[1]);
  for (const char* path : std::span(arguments, count).subspan(2))
    ostend::text::observe(path, options);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
