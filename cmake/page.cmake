# Puts the files of the page that `ostend open` serves into the command.

file(GLOB page_assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cli/page/assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_assets})
set(page_entries "")
foreach(asset ${page_assets})
  get_filename_component(name ${asset} NAME)
  file(READ ${asset} text)
  string(APPEND page_entries "    {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()

set(page_source ${PROJECT_BINARY_DIR}/generated/page_assets.cpp)
file(CONFIGURE OUTPUT ${page_source} @ONLY CONTENT [[
#include "page/assets.hpp"

std::span<const ostend::page::Asset> ostend::page::assets() {
  static constexpr Asset all[] = {
@page_entries@  };
  return all;
}
]])
target_sources(ostend PRIVATE ${page_source})
target_include_directories(ostend PRIVATE cli)
