# What comparisons take from the build: the report's page, a model, and the identity of the build.

find_file(OSTEND_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js
  DOC "chart.min.js of Chart.js 3, which is embedded in reports")
if(NOT OSTEND_CHART_JS)
  message(FATAL_ERROR "ostend needs Chart.js 3 for its reports. On Debian:\n"
    "  sudo apt-get install libjs-chart.js\n"
    "Elsewhere, set OSTEND_CHART_JS to the path of chart.min.js.")
endif()

file(GLOB_RECURSE embedded_inputs CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/src/* ${PROJECT_SOURCE_DIR}/include/*)
set(embedded_source ${PROJECT_BINARY_DIR}/embedded.cpp)
add_custom_command(OUTPUT ${embedded_source}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${embedded_source}
    -DCHART_JS=${OSTEND_CHART_JS}
    "-DTOOLS=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} $<CONFIG>"
    -P ${PROJECT_SOURCE_DIR}/src/compare/embed.cmake
  DEPENDS ${embedded_inputs} ${OSTEND_CHART_JS} ${PROJECT_SOURCE_DIR}/examples/sketches/parity.py
  COMMENT "Embedding the report's page"
  VERBATIM)
target_sources(ostend_library PRIVATE ${embedded_source})
