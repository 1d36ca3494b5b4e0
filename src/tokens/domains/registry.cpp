#include "tokens/domains/registry.hpp"

#include <fmt/core.h>

#include <array>

#include "core/messages.hpp"

namespace ostend {

std::span<const tokens::DomainInfo> tokens::domains() {
  static const std::array registry{robot_domain(), pixel_domain(), string_domain()};
  return registry;
}

std::shared_ptr<const Vocabulary> vocabulary_of(std::string_view domain) {
  std::vector<std::string_view> names;
  for (const tokens::DomainInfo& info : tokens::domains()) {
    if (info.vocabulary()->domain == domain) return info.vocabulary();
    names.emplace_back(info.vocabulary()->domain);
  }
  throw Error(
      fmt::format("unknown token domain {}; choose {}", quote(domain), alternatives(names)));
}

}  // namespace ostend
