# The released libraries. Each exports exactly the functions that its public headers declare.
set(fragma_soname_version 0)

# Writes STEM.map (a version script), STEM.def (for Windows) and STEM.symbols (for objcopy).
function(fragma_write_exports stem)
  set(names "")
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "\n([a-z][a-z0-9_ ]*[ *]+)?fragma_[a-z0-9_]+\\(" found "${text}")
    list(TRANSFORM found REPLACE ".*(fragma_[a-z0-9_]+)\\($" "\\1")
    list(APPEND names ${found})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  list(SORT names)
  list(JOIN names "\n" lines)
  list(JOIN names ";\n    " entries)
  file(CONFIGURE OUTPUT ${stem}.symbols CONTENT "${lines}\n")
  file(CONFIGURE OUTPUT ${stem}.def CONTENT "EXPORTS\n${lines}\n")
  file(CONFIGURE OUTPUT ${stem}.map CONTENT
    "FRAGMA_${fragma_soname_version} {\n  global:\n    ${entries};\n  local:\n    *;\n};\n")
endfunction()

function(fragma_add_shared target exports objects)
  add_library(${target} SHARED ${objects})
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${fragma_soname_version})
  if(WIN32)
    target_sources(${target} PRIVATE ${exports}.def)
    target_link_options(${target} PRIVATE $<$<BOOL:${MINGW}>:-static-libgcc>)
  elseif(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports}.map LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports}.map)
  endif()
endfunction()

# Hidden visibility means nothing inside an archive, where a host's own glad or stb would collide
# with ours. So the objects are linked into one, and its other symbols made local. Apple and
# Windows lack the tools for that.
function(fragma_add_static target exports objects)
  if(APPLE OR WIN32)
    add_library(${target} STATIC ${objects})
    return()
  endif()
  set(merged ${CMAKE_CURRENT_BINARY_DIR}/${target}-$<CONFIG>${CMAKE_C_OUTPUT_EXTENSION})
  add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${merged} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbols=${exports}.symbols ${merged}
    DEPENDS ${objects} ${exports}.symbols COMMAND_EXPAND_LISTS VERBATIM)
  add_library(${target} STATIC ${merged})
endfunction()

# Adds libNAME as the targets NAME_shared and NAME_static, from the OBJECTS of the target FROM.
# USES names another such library. LIBRARIES are linker arguments.
function(fragma_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "ALIAS;FROM;USES;DESCRIPTION"
    "OBJECTS;HEADERS;LIBRARIES")
  set(exports ${PROJECT_BINARY_DIR}/generated/${name})
  fragma_write_exports(${exports} ${the_HEADERS})
  fragma_add_shared(${name}_shared ${exports} "${the_OBJECTS}")
  fragma_add_static(${name}_static ${exports} "${the_OBJECTS}")

  # objcopy cannot change the symbols of objects that hold link-time optimisation's bytecode.
  set_target_properties(${the_FROM} PROPERTIES
    INTERPROCEDURAL_OPTIMIZATION OFF C_VISIBILITY_PRESET default EXCLUDE_FROM_ALL ON)
  target_compile_options(${the_FROM} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-fno-lto>)

  foreach(kind shared static)
    set(target ${name}_${kind})
    add_dependencies(${target} ${the_FROM})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C
      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE ${the_LIBRARIES})
    if(the_USES)
      target_link_libraries(${target} PUBLIC ${the_USES}_${kind})
    endif()
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT FRAGMA_INSTALL)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()

  if(MSVC) # The import library has the plain name.
    set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name}-static)
  endif()

  # Inside another project fragma::ALIAS follows BUILD_SHARED_LIBS. Once installed it is shared, and
  # so it is on Windows, where only a DLL hides its insides.
  set_target_properties(${name}_shared PROPERTIES EXPORT_NAME ${the_ALIAS})
  set_target_properties(${name}_static PROPERTIES EXPORT_NAME ${the_ALIAS}_static)
  add_library(fragma::${the_ALIAS}_static ALIAS ${name}_static)
  if(BUILD_SHARED_LIBS OR WIN32)
    add_library(fragma::${the_ALIAS} ALIAS ${name}_shared)
  else()
    add_library(fragma::${the_ALIAS} ALIAS ${name}_static)
  endif()
  if(FRAGMA_INSTALL)
    fragma_install_library()
  endif()
endfunction()

# Reads the arguments of fragma_add_library().
function(fragma_install_library)
  if(the_USES AND NOT WIN32 AND NOT CMAKE_INSTALL_RPATH)
    # A host's own run path does not reach the libraries that its libraries need.
    set_target_properties(${name}_shared PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()
  install(TARGETS ${name}_shared ${name}_static EXPORT fragma
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES ${the_HEADERS} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fragma)

  # Paths start from the file's own folder, so `cmake --install --prefix` and moving both work.
  file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  list(TRANSFORM the_LIBRARIES REPLACE "^([^-/].*)" "-l\\1")
  list(JOIN the_LIBRARIES " " libraries)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in
    ${PROJECT_BINARY_DIR}/${name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
