// All that a person has done to a table in the page. The page sends it whole after every step, so
// undoing a step is sending an earlier draft.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace ostend::page {

struct Typed {
  std::size_t row = 0;
  std::string value;
  std::uint32_t check = 0;  ///< Of the row as it was then.

  bool operator==(const Typed&) const = default;
};

struct DraftColumn {
  std::string name;
  std::string rule;          ///< Empty unless it was edited.
  std::vector<Typed> typed;  ///< In the order of typing.
};

struct Draft {
  std::vector<DraftColumn> columns;
  std::vector<std::string> ruled_out;

  /// Throws the JSON library's exceptions.
  static Draft from(const Fields& fields);
  Json to_json() const;

  bool has_work() const;
};

/// Where drafts and dropped tables are kept. It is made if need be, for the user alone.
std::string private_folder();

/// The file that keeps the draft for a sheet of a table.
std::string draft_path(const std::string& table, const std::string& sheet);

bool has_drafts(const std::string& table);

/// Empty if there is none, or none that can be read.
Draft load_draft(const std::string& path);

/// A draft without work leaves no file.
void keep_draft(const std::string& path, const Draft& draft);

}  // namespace ostend::page
