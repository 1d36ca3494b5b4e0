#include "fill/review.hpp"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "core/formula.hpp"
#include "core/messages.hpp"
#include "core/random.hpp"
#include "ostend/error.hpp"
#include "table/reader.hpp"
#include "text/values/spelling.hpp"

namespace ostend::filling {
namespace {

constexpr std::string_view empty_answer = "(empty)";
constexpr std::string_view accept_all = "(all)";

/// In place of the check of a line that a person added, with only a row and its answer.
constexpr std::string_view any_inputs = "any";

std::string_view cell_at(table::Cells cells, std::size_t at) {
  return at < cells.size() ? cells[at] : "";
}

/// Whether the cell is one of the file's own words, however it is typed.
bool is_word(std::string_view cell, std::string_view word) {
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace({cell.data(), cell.size()}),
                                {word.data(), word.size()});
}

/// An answer that would read as one of those words has a backslash before it.
bool needs_escape(std::string_view answer) {
  answer.remove_prefix(std::min(answer.find_first_not_of('\\'), answer.size()));
  return is_word(answer, empty_answer) || is_word(answer, accept_all);
}

std::string as_answer(const std::string& output) {
  return output.empty() ? std::string(empty_answer) : needs_escape(output) ? "\\" + output : output;
}

/// Also true past apostrophes, so that reading takes off exactly the one that writing put on.
bool needs_guard(std::string_view cell) {
  return starts_formula(cell.substr(std::min(cell.find_first_not_of('\''), cell.size())));
}

/// A leading apostrophe makes a spreadsheet take the cell as text.
void append_as_text(std::string& text, std::string_view cell) {
  table::append_field(text, (needs_guard(cell) ? "'" : "") + std::string(cell), {','});
}

std::string_view as_written(std::string_view cell) {
  return cell.substr(cell.starts_with('\'') && needs_guard(cell) ? 1 : 0);
}

/// Letters only, so that no spreadsheet takes it for a number.
std::string check_of(table::Cells inputs) {
  std::uint64_t hash = 0;
  for (const std::string_view input : inputs) {
    for (const unsigned char byte : input) hash = mix(hash + byte + 2, 0x9e3779b97f4a7c15);
    hash = mix(hash + 1, 0x9e3779b97f4a7c15);
  }
  std::string check;
  for (int count = 0; count < 8; ++count, hash /= 26) check += static_cast<char>('a' + hash % 26);
  return check;
}

/// "#1 2022-05-04 | #2 2022-04-05": no spreadsheet takes that for a date, or for a formula.
std::string numbered(const std::vector<std::string>& candidates) {
  std::string list;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    list += fmt::format("{}#{} {}", i > 0 ? " | " : "", i + 1, candidates[i]);
  }
  return list;
}

std::vector<std::string_view> candidates_in(std::string_view list) {
  std::vector<std::string_view> candidates;
  for (std::string mark = "#1 "; list.starts_with(mark);) {
    list.remove_prefix(mark.size());
    mark = fmt::format(" | #{} ", candidates.size() + 2);
    list.remove_prefix(candidates.emplace_back(list.substr(0, list.find(mark))).size());
  }
  return candidates;
}

/// What the person meant by a cell of the column `answer`.
std::string meant(std::string_view cell, std::string_view candidate_list, const Place& place) {
  const std::string_view typed = as_written(cell);
  const std::vector<std::string_view> candidates = candidates_in(candidate_list);
  if (std::ranges::count(candidates, typed) > 0) return std::string(typed);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (typed == fmt::format("#{}", i + 1)) return std::string(candidates[i]);
  }
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (!text::respells(typed, candidates[i])) continue;
    throw Error(place,
                fmt::format("the answer {} may be {} as a spreadsheet saves it. Answer #{} for "
                            "that, or empty this row's 'candidates' to keep the answer",
                            quote(typed), quote(candidates[i]), i + 1));
  }
  if (is_word(typed, empty_answer)) return "";
  return std::string(typed.substr(needs_escape(typed) ? 1 : 0));
}

/// An answer whose inputs have to be fetched from the table.
struct Pending {
  Answer answer;
  std::string check;
};

class Fetcher final : public Visitor {
 public:
  Fetcher(std::multimap<std::size_t, Pending>& pending, const Columns& columns,
          const std::vector<std::size_t>& checked)
      : pending_(pending), inputs_(columns.inputs), checked_(checked) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      if (record.row == 0) continue;
      for (auto [entry, end] = pending_.equal_range(record.row); entry != end; ++entry) {
        const std::string& check = entry->second.check;
        if (check != any_inputs && check != check_of(checked_(batch.cells(record)))) continue;
        const table::Cells inputs = inputs_(batch.cells(record));
        entry->second.answer.inputs.assign(inputs.begin(), inputs.end());
        entry->second.check.clear();
      }
    }
  }

  void commit() override {}

 private:
  std::multimap<std::size_t, Pending>& pending_;
  Picker inputs_;
  Picker checked_;
};

/// Where things stand in a review file. An input may have the name of one of the file's own
/// columns, so `row` is looked for from the left and the others from the right.
struct ReviewColumns {
  std::size_t row = Columns::absent;
  std::size_t check = Columns::absent;
  std::size_t answer = Columns::absent;
  std::size_t candidates = Columns::absent;
  std::size_t reason = Columns::absent;
  std::vector<std::size_t> shown;     ///< The inputs that the file shows,
  std::vector<std::size_t> in_table;  ///< and the same ones in the table.

  ReviewColumns(const Header& review, const Header& table) {
    std::vector<std::string> names = review.names;
    const auto take_last = [&](const char* name) {
      for (std::size_t column = names.size(); column-- > 0;) {
        if (!absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(names[column]), name)) continue;
        names[column].clear();
        return column;
      }
      return Columns::absent;
    };
    answer = take_last("answer");
    check = take_last("check");
    reason = take_last("reason");
    candidates = take_last("candidates");
    if (absl::EqualsIgnoreCase(names[0], "row")) names[row = 0].clear();
    if (answer == Columns::absent) {
      throw Error({review.file, review.line},
                  "this is not a review file: it has no column 'answer'. Name a new file");
    }
    const Header known{table.file, table.line, rule_names(table)};
    for (std::size_t column = 0; column < names.size(); ++column) {
      if (const auto found = known.find(as_written(names[column]))) {
        shown.push_back(column);
        in_table.push_back(*found);
      }
    }
  }
};

/// The reasons of the groups whose guesses are accepted.
absl::flat_hash_set<std::string> accepted_reasons(table::Reader& reader,
                                                  const ReviewColumns& review) {
  absl::flat_hash_set<std::string> reasons;
  for (table::Batch batch; reader.read(batch);) {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      if (!is_word(cell_at(cells, review.answer), accept_all)) continue;
      if (candidates_in(cell_at(cells, review.candidates)).empty()) {
        throw Error({reader.layout().header.file, record.line},
                    "this row has no candidates, so its group has no guesses to accept");
      }
      reasons.emplace(cell_at(cells, review.reason));
    }
  }
  reader.rewind();
  return reasons;
}

void append_review_line(std::string& text, std::size_t row, table::Cells inputs,
                        const Explanation& explanation, std::string_view answer = "") {
  const auto append = [&](std::string_view cell) {
    text += ',';
    append_as_text(text, cell);
  };
  text += std::to_string(row);
  std::ranges::for_each(inputs, append);
  append(numbered(explanation.candidates));
  append(explanation.reason);
  append(check_of(inputs));
  append(answer);
  text += '\n';
}

std::string review_head(const Columns& columns, const Answers& answers) {
  std::string text = "row,";
  for (const std::string& name : columns.input_names) {
    append_as_text(text, name);
    text += ',';
  }
  text += "candidates,reason,check,answer\n";
  for (const Answer& answer : answers.all()) {
    if (!answer.kept_in_review) continue;
    const std::vector<std::string_view> inputs(answer.inputs.begin(), answer.inputs.end());
    append_review_line(text, answer.row, inputs, {"answered"}, as_answer(answer.output));
  }
  return text;
}

/// Lists the doubtful rows that are not among the questions.
class Lister final : public Visitor {
 public:
  Lister(OutputFile& file, const absl::flat_hash_set<std::size_t>& asked,
         const Knowledge& knowledge, const FillSettings& settings)
      : file_(file), asked_(asked), knowledge_(knowledge), settings_(settings) {}

  void visit(const table::Batch& batch) override {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      if (!is_open(record, cells, knowledge_.columns, settings_) || asked_.contains(record.row) ||
          guesser_.guess(cells).sure()) {
        continue;
      }
      append_review_line(text_, record.row, guesser_.inputs(cells), guesser_.explain(cells));
    }
  }

  void commit() override {
    file_.write(text_);
    text_.clear();
  }

 private:
  OutputFile& file_;
  const absl::flat_hash_set<std::size_t>& asked_;
  const Knowledge& knowledge_;
  const FillSettings& settings_;
  Guesser guesser_{knowledge_};
  std::string text_;
};

}  // namespace

std::vector<Answer> read_review(const std::string& path, Sheet& sheet, const Columns& columns) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing) || std::filesystem::is_empty(path))
    return {};
  const std::vector<std::string> expected{"answer"};
  table::Reader reader(path, {.expected = expected, .rereads = true});
  const Header& header = reader.layout().header;
  const ReviewColumns review(header, sheet.header());
  const absl::flat_hash_set<std::string> accepted = accepted_reasons(reader, review);

  std::vector<Answer> answers;
  std::multimap<std::size_t, Pending> pending;
  for (table::Batch batch; reader.read(batch);) {
    for (const table::Record& record : batch.records) {
      const table::Cells cells = batch.cells(record);
      const auto cell = [&](std::size_t at) { return cell_at(cells, at); };
      const Place place{path, record.line};
      if (!table::all_blank(cells.subspan(std::min(header.names.size(), cells.size())))) {
        throw Error(place,
                    "this row has too many fields; put an answer with a separator in quotes");
      }
      std::string_view typed = cell(review.answer);
      if (table::is_blank(typed) || is_word(typed, accept_all)) {
        if (!accepted.contains(std::string(cell(review.reason))) ||
            cell(review.candidates).empty()) {
          continue;
        }
        typed = "#1";
      }
      Answer answer{{}, meant(typed, cell(review.candidates), place), place.text()};
      std::ignore = absl::SimpleAtoi(std::string(cell(review.row)), &answer.row);

      std::vector<std::string_view> shown;
      shown.reserve(review.shown.size());
      for (const std::size_t column : review.shown) shown.push_back(as_written(cell(column)));
      for (const std::size_t input : columns.inputs) {
        const auto at = std::ranges::find(review.in_table, input) - review.in_table.begin();
        if (at < std::ssize(shown)) answer.inputs.emplace_back(shown[at]);
        if (input == Columns::absent) answer.inputs.emplace_back();
      }
      const std::string check = absl::AsciiStrToLower(std::string(cell(review.check)));
      const bool by_row = check.empty() && answer.row > 0 && table::all_blank(shown);
      if (!by_row && answer.inputs.size() == columns.inputs.size() &&
          (check.empty() || check == check_of(shown))) {
        answers.push_back(std::move(answer));
      } else {
        const std::size_t row = answer.row;
        pending.emplace(row, Pending{std::move(answer),
                                     std::string(by_row          ? any_inputs
                                                 : check.empty() ? "none"
                                                                 : std::string_view(check))});
      }
    }
  }

  if (pending.empty()) return answers;
  sheet.scan("reading",
             [&] { return std::make_unique<Fetcher>(pending, columns, review.in_table); });
  for (auto& [row, entry] : pending) {
    if (entry.check == any_inputs) {
      throw Error(fmt::format("{}: the table has no row {}", entry.answer.origin, row));
    }
    if (!entry.check.empty()) {
      throw Error(entry.answer.origin +
                  ": the inputs of this answer were changed, and its row of the table no longer "
                  "holds them; if they are right as they stand, empty its 'check'");
    }
    answers.push_back(std::move(entry.answer));
  }
  return answers;
}

void write_review(OutputFile& file, const std::vector<Question>& questions, Sheet* sheet,
                  const Knowledge& knowledge, const FillSettings& settings) {
  std::string text = review_head(knowledge.columns, knowledge.answers);
  Picker inputs(knowledge.columns.inputs);
  absl::flat_hash_set<std::size_t> asked;
  for (const auto& [cause, group, row] : questions) {
    const std::vector<std::string_view> cells(row.begin(), row.end());
    append_review_line(text, group.place.row, inputs(cells), group.explanation);
    asked.insert(group.place.row);
  }
  file.write(text);
  if (sheet == nullptr) return;
  sheet->scan("listing doubts",
              [&] { return std::make_unique<Lister>(file, asked, knowledge, settings); });
}

}  // namespace ostend::filling
