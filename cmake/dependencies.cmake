# Finds the libraries that ostend links, and lists them in `ostend_dependencies`.
# It is installed with the package, since whoever links the static library links these too.

macro(ostend_require found package)
  list(APPEND ostend_packages ${package})
  if(NOT ${found})
    list(APPEND ostend_missing ${package})
  endif()
endmacro()

# For libraries that ship no CMake package.
macro(ostend_import target header library package)
  find_path(${target}_INCLUDE_DIR ${header})
  find_library(${target}_LIBRARY ${library})
  ostend_require(${target}_LIBRARY ${package})
  if(NOT TARGET ostend::${target})
    add_library(ostend::${target} UNKNOWN IMPORTED)
    set_target_properties(ostend::${target} PROPERTIES
      IMPORTED_LOCATION "${${target}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${${target}_INCLUDE_DIR}")
  endif()
endmacro()

set(ostend_packages "")
set(ostend_missing "")
find_package(Threads REQUIRED)
find_package(absl QUIET)
ostend_require(absl_FOUND libabsl-dev)
find_package(fmt QUIET)
ostend_require(fmt_FOUND libfmt-dev)
find_package(ICU QUIET COMPONENTS uc i18n data)
ostend_require(ICU_FOUND libicu-dev)
find_package(nlohmann_json QUIET)
ostend_require(nlohmann_json_FOUND nlohmann-json3-dev)
ostend_import(cadical cadical.hpp cadical libcadical-dev)
ostend_import(isal isa-l/igzip_lib.h isal libisal-dev)
ostend_import(re2 re2/re2.h re2 libre2-dev)
ostend_import(md md5.h md libmd-dev)

if(ostend_builds_command)
  find_package(CLI11 QUIET)
  ostend_require(CLI11_FOUND libcli11-dev)
  # Static, so that no other command takes longer to start.
  ostend_import(event event2/http.h libevent.a libevent-dev)
endif()

if(ostend_missing)
  list(JOIN ostend_missing " " ostend_missing)
  message(FATAL_ERROR "ostend needs libraries that are not installed. On Debian:\n"
    "  sudo apt-get install ${ostend_missing}")
endif()

set(ostend_dependencies
  absl::flat_hash_map absl::flat_hash_set absl::inlined_vector absl::strings absl::int128
  fmt::fmt ICU::i18n ICU::uc ICU::data nlohmann_json::nlohmann_json
  ostend::cadical ostend::isal ostend::re2 ostend::md Threads::Threads)
