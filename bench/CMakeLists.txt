add_executable(library library.cpp)
target_link_libraries(library PRIVATE ostend::ostend)
