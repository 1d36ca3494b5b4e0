#include "core/saved.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend {
namespace {

constexpr std::string_view format_name = "ostend-program";
constexpr int format_version = 2;
constexpr std::size_t largest_program = 64 << 20;

/// No program has nearly so many. The library takes time in the square of their number.
constexpr std::size_t most_objects = 5000;

Fields parse(std::string_view text, const std::string& file) try {
  std::size_t objects = 0;
  const auto keep_to_limits = [&](std::size_t depth, Fields::parse_event_t event, const Fields&) {
    objects += event == Fields::parse_event_t::object_start ? 1 : 0;
    if (objects > most_objects) throw Error({file}, past_limit("the JSON", most_objects, "object"));
    if (depth > deepest_json) throw Error({file}, past_limit("nesting", deepest_json, "level"));
    return true;
  };
  return Fields::parse(text, keep_to_limits, /*allow_exceptions=*/true, /*ignore_comments=*/true);
} catch (const Fields::parse_error& error) {
  const std::string_view before = text.substr(0, std::max<std::size_t>(error.byte, 1) - 1);
  const std::size_t line = 1 + std::ranges::count(before, '\n');
  throw Error({file, line, before.size() - before.rfind('\n')}, "bad JSON: " + cause_of(error));
} catch (const Fields::exception& error) {
  throw Error({file}, "bad JSON: " + cause_of(error));
}

Fields open_saved(std::string_view text, const std::string& file) {
  Fields saved = parse(text, file);
  if (!saved.is_object() || saved["format"] != format_name || !saved["kind"].is_string() ||
      !saved["version"].is_number_unsigned() || saved["version"] == 0) {
    throw Error({file}, "this is not a saved ostend program", Remedy::saved_program);
  }
  if (saved["version"] > format_version) {
    throw Error({file}, fmt::format("format version {} needs a newer ostend; this one reads {}",
                                    saved["version"].dump(), format_version));
  }
  return saved;
}

}  // namespace

std::string read_program(const std::string& path) { return read_text(path, largest_program); }

std::string saved_program(std::string_view kind, const Json& body, int version) {
  Json saved = {{"format", format_name}, {"version", version}, {"kind", kind}};
  saved.update(body);
  return saved.dump(2) + "\n";
}

std::string saved_kind(std::string_view text, const std::string& file) {
  return open_saved(text, file)["kind"];
}

void read_saved_program(std::string_view text, const std::string& file, std::string_view kind,
                        const std::function<void(const Fields&)>& read) {
  const Fields saved = open_saved(text, file);
  if (saved["kind"] != kind) {
    throw Error({file}, fmt::format("this program is of the kind {}, not '{}'",
                                    quote(saved["kind"].get<std::string>()), kind));
  }
  try {
    read(saved);
  } catch (const Fields::exception& error) {
    throw Error({file}, "the saved program is damaged: " + cause_of(error));
  }
}

}  // namespace ostend
