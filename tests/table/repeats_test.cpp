#include "fill/repeats.hpp"

#include <gtest/gtest.h>

namespace ostend::filling {
namespace {

TEST(Repeats, TellCellsApartByAnyOneByte) {
  Repeats repeats;
  for (std::size_t size = 1; size <= 40; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      std::string text(size, 'a');
      text[at] = 'b';
      const std::string_view cell = text;
      EXPECT_EQ(repeats.recall({&cell, 1}, [&] { return Guess{cell}; }).value, cell);
    }
  }
}

}  // namespace
}  // namespace ostend::filling
