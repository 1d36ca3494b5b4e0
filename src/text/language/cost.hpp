// The prior, as description lengths in bits. A part costs about -log2 of the chance that someone
// wants it, so the shortest rule that fits is the likeliest.
#pragma once

#include <cstddef>
#include <string_view>

#include "text/language/program.hpp"
#include "text/weights.hpp"

namespace ostend::text {

using Bits = float;

/// Choosing one of `count` things that are as likely as each other.
Bits choice_bits(std::size_t count);

/// Spelling out text that comes from nowhere.
Bits literal_bits(std::string_view text);

void charge(const Pattern& pattern, Bill& bill);
void charge(const Layout& layout, Bill& bill);
void charge(const Step& step, Bill& bill);

/// The steps each by itself, without the choice of a column.
void charge(const Steps& steps, Bill& bill);

template <class Part>
Bits bits(const Part& part) {
  Bill bill;
  charge(part, bill);
  return bill.total();
}

/// What a cell holds, in a word: "date", "money", "code".
std::string_view content_of(std::string_view cell);

/// What the steps cost beyond that for following each other, on a column with that content.
void charge_context(const Steps& steps, std::string_view content, Bill& bill);

}  // namespace ostend::text
