# The benchmark's modules in C. A project apart, so that no peer is ever linked into fragma.
cmake_minimum_required(VERSION 3.21)
project(fragma_benchmarks LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_package(PkgConfig REQUIRED)

# Builds NAME.so from NAME.c, if the pkg-config packages that follow are installed.
function(add_module name)
  pkg_check_modules(${name} QUIET IMPORTED_TARGET ${ARGN})
  if(${name}_FOUND)
    add_library(${name} MODULE ${name}.c)
    set_target_properties(${name} PROPERTIES PREFIX "")
    target_compile_options(${name} PRIVATE -Wall -Wextra -Wconversion -Wshadow)
    target_link_libraries(${name} PRIVATE PkgConfig::${name})
  endif()
endfunction()

add_module(bare egl opengl)
add_module(placebo "libplacebo < 5" egl)
add_module(vips vips)
add_module(zimg zimg)

# This one is a host of fragma, whose library lies in the folder above.
add_module(frame egl opengl)
if(TARGET frame)
  target_sources(frame PRIVATE ../../../examples/bloom/post.c)
  target_include_directories(frame PRIVATE ../../../examples ../../../include)
  target_link_libraries(frame PRIVATE ${CMAKE_BINARY_DIR}/../libfragma.so)
endif()
