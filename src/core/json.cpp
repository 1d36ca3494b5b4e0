#include "core/json.hpp"

#include <nlohmann/json.hpp>

#include "core/messages.hpp"

namespace ostend {

Json to_json(const Outcome& outcome) {
  return {{"status", name(outcome.status)}, {"stop", name(outcome.stop)},
          {"search", outcome.search},       {"seed", outcome.seed},
          {"seconds", outcome.seconds},     {"evaluations", outcome.evaluations}};
}

Json to_json(const Score& score) { return {{"correct", score.correct}, {"total", score.total}}; }

std::string compact(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string cause_of(const std::exception& json_error) {
  // "[json.exception.KIND] parse error at PLACE: CAUSE", or "[json.exception.KIND] CAUSE".
  const std::string_view message = json_error.what();
  const std::size_t start = message.find(message.find("parse error") == message.npos ? "] " : ": ");
  return printable(message.substr(start == message.npos ? 0 : start + 2, 200));
}

}  // namespace ostend
