#pragma once

#include <map>
#include <string>

#include "draft_session.hpp"
#include "ostend/export.hpp"

namespace ostend::page {

/// Throws an Error if there is nothing to write.
void write_table(FillSession& session, const std::string& path, bool guess);

/// The code for that column's rule, checked on the table.
Exported export_column(const FillSession& session, const Setup& setup, const std::string& column,
                       ExportSettings settings);

/// Writes files beside the table, under names that a person gives. It replaces none but those that
/// it wrote itself and that are still as it left them.
class Saver {
 public:
  /// `folder` is the table's own, unless the table was dropped into the page.
  Saver(const Setup& setup, std::string folder, std::string name)
      : setup_(setup), folder_(std::move(folder)), name_(std::move(name)) {}

  const std::string& folder() const { return folder_; }

  /// A name that can be written, such as "sales-filled.csv" for the role "filled".
  std::string suggest(const std::string& role, const std::string& suffix = "") const;

  // These return the path.
  std::string save_table(FillSession& session, const std::string& name, bool guess);
  std::string save_rules(const FillSession& session, const std::string& name);

  /// Saves what the command needs, and returns it.
  std::string command(FillSession& session, const DraftSession& draft, bool guess);

 private:
  bool can_write(const std::string& path) const;

  template <class Write>
  std::string save(const std::string& name, const Write& write);

  const Setup& setup_;
  std::string folder_;
  std::string name_;
  std::string last_table_;                     ///< The name that it was last saved under.
  std::map<std::string, std::string> stamps_;  ///< Of the files that it wrote.
};

}  // namespace ostend::page
