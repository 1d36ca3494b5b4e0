# Gathers the licences of all that the binaries embed, link or are packed with, from the very
# packages that they are built with.

set(notices ${PROJECT_BINARY_DIR}/NOTICES)
file(WRITE ${notices} "ostend contains parts of the works below, each under its own terms.\n")

function(add_notice title text)
  file(APPEND ${notices} "\n\n==== ${title}\n\n${text}")
endfunction()

function(add_notice_file title path)
  if(EXISTS "${path}")
    file(READ "${path}" text)
    add_notice("${title}" "${text}")
  else()
    message(WARNING "The licence of ${title} was not found. Add it to ${notices} before you pass "
      "this build on.")
  endif()
endfunction()

foreach(package ${ostend_packages} libjs-chart.js)
  add_notice_file(${package} /usr/share/doc/${package}/copyright)
endforeach()
add_notice_file("Apache-2.0, for Abseil" /usr/share/common-licenses/Apache-2.0)
# The terms of ICU cover CLDR's month names too. Some releases have them at more length.
file(GLOB icu_licences /usr/share/icu/[0-9]*/LICENSE)
foreach(licence ${icu_licences})
  add_notice_file("ICU and its data, in full" ${licence})
endforeach()
add_notice_file("WHATWG's HTML entities" ${CMAKE_CURRENT_LIST_DIR}/entities-licence.txt)

if(SKBUILD)
  file(GLOB nanobind_licence ${nanobind_folder}/../nanobind-*.dist-info/licenses/LICENSE)
  add_notice_file(nanobind "${nanobind_licence}")
  file(READ ${nanobind_folder}/ext/robin_map/include/tsl/robin_map.h header)
  string(FIND "${header}" "#ifndef" end)
  string(SUBSTRING "${header}" 0 ${end} licence)
  add_notice("robin_map, a part of nanobind" "${licence}")
  install(FILES ${notices} DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endif()
