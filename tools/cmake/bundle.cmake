# Run as a wheel is installed: copies the codecs' libraries beside the Python module. The copies get
# names of their own, or else the GL driver and other packages would be given them in place of the
# system's.
cmake_policy(VERSION 3.21)
find_program(patchelf patchelf REQUIRED)
set(package $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/fragma)
set(module ${package}/_native.abi3.so)
# What every Linux system has, and its GL driver must share.
set(system "^(ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+]|z)[.]so)")
file(GET_RUNTIME_DEPENDENCIES MODULES ${module} RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES ${system})

file(MAKE_DIRECTORY ${package}/lib)
set(renames "")
set(copies "")
foreach(library IN LISTS libraries)
  get_filename_component(name ${library} NAME)
  string(REGEX REPLACE "^lib" "libfragma-" own ${name})
  file(REAL_PATH ${library} file)
  file(COPY_FILE ${file} ${package}/lib/${own})
  file(CHMOD ${package}/lib/${own} PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
  execute_process(COMMAND ${patchelf} --set-soname ${own} ${package}/lib/${own}
    COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND renames --replace-needed ${name} ${own})
  list(APPEND copies ${package}/lib/${own})
endforeach()

foreach(file IN LISTS module copies)
  execute_process(COMMAND ${patchelf} ${renames} ${file} COMMAND_ERROR_IS_FATAL ANY)
  execute_process(COMMAND ${patchelf} --set-rpath $ORIGIN:$ORIGIN/lib ${file}
    COMMAND_ERROR_IS_FATAL ANY)
endforeach()
