#pragma once

#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <string>
#include <vector>

#include "core/messages.hpp"
#include "ostend/error.hpp"
#include "sketch/language/syntax.hpp"
#include "sketch/limits.hpp"

namespace ostend::sketch {

/// What all parts of elaboration share: the source, the messages about it, and the limits.
class Site {
 public:
  Site(const Syntax& syntax, Guard& guard) : syntax_(syntax), guard_(&guard) {}

  Guard& guard() const { return *guard_; }

  /// Starts another phase, with all its steps ahead of it.
  void restart(Guard& guard) {
    guard_ = &guard;
    steps_ = 0;
  }

  const std::vector<std::string_view>& names() const { return syntax_.names; }
  std::string_view name(Symbol symbol) const { return syntax_.names[symbol]; }
  const std::string& text(const Expression& text) const { return syntax_.texts[text.name]; }

  template <class... Arguments>
  [[noreturn]] void fail(Offset at, fmt::format_string<Arguments...> cause,
                         Arguments&&... arguments) const {
    fail_at(syntax_.file, at, fmt::format(cause, std::forward<Arguments>(arguments)...));
  }

  [[noreturn]] void fail(Remedy remedy, Offset at, std::string_view cause) const {
    throw Error({}, point_at(syntax_.file, at, cause), remedy);
  }

  /// Once for each place, however often it is unrolled. `cause` makes the text.
  template <class Cause>
  void warn(Offset at, Cause cause) {
    if (warnings_.size() == most_warnings || !warned_.insert(at).second) return;
    warnings_.push_back(point_at(syntax_.file, at, "warning: " + std::string(cause())));
  }

  std::vector<std::string> take_warnings() { return std::move(warnings_); }

  void step(Offset at, std::size_t count = 1) {
    steps_ += count;
    guard_->tick(count);
    if (steps_ <= limit::steps) return;
    fail(at, "{}", past_limit("unrolling the model", limit::steps, "step"));
  }

  /// One more level of recursion, for as long as it lives.
  class Level {
   public:
    Level(Site& site, Offset at) : site_(site) {
      if (++site.depth_ <= limit::recursion) return;
      site.fail(at, "{} of calls, blocks and operators",
                past_limit("recursion", limit::recursion, "level"));
    }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --site_.depth_; }

   private:
    Site& site_;
  };

 private:
  static constexpr std::size_t most_warnings = 20;

  const Syntax& syntax_;
  Guard* guard_;
  std::size_t steps_ = 0;
  std::size_t depth_ = 0;
  absl::flat_hash_set<Offset> warned_;
  std::vector<std::string> warnings_;
};

}  // namespace ostend::sketch
