#include "fill/answers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "fill/repeats.hpp"
#include "ostend/error.hpp"

namespace ostend::filling {

void Answers::add(Answer answer) {
  std::string buffer;
  const std::string key(joined(answer.inputs, buffer));
  if (!is_utf8(answer.output) || !std::ranges::all_of(answer.inputs, is_utf8)) {
    throw Error(answer.origin + ": this is not UTF-8 text");
  }
  const auto [entry, fresh] = by_inputs_.try_emplace(key, all_.size());
  if (fresh) {
    all_.push_back(std::move(answer));
  } else if (all_[entry->second].output != answer.output) {
    set_aside_.push_back(std::move(answer));
  }
}

void Answers::require_agreement() const {
  if (set_aside_.empty()) return;
  const Answer& answer = set_aside_[0];
  std::string buffer;
  const Answer& earlier = all_[by_inputs_.at(joined(answer.inputs, buffer))];
  throw Error(fmt::format("{} answers {}, but {} answers {} for the same inputs", answer.origin,
                          quote(answer.output), earlier.origin, quote(earlier.output)));
}

void Answers::correct(Answer answer) {
  std::string buffer;
  const auto known = by_inputs_.find(joined(answer.inputs, buffer));
  if (known == by_inputs_.end()) return add(std::move(answer));
  all_[known->second] = std::move(answer);
}

const Answer* Answers::find(table::Cells inputs, std::string& key) const {
  if (all_.empty()) return nullptr;
  const auto entry = by_inputs_.find(joined(inputs, key));
  return entry == by_inputs_.end() ? nullptr : &all_[entry->second];
}

}  // namespace ostend::filling
