find_package(GTest REQUIRED)

# One program for each folder that holds C++ tests.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder ${folders})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE ostend_internals GTest::gmock GTest::gtest_main)
  target_compile_definitions(${folder}_test PRIVATE OSTEND_ROOT="${PROJECT_SOURCE_DIR}")
  # The library under test stays optimised; the tests themselves compile in a third of the time.
  target_compile_options(${folder}_test PRIVATE -O0)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

# The fuzz targets always compile; only the `fuzz` preset has libFuzzer to link them with.
add_library(fuzz_targets OBJECT fuzz/targets.cpp)
target_link_libraries(fuzz_targets PUBLIC ostend_internals)
target_include_directories(fuzz_targets PUBLIC ../cli)
target_compile_options(fuzz_targets PRIVATE -O0)
if(OSTEND_FUZZ)
  file(GLOB page_sources CONFIGURE_DEPENDS ../cli/page/*.cpp)
  list(FILTER page_sources EXCLUDE REGEX "/http.cpp$")
  add_executable(fuzz ${page_sources} ${page_source})
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
