find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c reference/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC fragma_core PkgConfig::cmocka)

# Each C file of unit/ (no GL) and engine/ (a real context) is one test program.
foreach(folder unit engine)
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(program IN LISTS programs)
    get_filename_component(name ${program} NAME_WE)
    add_executable(${folder}_${name} ${program})
    target_link_libraries(${folder}_${name} PRIVATE test_support $<TARGET_NAME_IF_EXISTS:fragma_io>)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_${name})
    set_tests_properties(${folder}/${name} PROPERTIES LABELS ${folder})
  endforeach()
endforeach()
