#include "ostend/options.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "core/messages.hpp"
#include "ostend/error.hpp"

namespace ostend {
namespace {

using Type = OptionInfo::Type;

const OptionInfo& row_named(std::string_view name) {
  const auto table = option_table();
  const auto row = std::ranges::find(table, name, &OptionInfo::name);
  if (row != table.end()) return *row;
  std::vector<std::string_view> names;
  for (const OptionInfo& other : table) names.push_back(other.name);
  throw Error(fmt::format("unknown option {}{}", quote(name), did_you_mean(name, names)));
}

/// "512M", "512MB" and "512 MiB" are all powers of 1024, as they are to Slurm and Docker.
std::optional<double> parse_bytes(std::string_view text) {
  const std::size_t split = std::min(text.find_first_not_of("0123456789. "), text.size());
  const std::string unit = absl::AsciiStrToLower(std::string(text.substr(split)));
  double amount = 0;
  if (!absl::SimpleAtod(std::string(text.substr(0, split)), &amount)) return {};
  if (unit.empty() || unit == "b") return amount;
  const std::size_t power = std::string_view("kmgt").find(unit[0]);
  const std::string rest = unit.substr(1);
  if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) return {};
  return std::ldexp(amount, 10 * static_cast<int>(power + 1));
}

std::optional<double> parse(const OptionInfo& row, std::string_view text) {
  if (row.type == Type::bytes) return parse_bytes(text);
  if (row.type == Type::flag) {
    bool on = false;
    return absl::SimpleAtob(std::string(text), &on) ? std::optional<double>(on) : std::nullopt;
  }
  double value = 0;
  if (!absl::SimpleAtod(std::string(text), &value)) return {};
  if (row.type == Type::integer && value != std::floor(value)) return {};
  return value;
}

bool allows(const OptionInfo& row, std::string_view text) {
  if (row.type == Type::word) {
    const std::vector<std::string> words = absl::StrSplit(std::string(row.words), '|');
    return row.words.empty() || std::ranges::count(words, text) > 0;
  }
  const auto value = parse(row, text);
  return value && *value >= row.low && *value <= row.high;
}

}  // namespace

std::string OptionInfo::range() const {
  switch (type) {
    case Type::integer: return fmt::format("a whole number from {:.0f} to {:.0f}", low, high);
    case Type::number: return fmt::format("a number from {} to {}", low, high);
    case Type::bytes: return fmt::format("a size from {}MiB, such as 4GiB", low / (1 << 20));
    case Type::flag: return "true or false";
    case Type::word: break;
  }
  if (words.empty()) return "a name";
  return "one of " + absl::StrReplaceAll(std::string(words), {{"|", ", "}});
}

Options& Options::set(std::string_view name, std::string_view value) {
  const OptionInfo& row = row_named(name);
  if (!allows(row, value)) {
    throw Error(fmt::format("{} must be {}, not {}", name, row.range(), quote(value)));
  }
  values_.insert_or_assign(std::string(name), std::string(value));
  return *this;
}

Options& Options::set(std::string_view name, double value) {
  return set(name, fmt::format("{}", value));
}

std::string_view Options::word(std::string_view name) const {
  const auto value = values_.find(name);
  return value == values_.end() ? row_named(name).fallback : value->second;
}

double Options::number(std::string_view name) const {
  return parse(row_named(name), word(name)).value();
}

std::uint64_t Options::integer(std::string_view name) const {
  return static_cast<std::uint64_t>(number(name));
}

}  // namespace ostend
