#pragma once

#include <optional>
#include <string>
#include <vector>

#include "draft.hpp"
#include "ostend/session.hpp"
#include "row_store.hpp"

namespace ostend::page {

/// A table as the command line gave it.
struct Setup {
  TableInput input;
  std::vector<std::string> lookups;
  References references;
  Options options;
};

/// A fill session that follows a draft, and does no more than each change calls for.
class DraftSession {
 public:
  DraftSession(const Setup& setup, const RowStore& rows) : setup_(setup), rows_(rows) {}

  /// Whether `follow` would have to begin anew, with a pass over the table.
  static bool same_plan(const Draft& a, const Draft& b);

  /// The draft has a column. The session's `reports` are then in the order of its columns.
  FillSession& follow(const Draft& draft);

  /// Typed cells that were left out, as their rows have changed since.
  std::size_t outdated() const { return outdated_; }

  /// What the session reads, if not all other columns.
  std::vector<std::string> from() const;

  /// Whether it runs rules, as some were edited.
  bool runs() const { return running_.has_value(); }

 private:
  FillPlan plan() const;
  void give_answers(FillSession& session);

  const Setup& setup_;
  const RowStore& rows_;
  Draft draft_;
  bool up_to_date_ = false;
  std::optional<FillSession> learning_;
  std::optional<FillSession> running_;
  std::size_t outdated_ = 0;
};

}  // namespace ostend::page
