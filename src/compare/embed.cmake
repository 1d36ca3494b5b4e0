# A script that writes the definitions of embedded.hpp to OUTPUT. See cmake/compare.cmake.

# The sources identify a build rather than the binary, so that the command and the Python package
# of one release can add to one result.
file(GLOB_RECURSE sources ${ROOT}/src/*.?pp ${ROOT}/src/*.inc ${ROOT}/include/*.hpp)
set(identity "${TOOLS}")
foreach(source ${sources})
  file(SHA1 ${source} digest)
  string(APPEND identity ${digest})
endforeach()
string(SHA1 identity "${identity}")
string(SUBSTRING ${identity} 0 12 identity)

set(folder ${ROOT}/src/compare/report/page)
file(READ ${CHART_JS} chart_library)
file(READ ${folder}/chart-licence.txt chart_licence)
file(READ ${folder}/report.css styles)
set(scripts "")
foreach(name elements charts sections runs)
  file(READ ${folder}/${name}.js script)
  string(APPEND scripts "${script}\n")
endforeach()
set(DATA "@DATA@")
file(READ ${folder}/report.html page)
string(CONFIGURE "${page}" page @ONLY)
file(READ ${ROOT}/examples/sketches/parity.py parity_model)

file(WRITE ${OUTPUT} "#include \"compare/embedded.hpp\"

namespace ostend::comparing::embedded {
using namespace std::string_view_literals;
const std::string_view build = \"${identity}\"sv;
const std::string_view page = R\"embedded(${page})embedded\"sv;
const std::string_view parity_model = R\"embedded(${parity_model})embedded\"sv;
}
")
