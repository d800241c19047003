file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(fragma_needed QUIET libexif libcjson)
endif()
if(NOT fragma_needed_FOUND)
  set(problem "libfragma-io needs pkg-config, libexif and cJSON")
  if(PROJECT_IS_TOP_LEVEL OR FRAGMA_BUILD_PROGRAM)
    message(FATAL_ERROR "${problem}. Install them, or set FRAGMA_BUILD_IO=OFF for the core alone.")
  endif()
  message(STATUS "${problem}, so there is no fragma::io")
  return()
endif()
set(libraries ${fragma_needed_LDFLAGS})
set(folders ${fragma_needed_INCLUDE_DIRS})
set(definitions "")

# Sets HAVE_<name> to 1 where the option is on and its libraries are there, and otherwise leaves out
# the sources that start with FILES. MODULES are known to pkg-config; HEADER and LINK are for
# libraries without a .pc file. A LOADED library is not linked, but opened when it is first needed.
function(fragma_codec name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "FILES;HEADER;LINK;LOADED" "MODULES")
  option(FRAGMA_WITH_${name} "Build with ${name}, where its library is found" ON)
  set(have 0)
  if(FRAGMA_WITH_${name} AND the_MODULES)
    pkg_check_modules(fragma_${name} QUIET ${the_MODULES})
  elseif(FRAGMA_WITH_${name})
    find_path(fragma_${name}_FOUND ${the_HEADER})
    set(fragma_${name}_INCLUDE_DIRS ${fragma_${name}_FOUND})
    set(fragma_${name}_LDFLAGS ${the_LINK})
  endif()
  if(FRAGMA_WITH_${name} AND fragma_${name}_FOUND)
    set(have 1)
    list(APPEND folders ${fragma_${name}_INCLUDE_DIRS})
    if(the_LOADED)
      find_library(fragma_${name}_FILE ${the_LOADED} HINTS ${fragma_${name}_LIBRARY_DIRS} REQUIRED)
      file(REAL_PATH ${fragma_${name}_FILE} file)
      string(REGEX REPLACE ".*/(lib[^/]*[.]so[.][0-9]+)[.0-9]*$" "\\1" soname ${file})
      list(APPEND definitions ${name}_SONAME="${soname}")
    else()
      list(APPEND libraries ${fragma_${name}_LDFLAGS})
    endif()
  else()
    message(STATUS "libfragma-io is built without ${name} (${the_MODULES}${the_HEADER})")
    list(FILTER sources EXCLUDE REGEX "/(${the_FILES})[a-z_]*[.]c$")
  endif()
  list(APPEND definitions HAVE_${name}=${have})
  foreach(result sources libraries folders definitions)
    set(${result} ${${result}} PARENT_SCOPE)
  endforeach()
endfunction()

fragma_codec(PNG FILES png MODULES libpng libdeflate)
fragma_codec(JPEG FILES jpeg MODULES libjpeg)
fragma_codec(TIFF FILES tiff MODULES libtiff-4>=4.5 libdeflate)
fragma_codec(WEBP FILES webp MODULES libwebp libwebpdemux libwebpmux)
# Its five AV1 codecs would add 3 ms to every start.
fragma_codec(AVIF FILES avif MODULES libavif>=0.11 LOADED avif)
fragma_codec(EXR FILES exr MODULES OpenEXR)
fragma_codec(STB FILES "stb|bmp|tga" HEADER stb/stb_image.h)
fragma_codec(CSV FILES csv_read HEADER csv.h LINK -lcsv)
fragma_codec(ASSIMP FILES obj MODULES assimp LOADED assimp)
fragma_codec(LCMS FILES profile MODULES lcms2)

# OpenEXR's C library has no .pc file of its own, and the C++ ones would slow every start.
list(FILTER libraries EXCLUDE REGEX "^-l(OpenEXR(Util)?|Iex|IlmThread|Imath)(-|$)")
list(APPEND libraries ${system_libraries})

# Like fragma_core, this is the form that the tests link.
add_library(fragma_io STATIC ${sources})
target_include_directories(fragma_io SYSTEM PUBLIC ${folders})
target_compile_definitions(fragma_io PRIVATE ${definitions})
# At -O2, GCC leaves loops of unknown length, such as PNG's filter, without vector code.
target_compile_options(fragma_io PRIVATE $<$<C_COMPILER_ID:GNU>:-ftree-vectorize>)
target_link_libraries(fragma_io PUBLIC fragma_core ${libraries})

# libfragma hides src/base and src/os, so this library has a copy: all but status.c, since both
# libraries must report through one fragma_last_error().
set(base "$<FILTER:$<TARGET_OBJECTS:fragma_core>,INCLUDE,/src/(base|os/[a-z]*)/[^/]*$>")
fragma_add_library(fragma-io ALIAS io FROM fragma_io USES fragma
  OBJECTS $<TARGET_OBJECTS:fragma_io> "$<FILTER:${base},EXCLUDE,/status[.]c[^/]*$>"
  HEADERS ${io_headers} LIBRARIES ${libraries} DESCRIPTION "Image, array and video files for fragma")
