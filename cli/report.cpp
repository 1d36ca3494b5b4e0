// `ostend report`: merges the results of comparisons.
#include "report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "terminal.hpp"

namespace ostend::cli {
namespace {

constexpr std::size_t most_errors_shown = 10;

class Report final : public Command {
 public:
  Arguments arguments() override {
    return {{"DIR", "", "Folders that `ostend compare` wrote, or their results files", &folders_},
            {"-o,--output", "FILE", "The page (default: report.html in the first folder)", &page_},
            {"--rows", "FILE", "Also write the merged runs, a line of JSON each", &rows_},
            {"--json", "", "Print the summary as one JSON object", &json_}};
  }

  Exit run() override {
    namespace fs = std::filesystem;
    const Results results = Results::read(folders_);
    if (results.runs() == 0) throw Error({folders_[0]}, "there are no runs here yet");
    if (page_.empty()) {
      const fs::path first = folders_[0];
      page_ = (fs::is_directory(first) ? first : first.parent_path()) / "report.html";
    }
    if (page_ == "-" || rows_ == "-") throw Error("standard output has the summary; name a file");
    if (!rows_.empty()) {
      require_other_file(rows_, "--rows", page_);
      for (const fs::path input : folders_) {
        require_other_file(rows_, "--rows",
                           fs::is_directory(input) ? input / "results.jsonl" : input);
      }
      write_file(rows_, results.json_lines());
    }
    present(results, page_, json_);
    return Exit::done;
  }

 private:
  std::vector<std::string> folders_;
  std::string page_;
  std::string rows_;
  bool json_ = false;
};

}  // namespace

void present(const Results& results, const std::string& page, bool as_json) {
  results.write_report(page);
  const std::vector<std::string> errors = results.errors();
  for (std::size_t i = 0; i < std::min(errors.size(), most_errors_shown); ++i) {
    remark("not run: " + printable(errors[i].substr(0, errors[i].find('\n'))));
  }
  if (errors.size() > most_errors_shown) {
    remark(fmt::format("and {} more, which the report lists", errors.size() - most_errors_shown));
  }
  if (as_json) {
    print_json({{"runs", results.runs()},
                {"planned", results.planned()},
                {"errors", errors},
                {"report", page},
                {"summary", Json::parse(results.summary_json())}});
  } else {
    print(results.summary());
    remark(fmt::format("{} in {}", counted(results.runs(), "run"), printable(page)));
  }
}

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace ostend::cli
