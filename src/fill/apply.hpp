// The pass that fills the table and takes stock of its doubts.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "fill/answers.hpp"

namespace ostend::filling {

/// Computes a cell from a row's inputs. Each thread has its own.
class CellMaker {
 public:
  virtual ~CellMaker() = default;
  virtual Guess apply(Cells cells) = 0;
  virtual Explanation explain(Cells cells) = 0;
};

struct Method {
  std::function<std::unique_ptr<CellMaker>()> make;
  std::vector<std::size_t> inputs;  ///< The table's columns that a maker takes.
  std::vector<std::size_t> reads;   ///< Those of them that people should be shown.
};

/// A group of doubts, with what it takes to answer it.
struct Question {
  std::uint32_t cause = 0;
  DoubtGroup group;
  std::vector<std::string> row;
};

/// Sets the report's counts and listings, and returns all groups, the most useful first. The review
/// file is written if there is one; the table and `on_rows` are served only if the pass is `final`.
/// Where no rule fits, no file is touched.
std::vector<Question> apply(Sheet& sheet, const Columns& columns, const Method& method,
                            const Answers& answers, const FillSettings& settings, bool final,
                            FillReport& report);

}  // namespace ostend::filling
