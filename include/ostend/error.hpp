#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace ostend {

/// Where in the user's input something stands. Lines and columns count from 1; 0 is unknown.
struct Place {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;

  /// "file:line:column", less the parts that are unknown.
  std::string text() const;
};

/// Bad input, bad usage or a failed write. The message is meant for the user as it is.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const Place& place, std::string_view cause);
};

}  // namespace ostend
