#include "grammar/language/operator.hpp"

#include <algorithm>

namespace ostend::grammar {
namespace {

/// What a letter of a signature stands for. `shared` is the sort of the first `v` or `a`.
std::optional<Sort> sort_of(char letter, Sort shared, std::span<const unsigned> indices,
                            std::span<const Sort> arguments) {
  const auto bits = [](std::size_t width) {
    return width <= limit::width ? std::optional(bits_sort(width)) : std::nullopt;
  };
  switch (letter) {
    case 'b': return boolean_sort;
    case 'i': return integer_sort;
    case 's': return string_sort;
    case '+': return bits(arguments[0].width + arguments[1].width);
    case 'e': return bits(std::size_t{shared.width} + indices[0]);
    case 'x':
      if (indices[0] >= shared.width || indices[1] > indices[0]) return {};
      return bits(indices[0] - indices[1] + 1);
    default: return shared;
  }
}

}  // namespace

std::span<const Declaration> declarations() {
  static const std::vector<Declaration> all = [] {
    std::vector<Declaration> joined;
    for (const auto family : {core_operators(), bit_vector_operators(), string_operators()}) {
      joined.insert(joined.end(), family.begin(), family.end());
    }
    return joined;
  }();
  return all;
}

OperatorPtr instantiate(const Declaration& declaration, std::span<const unsigned> indices,
                        std::span<const Sort> arguments) {
  std::string_view letters = declaration.signature;
  if (letters.find_first_not_of('#') != indices.size()) return nullptr;
  letters.remove_prefix(indices.size());
  if (letters.find(':') != arguments.size()) return nullptr;

  const std::size_t first_shared = letters.find_first_of("va");
  const Sort shared = first_shared < arguments.size() ? arguments[first_shared] : Sort();
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if ((letters[i] == 'v' || letters[i] == 'w') && !arguments[i].is_bits()) return nullptr;
    if (letters[i] != 'w' && sort_of(letters[i], shared, {}, {}) != arguments[i]) return nullptr;
  }
  const std::optional<Sort> result = sort_of(letters.back(), shared, indices, arguments);
  if (!result) return nullptr;

  std::string name(declaration.name);
  for (const unsigned index : indices) name += " " + std::to_string(index);
  return std::make_shared<Operator>(Operator{indices.empty() ? name : "(_ " + name + ")",
                                             {arguments.begin(), arguments.end()},
                                             *result,
                                             declaration.meaning,
                                             declaration.traits,
                                             indices.empty() ? 0 : indices.back()});
}

OperatorPtr find_operator(std::string_view name, std::span<const unsigned> indices,
                          std::span<const Sort> arguments) {
  for (const Declaration& declaration : declarations()) {
    if (declaration.name != name) continue;
    if (OperatorPtr found = instantiate(declaration, indices, arguments)) return found;
  }
  return nullptr;
}

}  // namespace ostend::grammar
