# What glad is asked for. As a script with OUTPUT set, this generates the loader for an archive.
set(extension_list ${CMAKE_CURRENT_LIST_DIR}/gl-extensions.txt)
file(STRINGS ${extension_list} extensions)
list(JOIN extensions "," extensions)
set(glad_arguments --quiet --reproducible --merge --api gl:compatibility=4.5,gles2=3.2
  --extensions ${extensions} c --mx)

if(CMAKE_SCRIPT_MODE_FILE)
  execute_process(COMMAND glad --out-path ${OUTPUT} ${glad_arguments} COMMAND_ERROR_IS_FATAL ANY)
  file(WRITE ${OUTPUT}/arguments.txt "${glad_arguments}")
endif()
