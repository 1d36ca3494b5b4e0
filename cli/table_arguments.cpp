#include "table_arguments.hpp"

#include <absl/strings/str_split.h>

#include <filesystem>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "ostend/fill.hpp"

namespace ostend::cli {
namespace {

char parse_delimiter(const std::string& text) {
  if (text == "tab" || text == "\\t") return '\t';
  if (text.size() != 1 || text.find_first_of("\"\r\n") == 0) {
    throw Error("--delimiter takes one character or the word tab, not " + quote(text));
  }
  return text[0];
}

}  // namespace

void add_table_arguments(Arguments& arguments, TableFormat& format) {
  arguments.push_back({"--delimiter", "CHAR", "The table's separator, or tab; found unless given",
                       [&](const std::string& text) { format.delimiter = parse_delimiter(text); }});
  arguments.push_back({"--header-row", "N", "The line of the table's header; found unless given",
                       &format.header_row});
  arguments.push_back(
      {"--sheet", "NAME", "The sheet of a workbook; found unless given", &format.sheet});
  arguments.push_back(
      {"--encoding", "NAME", "The table's encoding, if it is not UTF-8", &format.encoding});
}

References read_lookups(const std::vector<std::string>& paths) {
  References references;
  for (const std::string& path : paths) {
    TableInput input{path};
    std::error_code missing;
    if (const std::size_t mark = path.rfind('#');
        mark != std::string::npos && !std::filesystem::exists(path, missing)) {
      input = {path.substr(0, mark), {.sheet = path.substr(mark + 1)}};
    }
    references.push_back(read_reference(input));
  }
  return references;
}

std::vector<std::string> split_names(const std::string& list) {
  return absl::StrSplit(list, ',', absl::SkipEmpty());
}

}  // namespace ostend::cli
