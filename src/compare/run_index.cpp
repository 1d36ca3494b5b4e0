#include "compare/run_index.hpp"

#include <fmt/core.h>

#include "core/messages.hpp"

namespace ostend::comparing {
namespace {

constexpr std::string_view advice = "they cannot be one result, so keep them apart";

std::string identity(const std::string& task, const std::string& digest) {
  return task.substr(task.rfind('/') + 1) + digest;
}

/// Such as " (time: 1 there, 2 here)", for the first setting that tells two rows apart.
std::string difference(const Row& there, const Row& here) {
  const auto shown = [](std::string_view name, std::string_view first, std::string_view second) {
    const auto value = [](std::string_view text) { return text.empty() ? "unset" : quote(text); };
    return fmt::format(" ({}: {} against {})", printable(name), value(first), value(second));
  };
  if (there.study != here.study) return shown("study", there.study, here.study);
  if (there.experiment != here.experiment) return "";
  Settings first = there.variant.settings;
  Settings second = here.variant.settings;
  for (const auto& [name, value] : first) second.try_emplace(name);
  for (const auto& [name, value] : second) {
    // Kinds of problem differ in their default time.
    const bool telling = name != "time" || (there.domain == "sketch") == (here.domain == "sketch");
    if (first[name] != value && telling) return shown(name, first[name], value);
  }
  return "";
}

}  // namespace

void RunIndex::expect(const Row& row, std::string origin) {
  model_ = row;
  origin_ = std::move(origin);
}

void RunIndex::expect_task(const std::string& task, const std::string& digest) {
  digests_[task] = digest;
  expected_names_[identity(task, digest)] = task;
}

bool RunIndex::admit(const Row& row, const Place& place) {
  if (!model_) expect(row, place.text());
  check_likeness(row, place);
  if (!row.failed()) check_task(row, place);
  return keys_.insert(row.key()).second;
}

void RunIndex::check_likeness(const Row& row, const Place& place) const {
  if (row.build != model_->build) {
    throw Error(place, fmt::format("this run is of another build than {} ({} against {}); {}",
                                   origin_, quote(row.build), quote(model_->build), advice));
  }
  if (row.sweep != model_->sweep) {
    throw Error(place, fmt::format("this run has other settings than {}{}; {}", origin_,
                                   difference(row, *model_), advice));
  }
}

void RunIndex::check_task(const Row& row, const Place& place) {
  const auto [known, is_new] = digests_.try_emplace(row.task, row.digest);
  if (known->second != row.digest) {
    throw Error(place, fmt::format("this run is of another version of the task {} than {}; {}",
                                   quote(row.task), origin_, advice));
  }
  const auto twin = expected_names_.find(identity(row.task, row.digest));
  if (is_new && twin != expected_names_.end()) {
    throw Error(place, fmt::format("the task {} is recorded here as {}; give the same path, or its "
                                   "runs would count twice",
                                   quote(twin->second), quote(row.task)));
  }
}

bool RunIndex::outdated(const Row& row) const {
  const auto known = digests_.find(row.task);
  return known != digests_.end() && known->second != row.digest;
}

}  // namespace ostend::comparing
