set(modules libcjson) # Known to pkg-config.

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(FRAGMA_USE_GLFW)
  list(APPEND modules glfw3)
else()
  list(FILTER sources EXCLUDE REGEX "/(view/[^/]*|view[.]c|glfw[.]c)$")
endif()
find_package(PkgConfig REQUIRED)
pkg_check_modules(fragma_program REQUIRED IMPORTED_TARGET ${modules})

fragma_embed_shaders(${PROJECT_SOURCE_DIR}/shaders/cli ${generated}/include/cli_shaders.h)

# The released libraries hide their internals, so the program can use only the public API.
add_executable(fragma_program ${sources} ${os_sources} ${os_process_source}
  ${generated}/include/cli_shaders.h)
add_executable(fragma::program ALIAS fragma_program)
set_target_properties(fragma_program PROPERTIES EXPORT_NAME program
  OUTPUT_NAME fragma RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(fragma_program PRIVATE FRAGMA_USE_GLFW=$<BOOL:${FRAGMA_USE_GLFW}>)
target_link_libraries(fragma_program PRIVATE
  fragma_settings PkgConfig::fragma_program ${system_libraries})
if(WIN32)
  target_link_libraries(fragma_program PRIVATE fragma::io shell32)
  # As much stack as on Linux.
  target_link_options(fragma_program PRIVATE
    "$<IF:$<BOOL:${MSVC}>,/STACK:8388608,-static-libgcc;-Wl$<COMMA>--stack=8388608>")
else()
  target_link_libraries(fragma_program PRIVATE fragma::io_static)
endif()

if(FRAGMA_INSTALL)
  install(TARGETS fragma_program EXPORT fragma)
endif()

# The program writes its own manual and completion, so a cross build goes without them.
if(FRAGMA_INSTALL AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT fragma.1 fragma.bash
    COMMAND fragma_program --generate man > fragma.1
    COMMAND fragma_program --generate bash > fragma.bash
    DEPENDS fragma_program VERBATIM)
  add_custom_target(fragma_manual ALL DEPENDS fragma.1 fragma.bash)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fragma.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fragma.bash RENAME fragma
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endif()
