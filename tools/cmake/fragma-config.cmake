# Gives fragma::fragma and fragma::fragma_static and, where libfragma-io was built, fragma::io and
# fragma::io_static; fragma::program, where that was built; and fragma_add_tests(). Each target's
# name is also a component.
include("${CMAKE_CURRENT_LIST_DIR}/fragma-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/fragma-tests.cmake")

foreach(_fragma_component IN LISTS fragma_FIND_COMPONENTS)
  if(TARGET fragma::${_fragma_component})
    set(fragma_${_fragma_component}_FOUND TRUE)
  elseif(fragma_FIND_REQUIRED_${_fragma_component})
    set(fragma_FOUND FALSE)
    set(fragma_NOT_FOUND_MESSAGE "this fragma has no component ${_fragma_component}")
  endif()
endforeach()
