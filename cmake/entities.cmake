# Writes WHATWG's named character references, which Python's standard library keeps, as C++.

find_program(OSTEND_PYTHON3 NAMES python3 python HINTS ${Python_ROOT_DIR}/bin
  DOC "A Python 3, which supplies the table of HTML entities")
if(NOT OSTEND_PYTHON3)
  message(FATAL_ERROR "ostend needs Python 3 to build. On Debian:\n"
    "  sudo apt-get install python3")
endif()

execute_process(COMMAND ${OSTEND_PYTHON3} -c [[
from html.entities import html5
for name in sorted(name[:-1] for name in html5 if name.endswith(";")):
    text = "".join(f"\\x{byte:02x}" for byte in html5[name + ";"].encode())
    print(f'{{"{name}", "{text}"}},')
]] OUTPUT_VARIABLE entities COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/html_entities.inc CONTENT "${entities}" @ONLY)
set_property(SOURCE src/text/values/escapes.cpp PROPERTY INCLUDE_DIRECTORIES
  ${PROJECT_BINARY_DIR}/generated)
