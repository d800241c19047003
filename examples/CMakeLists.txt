# Each folder with a main.c is one program, which finds its shaders through FOLDER.
file(GLOB programs CONFIGURE_DEPENDS */main.c)
foreach(program IN LISTS programs)
  get_filename_component(folder ${program} DIRECTORY)
  get_filename_component(name ${folder} NAME)
  add_executable(example_${name} ${program})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_compile_definitions(example_${name} PRIVATE FOLDER="${folder}")
  target_link_libraries(example_${name} PRIVATE fragma_settings fragma::io_static m)
endforeach()

# These are projects by themselves, so that they can be copied.
foreach(name bloom embed)
  add_subdirectory(${name})
  target_link_libraries(${name} PRIVATE fragma_settings)
endforeach()
