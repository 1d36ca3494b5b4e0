#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/messages.hpp"
#include "fill/review/cells.hpp"
#include "fill/review/review.hpp"

namespace ostend::filling {
namespace review {
namespace {

using std::size_t;
using Views = std::vector<std::string_view>;

/// An answer whose inputs have to be fetched from the table.
struct Pending {
  Job* job;
  Answer answer;
  Check check;
  std::vector<size_t> checked;  ///< The table's columns that the check covers.
  bool found = false;
};

class Fetcher final : public Visitor {
 public:
  explicit Fetcher(std::multimap<size_t, Pending>& pending) : pending_(pending) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      if (record.row == 0) continue;
      for (auto [entry, end] = pending_.equal_range(record.row); entry != end; ++entry) {
        auto& [job, answer, check, checked, found] = entry->second;
        const table::Cells cells = batch.with_derived(record);
        if (!check.empty() && !check.covers_inputs(Picker(checked)(cells))) continue;
        Picker pick(job->columns.inputs);
        const table::Cells inputs = pick(cells);
        answer.inputs.assign(inputs.begin(), inputs.end());
        found = true;
      }
    }
  }

 private:
  std::multimap<size_t, Pending>& pending_;
};

bool has_results_with_hashes(const Job& job) {
  const auto has_hash = [](const Answer& one) { return one.output.starts_with('#'); };
  return std::ranges::any_of(job.typed.all(), has_hash);
}

Job* job_of(const Line& line, const Jobs& jobs, const Place& place) {
  if (table::is_blank(line.column)) {
    if (jobs.size() == 1 || table::is_blank(line.answer)) return jobs[0].get();
    throw Error(place, "say under 'column to fill' which column this answer is for");
  }
  for (const auto& job : jobs) {
    if (job->columns.target_name == line.column) return job.get();
  }
  const auto alike = std::ranges::find_if(
      jobs, [&](const auto& job) { return is_word(line.column, job->columns.target_name); });
  return alike == jobs.end() ? nullptr : alike->get();
}

}  // namespace

void each_line(LineReader& reader, const std::string& path, const Jobs& jobs,
               const std::function<void(Line&, Job*)>& visit) {
  for (const auto& job : jobs) {
    // Format 1 shows every column but the one that it was written for.
    if (!reader.names_columns() &&
        std::ranges::count(reader.layout().inputs, job->columns.target) > 0) {
      throw Error({path},
                  fmt::format("these answers are for another column than {}; name a new file",
                              quote(job->columns.target_name)));
    }
  }
  std::set<std::pair<std::string, std::string>> accepted;
  reader.each([&](const Line& line) {
    if (!is_word(line.answer, accept_all)) return;
    if (candidates_in(line.candidates).empty()) {
      throw Error({path, line.line},
                  "this row has no candidates, so its group has no guesses to accept");
    }
    accepted.emplace(line.column, line.reason);
  });
  reader.each([&](Line& line) {
    if (table::is_blank(line.answer) || is_word(line.answer, accept_all)) {
      const bool accepts =
          !line.candidates.empty() && accepted.contains({line.column, line.reason});
      line.answer = accepts ? "#1" : "";
    }
    visit(line, job_of(line, jobs, {path, line.line}));
  });
}

}  // namespace review

using namespace review;

void Review::read(const std::string& path, Scanner& scanner, const Jobs& jobs) {
  LineReader reader(path, scanner.header());
  std::multimap<size_t, Pending> pending;
  std::map<std::string, size_t> for_others;
  each_line(reader, path, jobs, [&](const Line& line, Job* job) {
    if (line.answer.empty()) return;
    if (job == nullptr) {
      ++for_others[line.column];
      return;
    }
    taken_.insert(key_of(line));
    Views shown;
    std::vector<size_t> checked;
    for (size_t at = 0; at < line.inputs.size(); ++at) {
      if (line.inputs[at] == not_read) continue;
      shown.emplace_back(line.inputs[at]);
      checked.push_back(reader.layout().inputs[at]);
    }
    const Check check(line.check);
    const bool whole = check.empty() || check.covers_inputs(shown);
    const Place place{path, line.line};
    // Format 1 wrote an answer such as "#4" as it is.
    const bool as_it_is = !reader.names_columns() && line.reason == "answered";
    const Typed typed{line.answer, line.candidates, check.covers_candidates(line.candidates, whole),
                      !reader.is_workbook(), as_it_is || has_results_with_hashes(*job)};
    Answer answer{{}, meant(typed, place), place.text(), line.row};

    for (const size_t input : job->columns.inputs) {
      const auto at = std::ranges::find(checked, input) - checked.begin();
      if (at < std::ssize(shown)) answer.inputs.emplace_back(shown[at]);
      if (input == Columns::absent) answer.inputs.emplace_back();
    }
    const bool by_row = check.empty() && line.row > 0 && table::all_blank(shown);
    if (!by_row && whole && answer.inputs.size() == job->columns.inputs.size()) {
      return job->answers.add(std::move(answer));
    }
    const Check needed = by_row || !check.empty() ? check : Check(Check::of(shown, ""));
    pending.emplace(line.row, Pending{job, std::move(answer), needed, std::move(checked)});
  });
  for (const auto& [column, count] : for_others) {
    jobs[0]->report.notes.push_back(fmt::format("{} keeps {} for {}, which is not being filled.",
                                                printable(path), counted(count, "answer"),
                                                quote(column)));
  }

  if (pending.empty()) return;
  scanner.scan(
      "reading", [&] { return std::make_unique<Fetcher>(pending); }, pending.rbegin()->first);
  for (auto& [row, entry] : pending) {
    if (!entry.found && entry.check.empty()) {
      throw Error(fmt::format("{}: the table has no row {}", entry.answer.origin, row));
    }
    if (!entry.found) {
      throw Error(entry.answer.origin +
                  ": the inputs of this answer were changed, and its row of the table no longer "
                  "holds them; if they are right as they stand, empty its 'check'");
    }
    entry.job->answers.add(std::move(entry.answer));
  }
}

}  // namespace ostend::filling
