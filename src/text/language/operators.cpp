#include "text/language/operators.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

namespace ostend::text {

std::string_view name(Type type) {
  return std::array{"text", "number", "moment"}[static_cast<int>(type)];
}

int precedence(std::string_view sign) {
  if (sign == "^") return 4;
  if (sign == "*" || sign == "/") return 3;
  if (sign == "+" || sign == "-") return 2;
  return sign == "<" || sign == "<=" || sign == ">" || sign == ">=" || sign == "=" ? 1 : 0;
}

const Operator* find_operator(std::string_view name, Type from) {
  static const auto by_name = [] {
    absl::flat_hash_map<std::pair<std::string_view, Type>, const Operator*> all;
    for (const Operator& op : operators()) all[{op.name, op.from}] = &op;
    return all;
  }();
  const auto found = by_name.find(std::pair(name, from));
  return found == by_name.end() ? nullptr : found->second;
}

bool has_role(const Steps& steps, Role role) {
  return std::ranges::any_of(steps, [&](const StepPtr& step) { return step->op->role == role; });
}

}  // namespace ostend::text
