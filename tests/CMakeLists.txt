find_package(PkgConfig REQUIRED)
pkg_check_modules(test_libraries REQUIRED IMPORTED_TARGET cmocka glfw3)
# Debian's packages of NumPy and the like serve its own Python, which need not be first in PATH.
find_program(FRAGMA_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.c reference/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC
  $<TARGET_NAME_IF_EXISTS:fragma_io> fragma_core PkgConfig::test_libraries)

# Each C file of unit/ (no GL) and engine/ (a real context) is one test program.
foreach(folder unit engine)
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(program IN LISTS programs)
    get_filename_component(name ${program} NAME_WE)
    add_executable(${folder}_${name} ${program})
    target_link_libraries(${folder}_${name} PRIVATE test_support)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_${name})
    set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder})
  endforeach()
endforeach()

# Each test_*.py of cli/ and packaging/ is one run of pytest.
foreach(folder cli packaging)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(script IN LISTS scripts)
    string(REGEX REPLACE ".*/test_(.*)[.]py$" "${folder}/\\1" name ${script})
    add_test(NAME ${name} COMMAND ${FRAGMA_PYTHON} -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} ENVIRONMENT
      "FRAGMA=${PROJECT_BINARY_DIR}/fragma;FRAGMA_BUILD=${PROJECT_BINARY_DIR}")
  endforeach()
endforeach()
