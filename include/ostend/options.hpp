#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "ostend/outcome.hpp"

namespace ostend {

/// A row of the option table, which drives `--set`, `--help`, Python and the reference page.
struct OptionInfo {
  enum class Type { integer, number, bytes, flag, word };

  std::string_view name;
  Type type;
  std::string_view fallback;  ///< The default. Empty where it depends on the problem.
  double low = 0;
  double high = 0;
  std::string_view help;
  std::string_view words;  ///< For a word, those allowed, as "a|b". Empty allows any.

  /// What the option takes, such as "a number from 0 to 1".
  std::string range() const;
};

std::span<const OptionInfo> option_table();

/// False for a parameter of one search, such as "vlns.depth", under a search that never runs it.
bool has_effect(std::string_view option, std::string_view search);

/// Settings by name, checked against the option table as they are made:
/// `Options().set("search", "vlns").set("time", 0.5)`.
class Options {
 public:
  /// Throws an Error for an unknown name or a value out of range.
  Options& set(std::string_view name, std::string_view value);
  Options& set(std::string_view name, double value);

  /// Sets an option that has not been set: for presets, and defaults that depend on the problem.
  template <class Value>
  Options& suggest(std::string_view name, const Value& value) {
    return given(name) ? *this : set(name, value);
  }

  bool given(std::string_view name) const { return values_.contains(name); }
  const std::map<std::string, std::string, std::less<>>& given() const { return values_; }

  std::string_view word(std::string_view name) const;
  double number(std::string_view name) const;
  std::uint64_t integer(std::string_view name) const;
  bool flag(std::string_view name) const { return number(name) != 0; }

  /// Called about ten times a second, on the thread that started the run. It must not throw.
  std::function<void(const Progress&)> on_progress;

  /// When this becomes true, the run ends with the best program so far.
  const std::atomic<bool>* interrupt = nullptr;

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace ostend
