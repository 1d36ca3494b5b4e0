# `cmake --install` and the Debian package.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ostend)
install(TARGETS ostend)
install(TARGETS ostend_library EXPORT ostend-targets)
install(DIRECTORY include/ostend TYPE INCLUDE)
install(EXPORT ostend-targets NAMESPACE ostend:: DESTINATION ${package_folder})
write_basic_package_version_file(ostend-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/ostend-config.cmake cmake/dependencies.cmake
  ${PROJECT_BINARY_DIR}/ostend-config-version.cmake DESTINATION ${package_folder})
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${notices} TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ostend authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Its files are read at run time, so no scan of the binary finds it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS iso-codes)
# The command runs without these. It proves answers with z3; programs that link the library need
# the rest.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "z3, libabsl-dev, libcadical-dev, libfmt-dev, libicu-dev, libisal-dev, libmd-dev, libre2-dev, nlohmann-json3-dev")
include(CPack)
