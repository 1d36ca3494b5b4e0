#pragma once

#include <stdexcept>
#include <string>

#include "ostend/error.hpp"

namespace ostend::table::workbook {

/// Thrown by code that reads a workbook's bytes and does not know the file's name.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The same, for a workbook that may be sound but cannot be read, or is past a limit.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Does the work, and turns either of those into an Error about the file.
template <class Work>
decltype(auto) naming(const std::string& file, const Work& work) {
  try {
    return work();
  } catch (const Damage& damage) {
    throw Error({file}, std::string("the workbook is damaged: ") + damage.what());
  } catch (const Refusal& refusal) {
    throw Error({file}, refusal.what());
  }
}

}  // namespace ostend::table::workbook
