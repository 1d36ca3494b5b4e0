// libFuzzer targets for every parser of the project. OSTEND_FUZZ names one; scripts/fuzz runs them.
// Any input may be refused with an Error. Any other exception, or a broken law, is a finding.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/utf8.hpp"
#include "ostend/compare.hpp"
#include "ostend/expression.hpp"
#include "ostend/sketch.hpp"
#include "page/site.hpp"
#include "table/source.hpp"
#include "table/workbook/archive.hpp"

namespace ostend {
namespace {

namespace fs = std::filesystem;

void require(bool law) {
  if (!law) std::abort();
}

/// A path at which the text can be read, until the next call.
std::string as_file(std::string_view text) {
  static File file = File::temporary();
  require(ftruncate(file.descriptor(), 0) == 0);
  file.seek(0);
  file.write(text);
  return "/proc/self/fd/" + std::to_string(file.descriptor());
}

/// Up to the next form feed.
std::string_view take_part(std::string_view& text) {
  const std::string_view part = text.substr(0, text.find('\f'));
  text.remove_prefix(std::min(part.size() + 1, text.size()));
  return part;
}

Options quickly() { return Options().set("evaluations", 200).set("time", 0.2).set("threads", 1); }

void facts(std::string_view text) {
  const Learned learned =
      learn(*parse_facts(text), quickly().set("tokens.level", 1).set("search", "astar"));
  require(learned.cost != 0 || learned.outcome.status != Status::limit);
}

void grammars(std::string_view text) {
  const LearnedExpression learned =
      learn_expression({std::string(text), ""}, quickly().set("evaluations", 5000));
  require(learned.outcome.status != Status::solved || learned.train.perfect());
  if (!learned.expression) return;
  require(Expression::load(learned.expression->save()).notation() ==
          learned.expression->notation());
}

void programs(std::string_view text) {
  const Program program =
      text.starts_with('{') ? Program::load(text) : Program::parse(text, vocabulary_of("string"));
  require(Program::load(program.save()).notation() == program.notation());
  string_task({{"Straße 12, Köln", ""}})->replay(program, 0);
}

void rules(std::string_view text) {
  const Rule rule = text.starts_with('{') ? Rule::load(text) : Rule::parse(text);
  try {
    require(Rule::load(rule.save()).notation() == rule.notation());
  } catch (const Error&) {
    require(false);
  }
  RuleRunner runner(rule);
  for (const char* cell :
       {"", "Émile de Vries, 12 rue Haute", "-1,234.505", "03/04/2021 23:59:10"}) {
    runner.explain(std::vector<std::string_view>(rule.columns().size(), cell));
  }
}

/// The model, the data and the hypers, parted by form feeds.
void sketches(std::string_view text) {
  const auto next = [&] { return SketchFile{std::string(take_part(text)), "input"}; };
  Sketch sketch{next()};
  if (!text.empty()) sketch.data = next();
  if (!text.empty()) sketch.hypers = next();
  for (const SketchProgram& program : solve(sketch, quickly().set("memory", "256M")).programs) {
    program.text();
  }
}

void results(std::string_view text) {
  const Results read = Results::read({as_file(text)});
  read.summary();
  read.write_report("/dev/null");
}

void tables(std::string_view text) {
  const auto source = table::open({as_file(text)});
  if (source->format() != table::Source::Format::delimited) return;
  const File copy = File::temporary();
  const std::string path = "/proc/self/fd/" + std::to_string(copy.descriptor());
  const auto sink = source->write_back(path, {});
  for (table::Batch batch; source->read(batch);) {
    Bytes rendered;
    sink->render(batch, {}, rendered);
    sink->write(rendered.view());
  }
  std::string written;
  File::open(path).read(written, text.size() + 1);
  require(written == text);
}

/// An archive; or a sheet, its styles, its strings, its table and the workbook's main part, parted
/// by form feeds.
std::string as_workbook(std::string_view text) {
  if (text.starts_with("PK")) return as_file(text);
  using table::workbook::pack;
  const auto link = [](const std::string& kind) {
    return "<Relationship Id='" + kind + "' Type='" + kind + "' Target='/" + kind + ".xml'/>";
  };
  static const auto links = pack(link("officeDocument") + link("worksheet") + link("styles") +
                                 link("sharedStrings") + link("table"));
  table::workbook::Archive archive;
  for (const char* part : {"", "officeDocument.xml", "worksheet.xml"}) {
    archive.put(std::string("_rels/") + part + ".rels", links);
  }
  for (const char* part : {"worksheet", "styles", "sharedStrings", "table"}) {
    archive.put(std::string(part) + ".xml", pack(take_part(text)));
  }
  archive.put("officeDocument.xml",
              pack("<sheets><sheet name='S' id='worksheet'/></sheets>" + std::string(text)));
  const std::string path = as_file("");
  OutputFile file(path);
  archive.write(file);
  return path;
}

/// Copies each row's first cell into its last and into a new one, which then have to show just
/// that.
void workbooks(std::string_view text) {
  const auto source = table::open({as_workbook(text)});
  if (source->format() != table::Source::Format::workbook) return;
  const std::size_t width = source->header().names.size();
  const File copy = File::temporary();
  const std::string path = "/proc/self/fd/" + std::to_string(copy.descriptor());
  const auto sink = source->write_back(path, {{width - 1, ""}, {width, "new"}});
  std::map<std::size_t, std::string> copied;
  for (table::Batch batch; source->read(batch);) {
    std::array<table::Results, 2> results;
    for (const table::Record& record : batch.records) {
      const std::string_view first = table::cell_at(batch.cells(record), 0);
      for (table::Results& column : results) column.add(first);
      if (!table::is_blank(first)) copied[record.line] = first;
      if (batch.mark(record, 0).is_rounded) batch.attachment->in_full(record, 0);
    }
    Bytes rendered;
    sink->render(batch, results, rendered);
    sink->write(rendered.view());
  }
  sink->commit();

  const auto again = table::open({path, {.header_row = source->header().line}});
  for (table::Batch batch; again->read(batch);) {
    for (const table::Record& record : batch.records) {
      if (!copied.contains(record.line) || record.role == table::Role::gap) continue;
      require(batch.cells(record).back() == copied[record.line]);
    }
  }
}

constexpr std::string_view page_table =
    "name,fee\nAmara Okafor,1.50\nLars Lind,\nBjörk,=1\n\nBo Li,4,x\nLars Lind,2\nTotal,7.50\n";

/// The working folder, which holds the table and the drafts, and nothing from an earlier input.
void start_afresh() {
  static const fs::path folder = [] {
    std::string made = fs::temp_directory_path() / "ostend-fuzz-XXXXXX";
    require(mkdtemp(made.data()) != nullptr);
    setenv("XDG_STATE_HOME", made.c_str(), /*replace=*/1);
    return made;
  }();
  fs::current_path(folder);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) fs::remove_all(entry);
  write_file("t.csv", page_table);
}

/// A line with the path and the query, and then the body. "?" before the path makes it a GET.
page::Request request_of(std::string_view text) {
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(std::string(text), absl::MaxSplits('\n', 1));
  if (parts.first.starts_with('?')) return {false, parts.first.substr(1)};
  const std::vector<std::string> words = absl::StrSplit(parts.first, absl::ByAnyChar("?&"));
  page::Request request{true, words[0], {}, parts.second};
  for (const std::string& word : std::span(words).subspan(1)) {
    request.query.insert(
        std::pair<std::string, std::string>(absl::StrSplit(word, absl::MaxSplits('=', 1))));
  }
  return request;
}

class Visit {
 public:
  explicit Visit(const Options& options)
      : site_({.input = {"t.csv"}, .options = options}, [this] {
          ++changes_;
          changes_.notify_all();
        }) {}

  /// Null for a request that waits, and for a file.
  Fields ask(const page::Request& request) {
    const std::optional<page::Response> response = site_.handle(request);
    return response && request.is_post ? Fields::parse(response->body) : Fields();
  }

  /// Whatever was asked before, the page must get its state, and the work must come to an end.
  void settle() {
    for (;;) {
      const int seen = changes_;
      const Fields state = ask(request_of("state\n{\"after\": 0}")).at("table");
      const Fields& findings = state.at("findings");
      const bool learned = findings["revision"] == state["revision"] && findings["whole"];
      if (state["read"] && (learned || state["revision"] == 0)) return;
      changes_.wait(seen);
    }
  }

  /// From "#3" to the check of row 3, which no fuzzer would guess.
  std::map<std::string, std::string> checks() {
    settle();
    std::map<std::string, std::string> found;
    const Fields answer = ask(request_of(R"(rows
        {"id": 1, "view": "all", "first": 0, "count": 9, "left": 0, "width": 0})"));
    for (const Fields& row : answer.at("rows"))
      found["#" + row["row"].dump()] = row["check"].dump();
    return found;
  }

 private:
  std::atomic<int> changes_ = 0;
  page::Site site_;
};

/// Requests, parted by form feeds. After "!", the next one comes while the work is under way.
void requests(std::string_view text) {
  const fs::path before = fs::current_path();
  start_afresh();
  bool replaces = false;
  {
    Visit visit(quickly());
    const std::string script = absl::StrReplaceAll(std::string(text), visit.checks());
    for (std::string_view rest = script; !rest.empty();) {
      const std::string_view part = take_part(rest);
      const bool hurries = part.starts_with('!');
      const page::Request request = request_of(part.substr(hurries ? 1 : 0));
      replaces |= request.path == "replace";
      visit.ask(request);
      if (!hurries) visit.settle();
    }
    visit.settle();
  }
  require(replaces || read_text("t.csv", SIZE_MAX) == page_table);
  fs::current_path(before);
}

}  // namespace
}  // namespace ostend

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) try {
  using namespace ostend;
  static const char* const name = std::getenv("OSTEND_FUZZ");
  static const auto target =
      std::map<std::string, void (*)(std::string_view)>{
          {"facts", facts},       {"programs", programs},   {"rules", rules},
          {"sketches", sketches}, {"results", results},     {"tables", tables},
          {"grammars", grammars}, {"workbooks", workbooks}, {"requests", requests}}
          .at(name != nullptr ? name : "");
  const std::string_view text(reinterpret_cast<const char*>(bytes), size);
  // The readers of files let only UTF-8 through to the parsers of text.
  if (target == tables || target == workbooks || target == results || target == requests ||
      is_utf8(text)) {
    target(text);
  }
  return 0;
} catch (const ostend::Error&) {
  return 0;
}
