# What is installed. No file holds the prefix, so the whole folder can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS cullis_shared cullis_static EXPORT cullis INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/doc/cullis")

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/cullis")
install(EXPORT cullis NAMESPACE cullis:: FILE cullis-targets.cmake DESTINATION "${package}")
write_basic_package_version_file(cullis-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/cullis-config.cmake "${PROJECT_BINARY_DIR}/cullis-config-version.cmake" DESTINATION "${package}")

# A linker that is given -lcullis takes the shared library, so the static one has a package of its own too.
file(RELATIVE_PATH to_includes "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system_libraries PREPEND -l OUTPUT_VARIABLE needed)
list(JOIN needed " " needed)
foreach(name cullis cullis-static)
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
