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

/// What the caller can give or change so that an error goes away. The command, Python and the page
/// each have their own names for these, and so add their own advice to the message.
enum class Remedy {
  none,
  delimiter,       ///< `TableFormat::delimiter`.
  header_row,      ///< `TableFormat::header_row`.
  layout,          ///< Either of those two.
  encoding,        ///< `TableFormat::encoding`.
  sheet,           ///< `TableFormat::sheet`.
  missing,         ///< `TableFormat::missing`.
  column,          ///< The column to fill.
  inputs,          ///< The columns to read: `from`.
  examples,        ///< Examples beside the table: `given`.
  saved_program,   ///< The text that a program's `save` gives.
  model,           ///< `Sweep::model`.
  data,            ///< `Sketch::data`.
  hypers,          ///< `Sketch::hypers`.
  batch,           ///< `Sketch::batch`.
  tasks,           ///< `Sweep::tasks` or `Sweep::study`.
  folder,          ///< `Sweep::folder`.
  table_to_check,  ///< `ExportSettings::check`, or else `guess`.
};

/// Bad input, bad usage or a failed write. The message gives the cause, in words for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Error(const Place& place, std::string_view cause, Remedy remedy = Remedy::none);

  Remedy remedy() const { return remedy_; }

 private:
  Remedy remedy_ = Remedy::none;
};

}  // namespace ostend
