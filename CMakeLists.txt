cmake_minimum_required(VERSION 3.21)

file(STRINGS include/fragma/base.h version REGEX "^#define FRAGMA_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version "." version)
project(fragma VERSION ${version} LANGUAGES C
  DESCRIPTION "Computation as GLSL fragment passes, of any size, on any GL driver")

include(CMakeDependentOption)
include(GNUInstallDirs)
option(FRAGMA_BUILD_IO "Build libfragma-io, which needs the codecs" ON)
cmake_dependent_option(FRAGMA_BUILD_PROGRAM "Build the fragma program"
  ${PROJECT_IS_TOP_LEVEL} FRAGMA_BUILD_IO OFF)
cmake_dependent_option(FRAGMA_USE_GLFW "Give the program `view` and `--backend glfw`"
  ON FRAGMA_BUILD_PROGRAM OFF)
cmake_dependent_option(FRAGMA_BUILD_TESTS "Build the tests and examples"
  ON "FRAGMA_BUILD_PROGRAM;FRAGMA_USE_GLFW OR CMAKE_CROSSCOMPILING" OFF)
cmake_dependent_option(FRAGMA_BUILD_PYTHON "Build the Python module, as the tests do anyway"
  OFF FRAGMA_BUILD_IO OFF)
option(FRAGMA_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(FRAGMA_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Kind of build" FORCE)
  endif()
endif()
include(tools/cmake/generate.cmake)
include(tools/cmake/library.cmake)
include(tools/cmake/fragma-tests.cmake)

# How the project's own sources are compiled.
add_library(fragma_settings INTERFACE)
target_include_directories(fragma_settings INTERFACE include src)
target_include_directories(fragma_settings SYSTEM INTERFACE ${generated}/include)
target_compile_definitions(fragma_settings INTERFACE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
if(MSVC)
  target_compile_options(fragma_settings INTERFACE /utf-8 /Zc:preprocessor /experimental:c11atomics)
  target_compile_definitions(fragma_settings INTERFACE _CRT_SECURE_NO_WARNINGS)
else()
  # MSVC has no arrays of variable length, and no arithmetic on void pointers.
  target_compile_options(fragma_settings INTERFACE -Wall -Wextra -Wconversion -Wshadow -Wvla
    -Wpointer-arith $<$<BOOL:${FRAGMA_WERROR}>:-Werror>
    $<$<C_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  # Zero is every field's default.
  target_compile_options(fragma_settings INTERFACE -Wno-missing-field-initializers)
endif()
if(MINGW)
  # Its isnan() and isinf() convert a double to float, in a branch that is never taken.
  target_compile_options(fragma_settings INTERFACE -Wno-float-conversion)
endif()

if(WIN32)
  set(system windows)
  set(system_libraries advapi32 gdi32 user32)
else()
  find_package(Threads REQUIRED)
  set(system posix)
  set(system_libraries m ${CMAKE_DL_LIBS} ${CMAKE_THREAD_LIBS_INIT})
endif()
# The operating-system layer. Each library, and the program, has a hidden copy of it.
file(GLOB os_sources CONFIGURE_DEPENDS src/os/${system}/*.c)
list(FILTER os_sources EXCLUDE REGEX "/process[.]c$")
set(os_process_source ${PROJECT_SOURCE_DIR}/src/os/${system}/process.c)

# fragma_core keeps its internal symbols, for the tests. The released libraries reuse its objects.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/base/*.c src/plan/*.c src/glsl/*.c
  src/platform/*.c src/gl/*.c src/engine/*.c src/ops/*.c src/dialects/*.c src/graph/*.c
  src/fuse/*.c src/language/*.c src/effects/*.c src/check/*.c)
if(NOT WIN32)
  list(FILTER sources EXCLUDE REGEX "/src/platform/windows/[^/]*$")
endif()
add_library(fragma_core STATIC ${sources} ${os_sources}
  ${generated}/src/gl.c ${generated}/shaders.c)
target_link_libraries(fragma_core PUBLIC fragma_settings ${system_libraries})

file(GLOB core_headers CONFIGURE_DEPENDS include/fragma/*.h)
set(io_headers ${core_headers})
list(FILTER io_headers INCLUDE REGEX "/(io|video)\\.h$")
list(REMOVE_ITEM core_headers ${io_headers})
fragma_add_library(fragma ALIAS fragma FROM fragma_core OBJECTS $<TARGET_OBJECTS:fragma_core>
  HEADERS ${core_headers} LIBRARIES ${system_libraries} DESCRIPTION "${PROJECT_DESCRIPTION}")

if(FRAGMA_BUILD_IO)
  add_subdirectory(src/io)
endif()
if(FRAGMA_BUILD_PROGRAM)
  add_subdirectory(src/cli)
endif()
if(FRAGMA_BUILD_PYTHON OR (FRAGMA_BUILD_TESTS AND NOT WIN32))
  add_subdirectory(python)
endif()
if(FRAGMA_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(examples)
  endif()
endif()
if(FRAGMA_INSTALL)
  include(tools/cmake/package.cmake)
endif()
