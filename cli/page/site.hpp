#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "workspace.hpp"

namespace ostend::page {

/// What each request of the page does: which table is open, and what goes to its workspace.
class Site {
 public:
  /// The setup's path is empty if no table was named. `wake` tells the server of any change.
  Site(Setup setup, std::function<void()> wake);

  std::optional<Response> handle(const Request& request);

 private:
  std::optional<Json> call(const Request& request);
  Json state(bool with_draft) const;
  void open(Setup setup, const std::string& dropped_name);
  void receive(const Request& request);
  void open_dropped(const std::string& name);
  void changed();

  Setup setup_;
  std::function<void()> wake_;
  std::atomic<std::size_t> version_ = 1;
  std::size_t tables_ = 0;  ///< Opened so far. Requests for an earlier one are refused.
  std::optional<OutputFile> upload_;
  std::size_t uploaded_ = 0;
  std::unique_ptr<Workspace> workspace_;
};

}  // namespace ostend::page
