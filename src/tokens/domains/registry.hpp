#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "ostend/task.hpp"
#include "tokens/facts.hpp"

namespace ostend::tokens {

/// A domain that the command knows. Its facts are told by the shape of their states.
struct DomainInfo {
  std::shared_ptr<const Vocabulary> (*vocabulary)();
  std::string_view shape;
  std::size_t numbers;
  bool has_list;
  std::unique_ptr<Task> (*read)(const Facts& facts, Guard& guard);
};

std::span<const DomainInfo> domains();

DomainInfo robot_domain();
DomainInfo pixel_domain();
DomainInfo string_domain();

}  // namespace ostend::tokens
