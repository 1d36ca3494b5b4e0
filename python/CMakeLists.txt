find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "ostend's Python module needs Python's headers. On Debian:\n"
    "  sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
set(nanobind_folder ${nanobind_ROOT}/.. PARENT_SCOPE)

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE ostend_internals)
target_compile_options(nanobind-static PRIVATE -w)

if(SKBUILD)
  install(TARGETS _core DESTINATION ostend)
  install(TARGETS ostend DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # The package as the tests import it: the module, beside links to the sources.
  set(package ${CMAKE_CURRENT_BINARY_DIR}/ostend)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/ostend ostend/*.py*)
  foreach(file ${files})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/ostend/${file} ${package}/${file} SYMBOLIC)
  endforeach()
endif()
