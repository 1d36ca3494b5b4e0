add_executable(library library.cpp)
target_link_libraries(library PRIVATE ostend::ostend)

add_executable(observe observe.cpp)
target_link_libraries(observe PRIVATE ostend_internals)
