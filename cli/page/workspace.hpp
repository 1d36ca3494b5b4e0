#pragma once

#include <functional>
#include <string>

#include "http.hpp"
#include "learner.hpp"
#include "saving.hpp"

namespace ostend::page {

/// One sheet of one table, open in the page. Its calls take and give the page's JSON.
class Workspace {
 public:
  /// A table that was dropped into the page has a `name` of its own.
  Workspace(Setup setup, std::string name, const std::function<void()>& on_change);

  const Setup& setup() const { return setup_; }
  const std::string& dropped_name() const { return dropped_name_; }

  Json state(bool with_draft) const;
  Json rows(const Fields& asked) const;
  Json take_draft(const Fields& given);

  /// Takes up the draft that was kept from last time, or drops it.
  void resume(bool wanted);

  Json explain(const Fields& asked);
  Json group(const Fields& asked) const;
  Json suggest_names() const;
  Json save(const Fields& asked);

  /// After this the workspace is of a table that is gone, and only a new one can go on.
  void save_over_original(bool guess);

 private:
  void change(Draft draft, std::vector<std::size_t> rows_in_view);
  void require_unchanged() const;

  Setup setup_;
  std::string dropped_name_;
  std::string stamp_ = stamp_of(setup_.input.path);
  RowStore rows_;
  std::string draft_path_ = draft_path(setup_.input.path, rows_.header().sheet);
  Draft kept_ = load_draft(draft_path_);  ///< Until a person has said whether to go on with it.
  Draft draft_;
  std::size_t revision_ = 0;
  Saver saver_;
  Learner learner_;
};

}  // namespace ostend::page
