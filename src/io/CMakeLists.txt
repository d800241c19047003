set(modules libdeflate libexif libjpeg libpng OpenEXR lcms2) # Known to pkg-config.
set(libraries -lcsv)                                   # Those without a .pc file.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(fragma_codecs QUIET ${modules})
endif()
if(NOT fragma_codecs_FOUND)
  list(JOIN modules ", " names)
  set(problem "libfragma-io needs pkg-config and ${names}")
  if(PROJECT_IS_TOP_LEVEL OR FRAGMA_BUILD_PROGRAM)
    message(FATAL_ERROR "${problem}. Install them, or set FRAGMA_BUILD_IO=OFF for the core alone.")
  endif()
  message(STATUS "${problem}, so there is no fragma::io")
  return()
endif()
# OpenEXR's C library has no .pc file of its own, and the C++ ones would slow every start.
list(FILTER fragma_codecs_LDFLAGS EXCLUDE REGEX "^-l(OpenEXR(Util)?|Iex|IlmThread|Imath)(-|$)")
list(APPEND libraries ${fragma_codecs_LDFLAGS} ${system_libraries})

# Like fragma_core, this is the form that the tests link.
add_library(fragma_io STATIC ${sources})
target_include_directories(fragma_io SYSTEM PUBLIC ${fragma_codecs_INCLUDE_DIRS})
# At -O2, GCC leaves loops of unknown length, such as PNG's filter, without vector code.
target_compile_options(fragma_io PRIVATE $<$<C_COMPILER_ID:GNU>:-ftree-vectorize>)
target_compile_definitions(fragma_io PRIVATE HAVE_LCMS)
target_link_libraries(fragma_io PUBLIC fragma_core ${libraries})

# libfragma hides src/base, so this library has a copy: all but status.c, since both libraries
# must report through one fragma_last_error().
set(base "$<FILTER:$<TARGET_OBJECTS:fragma_core>,INCLUDE,/src/base/[^/]*$>")
fragma_add_library(fragma-io ALIAS io FROM fragma_io USES fragma
  OBJECTS $<TARGET_OBJECTS:fragma_io> "$<FILTER:${base},EXCLUDE,/status[.]c[^/]*$>"
  HEADERS ${io_headers} LIBRARIES ${libraries} DESCRIPTION "Image, array and video files for fragma")
