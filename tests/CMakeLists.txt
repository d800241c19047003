find_package(PkgConfig REQUIRED)
set(folders unit engine cli window packaging compat)
set(window_module glfw3)
set(posix_tests "backlog|faults|generated|glsl_preprocess|host|io_changes|io_sink|on_device|submit")
string(APPEND posix_tests "|watchdog")
if(CMAKE_CROSSCOMPILING) # Just the tests in C, which CTest runs in the emulator.
  set(folders unit engine)
  if(WIN32)
    list(APPEND folders windows)
  endif()
  set(window_module "")
endif()
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET cmocka ${window_module})
# Debian's packages of NumPy and the like serve its own Python, which need not be first in PATH.
find_program(FRAGMA_PYTHON python3 HINTS /usr/bin REQUIRED)
set(with_display ${CMAKE_CURRENT_SOURCE_DIR}/with-display)

file(GLOB support CONFIGURE_DEPENDS support/*.c reference/*.c)
if(NOT window_module)
  list(FILTER support EXCLUDE REGEX "/window[.]c$")
endif()
file(GLOB gl_sources CONFIGURE_DEPENDS ../src/gl/*.c)
add_custom_command(OUTPUT gl_calls.h
  COMMAND ${FRAGMA_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/support/list_gl_calls.py
          ${generated}/include/glad/gl.h ${PROJECT_SOURCE_DIR}/src/gl gl_calls.h
  DEPENDS fragma_core support/list_gl_calls.py ${gl_sources} VERBATIM)
add_library(test_support STATIC ${support} gl_calls.h)
target_include_directories(test_support PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(test_support PRIVATE HAVE_GLFW=$<BOOL:${window_module}>)
target_link_libraries(test_support PUBLIC fragma_io PkgConfig::test_libraries)

# In each of these folders, a C file is one CMocka program, and a test_*.py one run of pytest. The
# folder is the test's label.
#   unit       needs no GL
#   engine     runs on the driver that the environment selects
#   cli        runs the program
#   window     gets an X display of its own
#   packaging  installs, and builds other projects
#   windows    is built for Windows, and runs under Wine
#   compat     builds programs from the headers of earlier releases
#   python     imports the package of this build, in a venv that tools/make-venv sets up
if(TARGET fragma_python)
  list(APPEND folders python)
  add_test(NAME python/venv
    COMMAND ${PROJECT_SOURCE_DIR}/tools/make-venv ${PROJECT_BINARY_DIR}/venv ${FRAGMA_PYTHON})
  set_tests_properties(python/venv PROPERTIES LABELS python FIXTURES_SETUP venv TIMEOUT 600)
endif()
foreach(folder IN LISTS folders)
  set(launcher "")
  set(python ${FRAGMA_PYTHON})
  if(folder STREQUAL "python")
    set(launcher ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    set(python ${PROJECT_BINARY_DIR}/venv/bin/python)
  endif()
  if(folder STREQUAL window)
    set(launcher ${with_display})
  endif()
  file(GLOB files CONFIGURE_DEPENDS ${folder}/*.c ${folder}/test_*.py)
  if(WIN32) # These make POSIX calls of their own.
    list(FILTER files EXCLUDE REGEX "/(${posix_tests})[.]c$")
  endif()
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    if(file MATCHES "[.]c$")
      add_executable(${folder}_${name} ${file})
      target_link_libraries(${folder}_${name} PRIVATE test_support)
      set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${folder}_${name}>)
    elseif(CMAKE_CROSSCOMPILING)
      continue()
    else()
      string(REGEX REPLACE "^test_" "" name ${name})
      set(command ${python} -m pytest -q --tb=short -p no:cacheprovider ${file})
    endif()
    add_test(NAME ${folder}/${name} COMMAND ${launcher} ${command})
    set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder} TIMEOUT 600 ENVIRONMENT
      "FRAGMA=${PROJECT_BINARY_DIR}/fragma;FRAGMA_BUILD=${PROJECT_BINARY_DIR};OPENBLAS_NUM_THREADS=1")
    if(folder STREQUAL "python")
      set_tests_properties(${folder}/${name} PROPERTIES FIXTURES_REQUIRED venv)
    endif()
  endforeach()
endforeach()

target_sources(engine_frames PRIVATE ../examples/bloom/post.c)
target_include_directories(engine_frames PRIVATE ../examples)

if(WIN32)
  target_link_libraries(windows_wgl PRIVATE opengl32)
endif()
if(CMAKE_CROSSCOMPILING)
  return()
endif()

# The shader helpers, tested in GLSL by the program.
foreach(api gl gles)
  fragma_add_tests(shaders PREFIX ${api}/ OPTIONS --api ${api} LABELS engine TIMEOUT 600)
endforeach()

add_subdirectory(fuzz)
