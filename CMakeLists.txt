cmake_minimum_required(VERSION 3.21)
project(fragma VERSION 0.1.0 LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
find_package(Threads REQUIRED)

set(generated ${PROJECT_BINARY_DIR}/generated)
file(STRINGS tools/cmake/gl-extensions.txt extensions)
list(JOIN extensions "," extensions)
add_custom_command(OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
  COMMAND /usr/bin/python3 -m glad --quiet --reproducible --merge --out-path ${generated}
          --api gl:compatibility=4.5,gles2=3.2 --extensions ${extensions} c --mx
  DEPENDS tools/cmake/gl-extensions.txt VERBATIM)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.glsl)
add_custom_command(OUTPUT ${generated}/shaders.c
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/shaders -DOUTPUT=${generated}/shaders.c
          -P ${PROJECT_SOURCE_DIR}/tools/cmake/embed.cmake
  DEPENDS ${shaders} tools/cmake/embed.cmake VERBATIM)

add_library(fragma_settings INTERFACE)
target_include_directories(fragma_settings INTERFACE include src)
target_include_directories(fragma_settings SYSTEM INTERFACE ${generated}/include)
target_compile_definitions(fragma_settings INTERFACE _POSIX_C_SOURCE=200809L _FILE_OFFSET_BITS=64)
target_compile_options(fragma_settings INTERFACE -Wall -Wextra -Wconversion -Wshadow)

file(GLOB_RECURSE core CONFIGURE_DEPENDS src/base/*.c src/plan/*.c src/glsl/*.c src/platform/*.c
  src/gl/*.c src/engine/*.c src/ops/*.c src/dialects/*.c)
add_library(fragma_core STATIC ${core} ${generated}/src/gl.c ${generated}/shaders.c)
set_source_files_properties(${generated}/src/gl.c PROPERTIES COMPILE_OPTIONS "-w;-O0")
target_link_libraries(fragma_core PUBLIC fragma_settings m ${CMAKE_DL_LIBS} Threads::Threads)

foreach(part src/io src/cli)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()

enable_testing()
add_subdirectory(tests)
