#include "filling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

Json or_null(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

std::optional<std::string> program_of(const FillReport& report, const std::string& other) {
  if (report.rule) return report.rule->notation();
  return other.empty() ? std::nullopt : std::optional(other);
}

/// Downwards, so that no doubtful row shows the confidence of a sure one.
double rounded(float confidence) { return std::floor(confidence * 1e4) / 1e4; }

std::string quoted_list(const std::vector<std::string>& texts, std::string_view separator) {
  std::string list;
  for (const std::string& text : texts) (list += list.empty() ? "" : separator) += quote(text);
  return list;
}

std::vector<std::string> notes_of(const FillReport& report) {
  std::vector<std::string> notes = report.notes;
  if (!report.missing.empty()) {
    notes.insert(notes.begin(),
                 fmt::format("In {}, {} was taken for an empty cell; --missing ' ' keeps it.",
                             quote(report.column), quote(report.missing)));
  }
  return notes;
}

/// The JSON answer. Its `rows` come first, so that they can be written as they are made.
class JsonAnswer {
 public:
  explicit JsonAnswer(const std::vector<std::string>& columns) : columns_(columns) {}

  void add(std::span<const FilledRow> rows) {
    std::string text;
    for (const FilledRow& row : rows) {
      if (row.mismatch || !row.aside.empty()) continue;
      text += std::exchange(started_, true) ? "," : R"({"rows":[)";
      text += fmt::format(R"({{"row":{},"value":{},"confidence":{},)", row.row,
                          compact(or_null(row.value)), rounded(row.confidence));
      if (columns_.size() > 1)
        text += fmt::format(R"("column":{},)", compact(columns_[row.target]));
      text += row.doubt == Doubt::none
                  ? R"("sure":true})"
                  : fmt::format(R"("sure":false,"doubt":"{}"}})", name(row.doubt));
    }
    print(text);
  }

  /// With several columns, the outcome is that of the first that has no rule, if any.
  void finish(const std::vector<FillReport>& reports, const std::string& program) const {
    Json json = describe(reports[0], program);
    if (columns_.size() > 1) {
      const auto unsolved = std::ranges::find_if(
          reports, [](const FillReport& one) { return one.outcome.status != Status::solved; });
      json = to_json((unsolved == reports.end() ? reports[0] : *unsolved).outcome);
      for (const FillReport& report : reports) json["columns"].push_back(describe(report, program));
    }
    print((started_ ? "]," : R"({"rows":[],)") + compact(json).substr(1) + "\n");
  }

 private:
  static Json describe(const FillReport& report, const std::string& program) {
    Json json = to_json(report.outcome);
    json["program"] = or_null(program_of(report, program));
    json["column"] = report.column;
    json["reads"] = report.reads;
    json["obstacle"] = report.obstacle.empty() ? Json() : Json(report.obstacle);
    json["counts"] = {{"examples", report.examples},           {"sure", report.sure},
                      {"doubtful", report.doubtful},           {"guessed", report.guessed},
                      {"mismatched", report.mismatches.count}, {"ragged", report.ragged.count},
                      {"odd_examples", report.odd_examples},   {"asides", report.asides.count}};
    json["doubts"] = json["mismatches"] = json["ragged"] = json["unusual"] = Json::array();
    for (const DoubtGroup& group : report.doubts.first) {
      json["doubts"].push_back({{"doubt", name(group.doubt)},
                                {"count", group.count},
                                {"row", group.place.row},
                                {"candidates", group.explanation.candidates},
                                {"reason", group.explanation.reason}});
    }
    for (const Mismatch& cell : report.mismatches.first) {
      json["mismatches"].push_back(
          {{"row", cell.place.row}, {"found", cell.found}, {"implied", or_null(cell.implied)}});
    }
    for (const UnusualRow& row : report.unusual) {
      json["unusual"].push_back({{"row", row.place.row},
                                 {"value", row.value},
                                 {"confidence", rounded(row.confidence)},
                                 {"reason", row.oddity}});
    }
    for (const RowPlace& place : report.ragged.first) {
      json["ragged"].push_back({{"row", place.row}, {"line", place.line}});
    }
    json["asides"] = Json::array();
    for (const auto& [place, kind] : report.asides.first) {
      json["asides"].push_back({{"row", place.row}, {"line", place.line}, {"kind", kind}});
    }
    if (!report.sheet.empty()) json["sheet"] = report.sheet;
    json["notes"] = notes_of(report);
    return json;
  }

  const std::vector<std::string>& columns_;
  bool started_ = false;
};

std::string row_name(RowPlace place) {
  return fmt::format("row {} (line {})", place.row, place.line);
}

template <class Item, class Describe>
void remark_on(const Listing<Item>& listing, const std::string& heading, const Describe& describe) {
  if (listing.count == 0) return;
  remark(heading);
  for (const Item& item : listing.first) remark("  " + describe(item));
  if (listing.count > listing.first.size()) {
    remark(fmt::format("  and {} more", listing.count - listing.first.size()));
  }
}

std::string describe(RowPlace place, const NamedCells& cells) {
  std::string text = row_name(place);
  for (const auto& [column, cell] : cells) {
    text += fmt::format(", {} {}", printable(column), quote(cell));
  }
  return text;
}

void remark_on_mismatches(const FillReport& report) {
  remark_on(
      report.mismatches,
      "Filled cells that disagree with the rule, left as they are:", [](const Mismatch& cell) {
        return fmt::format("{} has {}; the rule gives {}", row_name(cell.place), quote(cell.found),
                           cell.implied ? quote(*cell.implied) : "nothing");
      });
}

std::string where_to_answer(const FillSettings& settings) {
  return fmt::format(
      "Type answers into {} and run this again; (empty) is an empty answer, and (all) accepts the "
      "guesses of a row's whole group.",
      printable(settings.review));
}

void remark_on_failure(const FillReport& report, bool alone) {
  constexpr std::size_t most_suggested = 3;
  const Stop stop = report.outcome.stop;
  if (stop == Stop::interrupted) return remark("Interrupted; no file was written.");
  remark(
      fmt::format("No rule {}; {}.",
                  stop == Stop::time ? "was found within --time"
                  : report.rule      ? "fits all the examples"
                                     : "was found",
                  alone ? "the table was not written" : quote(report.column) + " got no guesses"));
  if (!report.obstacle.empty()) remark(report.obstacle);
  remark_on_mismatches(report);
  if (report.questions.empty()) return;
  remark("Examples for these rows would help most:");
  for (std::size_t at = 0; at < std::min(report.questions.size(), most_suggested); ++at) {
    remark("  " + describe(report.questions[at].place, report.questions[at].cells));
  }
}

void remark_on(const FillReport& report, const std::optional<std::string>& program,
               const FillSettings& settings, bool alone) {
  const bool solved = report.outcome.status == Status::solved;
  if (report.answered_all) return remark("No rule was found, but every row has its answer.");
  if (program) remark(fmt::format("{}: {}", solved ? "Rule" : "Best so far", *program));
  if (!solved) return remark_on_failure(report, alone);

  std::string counts = fmt::format("{} done", counted(report.sure, "row"));
  if (report.guessed > 0) counts += fmt::format(", {} guessed", report.guessed);
  if (report.doubtful > report.guessed) {
    counts += fmt::format(", {} left empty", report.doubtful - report.guessed);
  }
  if (!settings.lines) {
    const std::string reads = report.reads.empty() ? "no column" : quoted_list(report.reads, ", ");
    const std::string sheet = report.sheet.empty() ? "" : " in the sheet " + quote(report.sheet);
    counts = fmt::format("Fills {} from {}{}: {}", quote(report.column), reads, sheet, counts);
  }
  remark(counts + ".");

  if (!report.unusual.empty()) remark("Filled, and least like the examples:");
  for (const UnusualRow& row : report.unusual) {
    remark(fmt::format("  {} -> {}", describe(row.place, row.cells), quote(row.value)));
  }
  remark_on(report.doubts,
            "Not sure:", [](const DoubtGroup& group) { return cli::describe(group); });
  remark_on_mismatches(report);
}

/// What holds for the table as a whole, and what to do next.
void conclude(const std::vector<FillReport>& reports, const FillSettings& settings) {
  const FillReport& first = reports[0];
  if (first.outcome.stop == Stop::interrupted) return;
  remark_on(first.ragged,
            "Rows with too many or too few fields, passed through unfilled:", row_name);
  remark_on(first.asides, "Rows that hold no data, left as they are:", [](const Aside& aside) {
    return fmt::format("{}: {}", row_name(aside.place), aside.kind);
  });
  bool lacks_rule = false;
  bool left_empty = false;
  bool has_odd_examples = false;
  for (const FillReport& report : reports) {
    std::ranges::for_each(notes_of(report), remark);
    if (report.answered_all || report.questions.empty()) continue;
    lacks_rule |= report.outcome.status != Status::solved;
    left_empty |= report.doubtful > report.guessed;
    has_odd_examples |= report.odd_examples > 0;
  }
  if (!lacks_rule && !left_empty && !has_odd_examples) return;
  remark(!settings.review.empty() ? where_to_answer(settings)
         : lacks_rule ? "Type them into the table, or answer with --review FILE or --ask."
         : left_empty ? "Answer these with --review FILE, or fill them anyway with --guess."
                      : "Answer these with --review FILE, or correct the table.");
}

}  // namespace

std::string describe(const DoubtGroup& group) {
  const std::string text =
      fmt::format("{}: {}\n    {}", counted(group.count, "row"), group.explanation.reason,
                  describe(group.place, group.cells));
  const std::vector<std::string>& candidates = group.explanation.candidates;
  return candidates.empty() ? text : text + " -> " + quoted_list(candidates, " or ");
}

void Filling::add_arguments(Arguments& arguments) {
  arguments.insert(
      arguments.end(),
      {{"--column", "NAME", "The column to fill; give it once for each of several", &columns},
       {"--from", "A,B", "The columns to read",
        [this](const std::string& list) { settings.from = split_names(list); }},
       {"--missing", "WORD", "What stands for an empty cell in that column, such as NA",
        &settings.format.missing},
       {"--lookup", "FILE", "A table in which the rule may look values up; BOOK#SHEET for a sheet",
        &lookups},
       {"--lines", "", "Give a line of output for each line of input", &settings.lines},
       {"--guess", "", "Fill the rows that are not sure as well", &settings.guess},
       {"--review", "FILE", "Write the doubtful rows there, and read the answers typed into it",
        &settings.review},
       {"--write-answers", "", "Write answers over filled cells too, and where there is no rule",
        &settings.writes_answers},
       {"-o,--output", "FILE", "Write there, whole or not at all; it may be the table itself",
        &output},
       {"--json", "", "Answer with one JSON object; the table is written only with -o", &json}});
  add_table_arguments(arguments, settings.format);
}

Exit Filling::perform(const Options& options, const Work& work, const std::string& program) {
  if (json && names_standard_output(output)) {
    throw Error("--json and -o would both write to standard output");
  }
  if (!output.empty() || !json) settings.output = output.empty() ? "-" : output;
  for (const std::string& lookup : lookups) {
    if (lookup == "-" && settings.table == "-") throw Error("the table is standard input already");
    require_other_file(output, "-o", lookup);
    require_other_file(settings.review, "--review", lookup);
  }
  settings.references = read_lookups(lookups);
  JsonAnswer answer(columns);
  if (json) settings.on_rows = [&](std::span<const FilledRow> rows) { answer.add(rows); };

  const std::vector<FillReport> reports = [&] {
    const InterruptGuard guard;
    ProgressLine progress;
    // A bar would break into rows that are going to the same terminal.
    const bool shares_screen = (json || settings.output == "-") && output_is_terminal();
    settings.on_pass = [&](std::string_view pass, double share) {
      shares_screen&& pass == "filling" ? progress.wipe() : progress.show_bar(share, pass);
    };
    if (settings.ask) {
      settings.ask = [&, ask = settings.ask](const DoubtGroup& group) {
        progress.wipe();
        return ask(group);
      };
    }
    return work(settings, progress.watch(options));
  }();

  if (json) {
    answer.finish(reports, program);
  } else {
    for (const FillReport& report : reports) {
      remark_on(report, program_of(report, program), settings,
                reports.size() == 1 && !settings.writes_answers);
      if (report.outcome.stop == Stop::interrupted) break;
    }
    conclude(reports, settings);
  }
  if (interrupt_flag()) return Exit::interrupted;
  return std::ranges::all_of(reports, &FillReport::complete) ? Exit::done : Exit::unfinished;
}

}  // namespace ostend::cli
