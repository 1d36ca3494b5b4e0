// How the results and the report spell their values.
#pragma once

#include <absl/strings/numbers.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "compare/row.hpp"
#include "core/json.hpp"

namespace ostend::comparing {

/// Whole numbers are written as such, which is shorter and quicker to read.
inline Json number(double value) {
  const bool whole = value == std::floor(value) && std::abs(value) < 1e15;
  return whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

inline Json rounded(double value) {
  return number(value == std::floor(value) ? value : std::round(value * 1e6) / 1e6);
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? rounded(*value) : Json();
}

inline Json to_json(const Settings& settings) {
  Json object = Json::object();
  for (const auto& [name, text] : settings) {
    if (double value = 0; absl::SimpleAtod(text, &value)) {
      object[name] = number(value);
    } else {
      object[name] = text == "true" || text == "false" ? Json(text == "true") : Json(text);
    }
  }
  return object;
}

}  // namespace ostend::comparing
