#include "core/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend {
namespace {

constexpr std::string_view format_name = "ostend-program";
constexpr int format_version = 1;

/// The library copies and prints values by recursion.
constexpr int deepest_nesting = 200;

/// The library's message, less the prefix that ends with `separator`.
std::string cause_of(const Json::exception& error, std::string_view separator) {
  const std::string_view message = error.what();
  const std::size_t at = message.find(separator);
  return printable(message.substr(at == std::string_view::npos ? 0 : at + separator.size(), 200));
}

Json open_saved(std::string_view text, const std::string& file) {
  Json saved = parse_json(text, file);
  if (!saved.is_object() || saved["format"] != format_name || !saved["kind"].is_string() ||
      !saved["version"].is_number_unsigned() || saved["version"] == 0) {
    throw Error({file}, "this is not a saved ostend program; --save writes one");
  }
  if (saved["version"] > format_version) {
    throw Error({file}, fmt::format("format version {} needs a newer ostend; this one reads {}",
                                    saved["version"].dump(), format_version));
  }
  return saved;
}

}  // namespace

Json parse_json(std::string_view text, const std::string& file) {
  const auto limit_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth <= deepest_nesting) return true;
    throw Error({file}, fmt::format("JSON nested past the limit of {} levels", deepest_nesting));
  };
  try {
    return Json::parse(text, limit_depth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    const std::string_view before = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
    const std::size_t line = 1 + std::ranges::count(before, '\n');
    const std::size_t column = before.size() - before.rfind('\n');
    throw Error({file, line, column}, "bad JSON: " + cause_of(error, ": "));
  } catch (const Json::exception& error) {
    throw Error({file}, "bad JSON: " + cause_of(error, "] "));
  }
}

std::string saved_program(std::string_view kind, const Json& body) {
  Json saved = {{"format", format_name}, {"version", format_version}, {"kind", kind}};
  saved.update(body);
  return saved.dump(2) + "\n";
}

std::string saved_kind(std::string_view text, const std::string& file) {
  return open_saved(text, file)["kind"];
}

void read_saved_program(std::string_view text, const std::string& file, std::string_view kind,
                        const std::function<void(const Json&)>& read) {
  const Json saved = open_saved(text, file);
  if (saved["kind"] != kind) {
    throw Error({file}, fmt::format("this program is of the kind {}, not '{}'",
                                    quote(saved["kind"].get<std::string>()), kind));
  }
  try {
    read(saved);
  } catch (const Json::exception& error) {
    throw Error({file}, "the saved program is damaged: " + cause_of(error, "] "));
  }
}

}  // namespace ostend
