# A project of someone else's that uses ostend: installed, or with -DOSTEND_SOURCE=URL, fetched.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(OSTEND_SOURCE)
  include(FetchContent)
  FetchContent_Declare(ostend GIT_REPOSITORY ${OSTEND_SOURCE} GIT_TAG ${OSTEND_COMMIT})
  FetchContent_MakeAvailable(ostend)
else()
  find_package(ostend 0.1 REQUIRED)
endif()

add_executable(consumer ../../../examples/rule.cpp)
target_link_libraries(consumer PRIVATE ostend::ostend)
