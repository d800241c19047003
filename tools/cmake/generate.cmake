# The sources that are generated into the build folder: the GL loader and the embedded shaders.
set(generated ${PROJECT_BINARY_DIR}/generated)

include(${CMAKE_CURRENT_LIST_DIR}/glad.cmake)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${extension_list})

# A release archive carries the loader, which serves as long as the list of extensions is the same.
set(carried ${PROJECT_SOURCE_DIR}/glad)
set(carried_for "")
if(EXISTS ${carried}/arguments.txt)
  file(READ ${carried}/arguments.txt carried_for)
endif()
if(carried_for STREQUAL glad_arguments)
  file(COPY ${carried}/src ${carried}/include DESTINATION ${generated})
else()
  find_program(FRAGMA_GLAD glad DOC "The generator of glad 2")
  if(NOT FRAGMA_GLAD)
    message(FATAL_ERROR "fragma needs glad 2: apt install python3-glad, or pip install glad2")
  endif()
  add_custom_command(OUTPUT ${generated}/src/gl.c ${generated}/include/glad/gl.h
    COMMAND ${FRAGMA_GLAD} --out-path ${generated} ${glad_arguments}
    DEPENDS ${extension_list} VERBATIM)
endif()
# It runs once per context, so optimising it would only slow the build.
set_source_files_properties(${generated}/src/gl.c PROPERTIES COMPILE_OPTIONS
  "$<IF:$<BOOL:${MSVC}>,/w,-w;-O0>")

function(fragma_embed_shaders folder output)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS ${folder}/*.glsl)
  # The list of names changes when a shader is removed, which no file's time would show.
  string(MD5 listing "${shaders}")
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} -DOUTPUT=${output} -DLISTING=${listing} ${ARGN}
            -P ${script}
    DEPENDS ${shaders} ${script} VERBATIM)
endfunction()
fragma_embed_shaders(${PROJECT_SOURCE_DIR}/shaders ${generated}/shaders.c -DTABLE=ON)
