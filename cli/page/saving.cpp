#include "saving.hpp"

#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend::page {
namespace {

namespace fs = std::filesystem;

std::string for_shell(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char byte) {
    return std::isalnum(byte) != 0 || std::string_view("-_./=,").find(byte) != std::string::npos;
  });
  return plain ? word : "'" + absl::StrReplaceAll(word, {{"'", R"('\'')"}}) + "'";
}

const Rule& rule_of(const FillReport& report) {
  if (report.outcome.status != Status::solved)
    throw Error(quote(report.column) + " has no rule yet");
  return *report.rule;
}

}  // namespace

Exported export_column(const FillSession& session, const Setup& setup, const std::string& column,
                       ExportSettings settings) {
  settings.check = setup.input;
  for (const FillReport& report : session.reports()) {
    if (report.column == column) return export_rule(rule_of(report), settings, setup.options);
  }
  throw Error(quote(column) + " has no rule yet");
}

bool Saver::can_write(const std::string& path) const {
  std::error_code missing;
  const auto own = stamps_.find(path);
  return !fs::exists(fs::symlink_status(path, missing)) ||
         (own != stamps_.end() && own->second == stamp_of(path));
}

std::string Saver::suggest(const std::string& role, const std::string& suffix) const {
  const fs::path table(name_);
  for (int number = 1;; ++number) {
    std::string name = fmt::format("{}-{}{}{}", table.stem().string(), role,
                                   number > 1 ? fmt::format("-{}", number) : "",
                                   suffix.empty() ? table.extension().string() : suffix);
    if (can_write(fs::path(folder_) / name)) return name;
  }
}

template <class Write>
std::string Saver::save(const std::string& name, const Write& write) {
  if (name.empty() || name.starts_with('.') ||
      name.find_first_of(std::string("/\0", 2)) != name.npos) {
    throw Error("give the file a plain name; it goes into " + printable(folder_));
  }
  std::string path = fs::path(folder_) / name;
  if (!can_write(path)) throw Error(quote(name) + " exists already; choose another name");
  write(path);
  stamps_[path] = stamp_of(path);
  return path;
}

std::string Saver::save_table(FillSession& session, const std::string& name, bool guess) {
  return save(name, [&](const std::string& path) {
    write_table(session, path, guess);
    last_table_ = name;
  });
}

void write_table(FillSession& session, const std::string& path, bool guess) {
  const std::string before = stamp_of(path);
  session.write({.table = path, .guess = guess});
  if (stamp_of(path) == before) throw Error("there is nothing to save yet; type a cell first");
}

std::string Saver::save_rules(const FillSession& session, const std::string& name) {
  std::vector<Rule> rules;
  for (const FillReport& report : session.reports()) rules.push_back(rule_of(report));
  return save(name, [&](const std::string& path) { write_file(path, ostend::save_rules(rules)); });
}

std::string Saver::command(FillSession& session, const DraftSession& draft, bool guess) {
  const auto& [path, format, lines, frame] = setup_.input;
  std::vector<std::string> words{"ostend", draft.runs() ? "run" : "fill"};
  if (draft.runs()) words.push_back(save_rules(session, suggest("rule", ".json")));
  words.push_back(fs::absolute(path));
  const auto add = [&](const std::string& option, const std::string& value) {
    if (!value.empty()) words.push_back(option + "=" + value);
  };
  add("--sheet", format.sheet);
  add("--encoding", format.encoding);
  add("--delimiter", format.delimiter ? std::string{*format.delimiter} : "");
  add("--header-row", format.header_row ? std::to_string(*format.header_row) : "");
  add("--missing", format.missing);
  for (const std::string& lookup : setup_.lookups) add("--lookup", fs::absolute(lookup));
  for (const FillReport& report : session.reports()) add("--column", report.column);
  if (!draft.runs()) {
    for (const std::string& name : draft.from()) {
      if (name.find(',') != name.npos) throw Error("--from cannot name the column " + quote(name));
    }
    add("--from", absl::StrJoin(draft.from(), ","));
    for (const auto& [name, value] : setup_.options.given())
      add("--set", fmt::format("{}={}", name, value));
  }
  add("--review", save(suggest("answers", ".csv"), [&](const std::string& answers) {
        fs::remove(answers);  // Its own from before, which may hold what has been undone since.
        session.write({.review = answers});
      }));
  words.emplace_back("--write-answers");
  if (guess) words.emplace_back("--guess");
  add("--output", fs::path(folder_) / (last_table_.empty() ? suggest("filled") : last_table_));
  std::ranges::transform(words, words.begin(), for_shell);
  return absl::StrJoin(words, " ");
}

}  // namespace ostend::page
