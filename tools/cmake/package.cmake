# find_package(fragma), the documentation and the Debian package.
include(CMakePackageConfigHelpers)
set(folder ${CMAKE_INSTALL_LIBDIR}/cmake/fragma)
install(EXPORT fragma NAMESPACE fragma:: FILE fragma-targets.cmake DESTINATION ${folder})
# Every release runs the programs of the releases before it.
write_basic_package_version_file(fragma-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/fragma-config.cmake
  ${CMAKE_CURRENT_LIST_DIR}/fragma-tests.cmake
  ${PROJECT_BINARY_DIR}/fragma-config-version.cmake DESTINATION ${folder})

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
install(FILES README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fragma authors")
set(CPACK_PACKAGE_DESCRIPTION
  "A library and a command line that resize images and video, reduce arrays and run
shaders on a GPU or, through Mesa's llvmpipe, on a machine without one.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# dpkg-shlibdeps cannot see what is loaded at run time.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libavif15 | libavif16, libassimp5 | libassimp6")
include(CPack)
