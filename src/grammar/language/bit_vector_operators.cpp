// Bit-vectors of up to 64 bits.
#include <algorithm>
#include <array>

#include "grammar/language/bitwise.hpp"
#include "grammar/language/lanes.hpp"

namespace ostend::grammar {
namespace {

Word divide(Width, Word a, Word b) { return b == 0 ? all_bits : a / b; }
Word remainder(Width, Word a, Word b) { return b == 0 ? a : a % b; }

bool negative(Width width, Word a) { return width.sign_extended(a) < 0; }
Word magnitude(Width width, Word a) { return negative(width, a) ? -a & low_bits(width.bits) : a; }

Word signed_divide(Width width, Word a, Word b) {
  const Word quotient = divide(width, magnitude(width, a), magnitude(width, b));
  return negative(width, a) != negative(width, b) ? -quotient : quotient;
}

Word signed_remainder(Width width, Word a, Word b) {
  const Word rest = remainder(width, magnitude(width, a), magnitude(width, b));
  return negative(width, a) ? -rest : rest;
}

Word signed_modulo(Width width, Word a, Word b) {
  const Word rest = signed_remainder(width, a, b);
  return rest != 0 && negative(width, a) != negative(width, b) ? rest + b : rest;
}

OSTEND_INLINE Word shift_left(Width, Word a, Word b) { return b < 64 ? a << (b & 63) : 0; }
OSTEND_INLINE Word shift_right(Width, Word a, Word b) { return b < 64 ? a >> (b & 63) : 0; }

OSTEND_INLINE Word shift_sign(Width width, Word a, Word b) {
  return width.sign_extended(a) >> std::min<Word>(b, 63);
}

Word rotate_left(Width width, Word a) {
  const unsigned by = width.index % width.bits;
  return a << by | shift_right(width, a, width.bits - by);
}

Word rotate_right(Width width, Word a) {
  return rotate_left({width.bits, width.bits - width.index % width.bits}, a);
}

/// Carries run upwards, so arithmetic can be undone only where all lower bits are known too.
bool settle_low_bits(Word value, Want& want) {
  want.value = value & want.care;
  return (want.care & (want.care + 1)) == 0;
}

bool undo_negate(const Operator&, unsigned, Word, Want& want) {
  return settle_low_bits(-want.value, want);
}

bool undo_add(const Operator&, unsigned, Word other, Want& want) {
  return settle_low_bits(want.value - other, want);
}

bool undo_subtract(const Operator&, unsigned unknown, Word other, Want& want) {
  return settle_low_bits(unknown == 0 ? want.value + other : other - want.value, want);
}

/// The factor's twos shift bits out. Its odd part has a reciprocal, which Newton's method finds.
bool undo_multiply(const Operator&, unsigned, Word other, Want& want) {
  if (!settle_low_bits(want.value, want)) return false;
  if ((other & want.care) == 0) return std::exchange(want, Want::anything()).value == 0;
  const int twos = std::countr_zero(other);
  if (std::countr_zero(want.value) < twos) return false;
  const Word odd = other >> twos;
  Word reciprocal = (3 * odd) ^ 2;  // Right in five bits, and each step doubles that.
  for (int step = 0; step < 4; ++step) reciprocal *= 2 - odd * reciprocal;
  want.care >>= twos;
  return settle_low_bits((want.value >> twos) * reciprocal, want);
}

bool undo_shift_left(const Operator&, unsigned unknown, Word by, Want& want) {
  const Word wanted = want.value;
  want = {shift_right({}, wanted, by), shift_right({}, want.care, by)};
  return unknown == 0 && shift_left({}, want.value, by) == wanted;
}

bool undo_shift_right(const Operator& self, unsigned unknown, Word by, Want& want) {
  const Word wanted = want.value;
  const Word mask = self.result.mask();
  want = {shift_left({}, wanted, by) & mask, shift_left({}, want.care, by) & mask};
  return unknown == 0 && shift_right({}, want.value, by) == wanted;
}

constexpr auto table = std::to_array<Declaration>({
    {"bvnot", "v:v", wide<[](Width, Word a) { return ~a; }>, {.inverse = undo_not}},
    {"bvand",
     "vv:v",
     wide<[](Word a, Word b) { return a & b; }>,
     {.inverse = undo_and, .role = Role::conjunction, .commutative = true},
     Fold::left},
    {"bvor",
     "vv:v",
     wide<[](Word a, Word b) { return a | b; }>,
     {.inverse = undo_or, .role = Role::disjunction, .commutative = true},
     Fold::left},
    {"bvxor",
     "vv:v",
     wide<[](Word a, Word b) { return a ^ b; }>,
     {.inverse = undo_xor, .commutative = true},
     Fold::left},
    {"bvnand", "vv:v", each<[](Width, Word a, Word b) { return ~(a & b); }>, {.commutative = true}},
    {"bvnor", "vv:v", each<[](Width, Word a, Word b) { return ~(a | b); }>, {.commutative = true}},
    {"bvxnor", "vv:v", each<[](Width, Word a, Word b) { return ~(a ^ b); }>, {.commutative = true}},

    {"bvneg", "v:v", wide<[](Width, Word a) { return -a; }>, {.inverse = undo_negate}},
    {"bvadd",
     "vv:v",
     wide<[](Width, Word a, Word b) { return a + b; }>,
     {.inverse = undo_add, .commutative = true},
     Fold::left},
    {"bvsub",
     "vv:v",
     wide<[](Width, Word a, Word b) { return a - b; }>,
     {.inverse = undo_subtract},
     Fold::left},
    {"bvmul",
     "vv:v",
     wide<[](Width, Word a, Word b) { return a * b; }>,
     {.inverse = undo_multiply, .commutative = true},
     Fold::left},
    {"bvudiv", "vv:v", each<divide>, {.delay = 1}},
    {"bvurem", "vv:v", each<remainder>, {.delay = 1}},
    {"bvsdiv", "vv:v", each<signed_divide>, {.delay = 1}},
    {"bvsrem", "vv:v", each<signed_remainder>, {.delay = 1}},
    {"bvsmod", "vv:v", each<signed_modulo>, {.delay = 1}},

    {"bvshl", "vv:v", wide<shift_left>, {.inverse = undo_shift_left}},
    {"bvlshr", "vv:v", wide<shift_right>, {.inverse = undo_shift_right}},
    {"bvashr", "vv:v", wide<shift_sign>},
    {"rotate_left", "#v:v", each<rotate_left>},
    {"rotate_right", "#v:v", each<rotate_right>},

    {"concat", "ww:+", each<[](Width low, Word a, Word b) { return a << low.bits | b; }>},
    {"extract", "##v:x", each<[](Width width, Word a) { return (a >> width.index); }>},
    {"zero_extend", "#v:e", each<[](Word a) { return a; }>},
    {"sign_extend", "#v:e", each<[](Width width, Word a) { return width.sign_extended(a); }>},

    {"bvult", "vv:b", each<[](Word a, Word b) { return a < b; }>},
    {"bvule", "vv:b", each<[](Word a, Word b) { return a <= b; }>},
    {"bvugt", "vv:b", each<[](Word a, Word b) { return b < a; }>},
    {"bvuge", "vv:b", each<[](Word a, Word b) { return a >= b; }>},
    {"bvslt", "vv:b",
     each<[](Width w, Word a, Word b) { return w.sign_extended(a) < w.sign_extended(b); }>},
    {"bvsle", "vv:b",
     each<[](Width w, Word a, Word b) { return w.sign_extended(a) <= w.sign_extended(b); }>},
    {"bvsgt", "vv:b",
     each<[](Width w, Word a, Word b) { return w.sign_extended(b) < w.sign_extended(a); }>},
    {"bvsge", "vv:b",
     each<[](Width w, Word a, Word b) { return w.sign_extended(a) >= w.sign_extended(b); }>},
});

}  // namespace

std::span<const Declaration> bit_vector_operators() { return table; }

}  // namespace ostend::grammar
