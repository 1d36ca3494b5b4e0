#include "compare/row.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compare/json_values.hpp"
#include "compare/limits.hpp"
#include "core/digest.hpp"
#include "core/utf8.hpp"
#include "ostend/options.hpp"

namespace ostend::comparing {
namespace {

constexpr int format_version = 1;

std::string spelled(const Fields& setting) {
  if (setting.is_boolean()) return setting.get<bool>() ? "true" : "false";
  return setting.is_number() ? fmt::format("{}", setting.get<double>())
                             : setting.get<std::string>();
}

Json score_json(const std::optional<Score>& score) {
  return score ? ostend::to_json(*score) : Json();
}

/// Reads the fields of an object, and names the one at fault.
class Reader {
 public:
  Reader(const Fields& fields, const Place& place) : fields_(fields), place_(place) {}

  template <class Value>
  void require(const char* name, Value& value) const {
    if (!read(name, value)) throw Error(place_, fmt::format("this run has no '{}'", name));
  }

  /// False if the field is null or missing.
  template <class Value>
  bool read(const char* name, Value& value) const {
    const auto field = fields_.find(name);
    if (field == fields_.end() || field->is_null()) return false;
    try {
      convert(*field, value);
    } catch (const Fields::exception&) {
      fail(name);
    } catch (const std::domain_error&) {
      fail(name);
    }
    return true;
  }

 private:
  [[noreturn]] void fail(const char* name) const {
    throw Error(place_, fmt::format("the field '{}' is damaged", name));
  }

  static void expect(bool holds) {
    if (!holds) throw std::domain_error("out of range");
  }

  static void convert(const Fields& field, std::string& text) { field.get_to(text); }

  static void convert(const Fields& field, std::uint64_t& count) {
    expect(field.is_number_unsigned());
    field.get_to(count);
  }

  static void convert(const Fields& field, double& amount) {
    expect(field.get_to(amount) >= 0 && amount < 1e100);
  }

  static void convert(const Fields& field, Score& score) {
    convert(field.at("correct"), score.correct);
    convert(field.at("total"), score.total);
    expect(score.correct <= score.total);
  }

  static void convert(const Fields& field, Progress& point) {
    convert(field.at(0), point.seconds);
    convert(field.at(1), point.evaluations);
    convert(field.at(2), point.cost);
  }

  static void convert(const Fields& field, Pictures& pictures) {
    pictures = {field.value("start", ""), field.value("goal", ""), field.value("end", "")};
  }

  static void convert(const Fields& field, Sample& sample) {
    sample = {field.at("input"), field.at("output"), field.at("right")};
  }

  static void convert(const Fields& field, Settings& settings) {
    expect(field.is_object());
    for (const auto& [name, value] : field.items()) settings.emplace(name, spelled(value));
  }

  template <class Value>
  static void convert(const Fields& field, std::optional<Value>& value) {
    convert(field, value.emplace());
  }

  template <class Item>
  static void convert(const Fields& field, std::vector<Item>& items) {
    expect(field.is_array());
    items.reserve(field.size());
    for (const Fields& item : field) convert(item, items.emplace_back());
  }

  const Fields& fields_;
  const Place& place_;
};

}  // namespace

std::string canonical(const std::string& option, const std::string& value) {
  const Options checked = Options().set(option, value);
  switch (std::ranges::find(option_table(), option, &OptionInfo::name)->type) {
    case OptionInfo::Type::word: return value;
    case OptionInfo::Type::flag: return checked.flag(option) ? "true" : "false";
    default: return fmt::format("{}", checked.number(option));
  }
}

std::optional<double> Row::accuracy() const {
  if (!test || test->total == 0) return {};
  return static_cast<double>(test->correct) / test->total;
}

std::uint64_t Row::key() const {
  Digest key;
  key.add(experiment).add(task).add(digest).add(variant.search).add(variant.cost_function);
  for (const auto& [name, value] : variant.settings) key.add(name).add(value);
  return key.add(seed).value();
}

void Row::take(const Outcome& outcome) {
  status = name(outcome.status);
  stop = name(outcome.stop);
  evaluations = outcome.evaluations;
  seconds = outcome.seconds;
  cpu_seconds = outcome.cpu_seconds;

  // Thinned by position rather than by time, so that the same points stay when a seed replays.
  const std::size_t all = outcome.history.size();
  const std::size_t kept = std::min(all, limit::history_points);
  for (std::size_t i = 0; i < kept; ++i) {
    const Progress& point = outcome.history[kept == all ? i : i * (all - 1) / (kept - 1)];
    if (std::isfinite(point.cost)) history.push_back(point);
  }
}

std::string to_line(const Row& row) {
  Json history = Json::array();
  for (const Progress& point : row.history) {
    history.push_back({rounded(point.seconds), point.evaluations, rounded(point.cost)});
  }

  Json line = Json::object();
  line.get_ref<Json::object_t&>().reserve(32);
  line["version"] = format_version;
  line["task"] = row.task;
  line["search"] = row.variant.search;
  line["seed"] = row.seed;
  line["cost_function"] = or_null(row.variant.cost_function);
  line["settings"] = to_json(row.variant.settings);
  line["domain"] = or_null(row.domain);
  line["size"] = or_null(row.size);
  line["status"] = row.status;
  line["stop"] = or_null(row.stop);
  line["error"] = or_null(abridged(row.error, limit::program_bytes));
  line["train"] = score_json(row.train);
  line["test"] = score_json(row.test);
  line["test_accuracy"] = or_null(row.accuracy());
  line["program"] = row.program ? Json(abridged(*row.program, limit::program_bytes)) : Json();
  line["program_size"] = or_null(row.program_size);
  line["cost"] = row.cost && std::isfinite(*row.cost) ? rounded(*row.cost) : Json();
  line["evaluations"] = row.evaluations;
  line["seconds"] = rounded(row.seconds);
  line["cpu_seconds"] = rounded(row.cpu_seconds);
  line["history"] = std::move(history);
  if (const auto& [start, goal, end] = row.pictures; !start.empty()) {
    line["pictures"] = {{"start", start}, {"goal", goal}, {"end", end}};
  }
  if (row.example) {
    const auto& [input, output, right] = *row.example;
    line["example"] = {{"input", abridged(input, limit::example_bytes)},
                       {"output", abridged(output, limit::example_bytes)},
                       {"right", right}};
  }
  if (row.conflicts) line["conflicts"] = *row.conflicts;
  if (row.restarts) line["restarts"] = score_json(row.restarts);
  if (!row.marginals.empty()) line["marginals"] = row.marginals;
  line["study"] = or_null(row.study);
  line["experiment"] = or_null(row.experiment);
  line["digest"] = row.digest;
  line["sweep"] = row.sweep;
  line["planned"] = row.planned;
  line["build"] = row.build;
  return compact(line) + "\n";
}

Row parse_row(std::string_view line, const Place& place) {
  const Fields fields = Fields::parse(line, nullptr, /*allow_exceptions=*/false);
  if (!is_utf8(line)) throw Error(place, "this is not UTF-8 text; save the file as UTF-8");
  if (!fields.is_object()) throw Error(place, "this line is not a run of ostend compare");
  const Reader reader(fields, place);
  std::uint64_t version = 0;
  reader.require("version", version);
  if (version > format_version) {
    throw Error(place, fmt::format("format version {} needs a newer ostend; this one reads {}",
                                   version, format_version));
  }

  Row row;
  reader.require("task", row.task);
  reader.require("search", row.variant.search);
  reader.require("seed", row.seed);
  reader.require("settings", row.variant.settings);
  reader.require("status", row.status);
  reader.require("digest", row.digest);
  reader.require("sweep", row.sweep);
  reader.require("build", row.build);
  reader.read("cost_function", row.variant.cost_function);
  reader.read("domain", row.domain);
  reader.read("size", row.size);
  reader.read("stop", row.stop);
  reader.read("error", row.error);
  reader.read("train", row.train);
  reader.read("test", row.test);
  reader.read("program", row.program);
  reader.read("program_size", row.program_size);
  reader.read("cost", row.cost);
  reader.read("evaluations", row.evaluations);
  reader.read("seconds", row.seconds);
  reader.read("cpu_seconds", row.cpu_seconds);
  reader.read("history", row.history);
  reader.read("pictures", row.pictures);
  reader.read("example", row.example);
  reader.read("conflicts", row.conflicts);
  reader.read("restarts", row.restarts);
  reader.read("marginals", row.marginals);
  reader.read("study", row.study);
  reader.read("experiment", row.experiment);
  reader.read("planned", row.planned);
  return row;
}

std::string abridged(std::string_view text, std::size_t bytes) {
  constexpr std::string_view ellipsis = "…";
  if (text.size() <= std::max(bytes, ellipsis.size())) return std::string(text);
  bytes -= std::min(bytes, ellipsis.size());
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return fmt::format("{}{}", text.substr(0, bytes), ellipsis);
}

}  // namespace ostend::comparing
