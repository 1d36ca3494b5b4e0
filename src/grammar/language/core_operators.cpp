// Booleans, integers, and what all sorts have.
#include <array>

#include "grammar/language/bitwise.hpp"
#include "grammar/language/lanes.hpp"

namespace ostend::grammar {
namespace {

using Checked = std::optional<Integer>;

Checked add(Integer a, Integer b) { return __builtin_add_overflow(a, b, &a) ? Checked() : a; }
Checked subtract(Integer a, Integer b) { return __builtin_sub_overflow(a, b, &a) ? Checked() : a; }
Checked multiply(Integer a, Integer b) { return __builtin_mul_overflow(a, b, &a) ? Checked() : a; }
Checked negate(Integer a) { return subtract(0, a); }
Checked absolute(Integer a) { return a < 0 ? negate(a) : a; }

/// Euclid's, with a remainder that is never negative. SMT-LIB leaves a division by zero open.
Checked divide(Integer a, Integer b) {
  if (b == 0) return {};
  if (b == -1) return negate(a);
  return a / b - (a % b >= 0 ? 0 : b > 0 ? 1 : -1);
}

Checked modulo(Integer a, Integer b) {
  if (b == 0) return {};
  const Integer rest = b == -1 ? 0 : a % b;
  return rest >= 0 ? rest : b > 0 ? rest + b : rest - b;
}

template <bool Equal>
bool compare(const Operator& self, const Lanes& lanes) {
  return self.parameters[0].is_string()
             ? each<[](Text a, Text b) { return (a == b) == Equal; }>(self, lanes)
             : wide<[](Word a, Word b) { return (a == b) == Equal; }>(self, lanes);
}

bool move_to(Checked low, Want& want) {
  want.value = low.value_or(0);
  return low && add(*low, want.extent);
}

bool undo_add(const Operator&, unsigned, Word other, Want& want) {
  return move_to(subtract(want.value, other), want);
}

bool undo_subtract(const Operator&, unsigned unknown, Word other, Want& want) {
  if (unknown == 0) return move_to(add(want.value, other), want);
  return want.members == nullptr && move_to(subtract(other, want.value + want.extent), want);
}

bool undo_negate(const Operator& self, unsigned, Word, Want& want) {
  return undo_subtract(self, 1, 0, want);
}

bool undo_multiply(const Operator&, unsigned, Word other, Want& want) {
  if (other == 0) return std::exchange(want, Want::anything()).admits(0);
  if (want.extent > 0 || modulo(want.value, other) != 0) return false;
  return move_to(divide(want.value, other), want);
}

/// Of all the values that differ from another, it offers the one that differs in the lowest bit
/// alone.
bool undo_equal(const Operator& self, unsigned, Word other, Want& want) {
  const Sort sort = self.parameters[0];
  const bool equal = want.value != 0;
  want = equal ? Want::exactly(sort, other) : Want::exactly(sort, other ^ 1);
  return equal || (!sort.is_string() && sort.kind != Sort::Kind::object);
}

constexpr auto table = std::to_array<Declaration>({
    {"ite",
     "baa:a",
     wide<[](Word test, Word a, Word b) { return test != 0 ? a : b; }>,
     {.role = Role::branch}},
    {"=",
     "aa:b",
     compare<true>,
     {.inverse = undo_equal, .role = Role::equality, .commutative = true},
     Fold::chain},
    {"distinct", "aa:b", compare<false>, {.commutative = true}, Fold::pairs},

    {"not",
     "b:b",
     each<[](Word a) { return a ^ 1; }>,
     {.inverse = undo_not, .role = Role::negation}},
    {"and",
     "bb:b",
     each<[](Word a, Word b) { return a & b; }>,
     {.inverse = undo_and, .role = Role::conjunction, .commutative = true},
     Fold::left},
    {"or",
     "bb:b",
     each<[](Word a, Word b) { return a | b; }>,
     {.inverse = undo_or, .role = Role::disjunction, .commutative = true},
     Fold::left},
    {"xor",
     "bb:b",
     each<[](Word a, Word b) { return a ^ b; }>,
     {.inverse = undo_xor, .commutative = true},
     Fold::left},
    {"=>",
     "bb:b",
     each<[](Word a, Word b) { return (a ^ 1) | b; }>,
     {.role = Role::implication},
     Fold::right},

    {"+", "ii:i", each<add>, {.inverse = undo_add, .commutative = true}, Fold::left},
    {"-", "i:i", each<negate>, {.inverse = undo_negate}},
    {"-", "ii:i", each<subtract>, {.inverse = undo_subtract, .role = Role::difference}, Fold::left},
    {"*", "ii:i", each<multiply>, {.inverse = undo_multiply, .commutative = true}, Fold::left},
    {"div", "ii:i", each<divide>, {}, Fold::left},
    {"mod", "ii:i", each<modulo>},
    {"abs", "i:i", each<absolute>},
    {"<", "ii:b", each<[](Integer a, Integer b) { return a < b; }>, {}, Fold::chain},
    {"<=", "ii:b", each<[](Integer a, Integer b) { return a <= b; }>, {}, Fold::chain},
    {">", "ii:b", each<[](Integer a, Integer b) { return b < a; }>, {}, Fold::chain},
    {">=", "ii:b", each<[](Integer a, Integer b) { return a >= b; }>, {}, Fold::chain},
});

}  // namespace

std::span<const Declaration> core_operators() { return table; }

}  // namespace ostend::grammar
