#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "ostend/fill.hpp"

namespace ostend::cli {

/// Asks about doubts on the process's own terminal, so that the table can be in a pipe.
class Questions {
 public:
  /// Throws an Error if there is no terminal.
  explicit Questions(bool names_columns);

  Reply ask(const DoubtGroup& group);

 private:
  /// Nothing after Ctrl-C or Ctrl-D.
  std::optional<std::string> read_line();

  File terminal_;
  bool names_columns_;
  bool introduced_ = false;
};

}  // namespace ostend::cli
