#include "filling.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "table_arguments.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

Json or_null(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

std::string quoted_list(const std::vector<std::string>& texts, std::string_view separator) {
  std::string list;
  for (const std::string& text : texts) (list += list.empty() ? "" : separator) += quote(text);
  return list;
}

/// The JSON answer. Its `rows` come first, so that they can be written as they are made.
class JsonAnswer {
 public:
  void add(std::span<const FilledRow> rows) {
    std::string text;
    for (const FilledRow& row : rows) {
      if (row.mismatch) continue;
      text += std::exchange(started_, true) ? "," : R"({"rows":[)";
      text += fmt::format(R"({{"row":{},"value":{},)", row.row, compact(or_null(row.value)));
      text += row.doubt == Doubt::none
                  ? R"("sure":true})"
                  : fmt::format(R"("sure":false,"doubt":"{}"}})", name(row.doubt));
    }
    print(text);
  }

  void finish(const FillReport& report, const std::optional<std::string>& program) const {
    Json json = to_json(report.outcome);
    json["program"] = or_null(program);
    json["column"] = report.column;
    json["reads"] = report.reads;
    json["obstacle"] = report.obstacle.empty() ? Json() : Json(report.obstacle);
    json["counts"] = {{"examples", report.examples},           {"sure", report.sure},
                      {"doubtful", report.doubtful},           {"guessed", report.guessed},
                      {"mismatched", report.mismatches.count}, {"ragged", report.ragged.count}};
    json["doubts"] = json["mismatches"] = json["ragged"] = Json::array();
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
    for (const RowPlace& place : report.ragged.first) {
      json["ragged"].push_back({{"row", place.row}, {"line", place.line}});
    }
    print((started_ ? "]," : R"({"rows":[],)") + compact(json).substr(1) + "\n");
  }

 private:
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

void remark_on(const FillReport& report, const std::optional<std::string>& program,
               const FillSettings& settings) {
  const Outcome& outcome = report.outcome;
  const bool solved = outcome.status == Status::solved;
  if (program) remark(fmt::format("{}: {}", solved ? "Rule" : "Best so far", *program));
  if (!solved) {
    remark(outcome.stop == Stop::interrupted ? "Interrupted; no file was written."
           : outcome.stop == Stop::time ? "No rule was found within --time; nothing was written."
                                        : "No rule fits all the examples; nothing was written.");
    if (!report.obstacle.empty()) remark(report.obstacle);
    return;
  }
  std::string counts = fmt::format("{} done", counted(report.sure, "row"));
  if (report.guessed > 0) counts += fmt::format(", {} guessed", report.guessed);
  if (report.doubtful > report.guessed) {
    counts += fmt::format(", {} left empty", report.doubtful - report.guessed);
  }
  if (!settings.lines) {
    const std::string reads = report.reads.empty() ? "no column" : quoted_list(report.reads, ", ");
    counts = fmt::format("Fills {} from {}: {}", quote(report.column), reads, counts);
  }
  remark(counts + ".");

  remark_on(report.doubts, "Not sure:", describe);
  remark_on(
      report.mismatches,
      "Filled cells that disagree with the rule, left as they are:", [](const Mismatch& cell) {
        return fmt::format("{} has {}; the rule gives {}", row_name(cell.place), quote(cell.found),
                           cell.implied ? quote(*cell.implied) : "nothing");
      });
  remark_on(report.ragged,
            "Rows with too many or too few fields, passed through unfilled:", row_name);
  if (report.doubtful == report.guessed) return;
  remark(settings.review.empty()
             ? "Answer these with --review FILE, or fill them anyway with --guess."
             : fmt::format("Type answers into {} and run this again; (empty) is an empty answer.",
                           printable(settings.review)));
}

}  // namespace

std::string describe(const DoubtGroup& group) {
  std::string text = fmt::format("{}: {}\n    {}", counted(group.count, "row"),
                                 group.explanation.reason, row_name(group.place));
  for (const auto& [column, cell] : group.cells) {
    text += fmt::format(", {} {}", printable(column), quote(cell));
  }
  const std::vector<std::string>& candidates = group.explanation.candidates;
  return candidates.empty() ? text : text + " -> " + quoted_list(candidates, " or ");
}

void Filling::add_arguments(Arguments& arguments) {
  arguments.insert(
      arguments.end(),
      {{"--column", "NAME", "The column to fill", &settings.column},
       {"--from", "A,B", "The columns to read",
        [this](const std::string& list) { settings.from = split_names(list); }},
       {"--lines", "", "Give a line of output for each line of input", &settings.lines},
       {"--guess", "", "Fill the rows that are not sure as well", &settings.guess},
       {"--review", "FILE", "Write the doubtful rows there, and read the answers typed into it",
        &settings.review},
       {"-o,--output", "FILE", "Write there, whole or not at all; it may be the table itself",
        &output},
       {"--json", "", "Answer with one JSON object; the table is written only with -o", &json}});
  add_table_arguments(arguments, settings.format);
}

Exit Filling::perform(const Options& options,
                      const std::function<FillReport(const FillSettings&, const Options&)>& work,
                      const std::string& program) {
  if (json && output == "-") throw Error("--json and -o - would both write to standard output");
  if (!output.empty() || !json) settings.output = output.empty() ? "-" : output;
  JsonAnswer answer;
  if (json) settings.on_rows = [&](std::span<const FilledRow> rows) { answer.add(rows); };

  const FillReport report = [&] {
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

  std::optional<std::string> text;
  if (report.rule || !program.empty()) text = report.rule ? report.rule->notation() : program;
  json ? answer.finish(report, text) : remark_on(report, text, settings);
  if (interrupt_flag()) return Exit::interrupted;
  return report.complete() ? Exit::done : Exit::unfinished;
}

}  // namespace ostend::cli
