cmake_minimum_required(VERSION 3.22)
project(ostend VERSION 0.1.0 DESCRIPTION "Finds programs from examples" LANGUAGES CXX)

option(OSTEND_DEVELOP "Build the tests, examples and benchmarks, with warnings" OFF)
option(OSTEND_PYTHON "Build the Python module" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

set(ostend_builds_command ${PROJECT_IS_TOP_LEVEL})
include(cmake/dependencies.cmake)

# Every x86-64 processor since 2008 counts bits in one instruction.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_compile_options(-mpopcnt)
endif()

if(OSTEND_DEVELOP)
  # GCC 12 reports overlaps and overruns that are not there, inside std::string and std::vector.
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>"
    "$<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>")
  # GCC 14 takes the members that a std::variant does not hold for uninitialised.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
    add_compile_options(-Wno-maybe-uninitialized)
  endif()
  # Only CI sets this, so that a newer compiler's warnings never stop a user's build.
  if(DEFINED ENV{OSTEND_WERROR})
    add_compile_options(-Werror)
  endif()
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(ostend_library STATIC ${library_sources})
add_library(ostend::ostend ALIAS ostend_library)
set_target_properties(ostend_library PROPERTIES OUTPUT_NAME ostend EXPORT_NAME ostend)
target_compile_features(ostend_library PUBLIC cxx_std_20)
target_include_directories(ostend_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>
  PRIVATE src)
target_link_libraries(ostend_library PRIVATE ${ostend_dependencies})
set_property(SOURCE src/api/version.cpp PROPERTY COMPILE_DEFINITIONS
  OSTEND_VERSION="${PROJECT_VERSION}")

include(cmake/compare.cmake)
include(cmake/entities.cmake)

# Reading these is a quarter of the compiler's work, and half of it without optimisation. But then
# ccache and clang-tidy cannot use the build.
if(OSTEND_PRECOMPILE)
  target_precompile_headers(ostend_library PRIVATE <absl/container/flat_hash_map.h>
    <absl/container/flat_hash_set.h> <fmt/format.h> <algorithm> <chrono> <functional> <map>
    <memory> <optional> <set> <span> <variant>)
endif()

# For the project's own programs, which may also use the headers under src/.
add_library(ostend_internals INTERFACE)
target_include_directories(ostend_internals INTERFACE src)
target_link_libraries(ostend_internals INTERFACE ostend_library ${ostend_dependencies})

if(PROJECT_IS_TOP_LEVEL)
  file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.cpp)
  add_executable(ostend ${command_sources})
  target_link_libraries(ostend PRIVATE ostend_internals CLI11::CLI11 ostend::event)
  include(cmake/page.cmake)
endif()

if(OSTEND_PYTHON)
  add_subdirectory(python)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/notices.cmake)
  if(NOT SKBUILD)
    include(cmake/install.cmake)
  endif()
endif()

if(OSTEND_DEVELOP)
  enable_testing()
  add_subdirectory(bench)
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
