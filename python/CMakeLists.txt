# One build of the module serves every CPython from 3.11 on. Debian's headers come first, since the
# tests run on its Python; pip names its own interpreter.
if(SKBUILD)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  set(headers ${Python_INCLUDE_DIRS})
else()
  find_program(FRAGMA_PYTHON python3 HINTS /usr/bin REQUIRED)
  execute_process(COMMAND ${FRAGMA_PYTHON} -c "import sysconfig; print(sysconfig.get_path('include'))"
    OUTPUT_VARIABLE headers OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endif()

set(package ${CMAKE_CURRENT_BINARY_DIR}/fragma)
file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(fragma_python MODULE ${sources})
set_target_properties(fragma_python PROPERTIES PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY ${package} C_VISIBILITY_PRESET hidden)
target_include_directories(fragma_python SYSTEM PRIVATE ${headers})
target_compile_definitions(fragma_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(fragma_python PRIVATE fragma_settings fragma::io_static Threads::Threads)
target_link_options(fragma_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
set_source_files_properties(native/fingerprint.c PROPERTIES COMPILE_OPTIONS -O2)

if(SKBUILD)
  install(TARGETS fragma_python DESTINATION fragma)
  install(SCRIPT ${PROJECT_SOURCE_DIR}/tools/cmake/bundle.cmake)
  return()
endif()

# With PYTHONPATH set to this build folder, the package runs from its sources.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/fragma fragma/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/fragma/${module} ${package}/${module} SYMBOLIC)
endforeach()
