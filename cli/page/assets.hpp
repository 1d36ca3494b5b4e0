#pragma once

#include <span>
#include <string_view>

namespace ostend::page {

struct Asset {
  std::string_view name;
  std::string_view text;
};

/// The files of the folder `assets`. cmake/page.cmake writes the definition.
std::span<const Asset> assets();

}  // namespace ostend::page
