# Two apps that embed fragma and bring their own glad and stb_image. With FRAGMA_URL they fetch
# fragma from that repository, and otherwise they find an installed one.
cmake_minimum_required(VERSION 3.21)
project(hosts C CXX)
set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)

if(FRAGMA_URL)
  include(FetchContent)
  FetchContent_Declare(fragma GIT_REPOSITORY ${FRAGMA_URL} GIT_TAG main)
  FetchContent_MakeAvailable(fragma)
else()
  find_package(fragma 0.1 REQUIRED COMPONENTS io)
endif()

add_custom_command(OUTPUT glad/src/gl.c glad/src/egl.c
  COMMAND glad --quiet --reproducible --out-path glad --api gl:core=3.3,egl=1.5 --extensions=
          c --loader)
add_library(own OBJECT own.c glad/src/gl.c glad/src/egl.c)
target_include_directories(own SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/glad/include)

foreach(form "" _static)
  foreach(language c cpp)
    set(host host_${language}${form})
    add_executable(${host} host.${language})
    target_compile_options(${host} PRIVATE -Wall -Wextra -pedantic -Werror)
    target_link_libraries(${host} PRIVATE own fragma::fragma${form} fragma::io${form} m)
    # Lets the host's symbols override any of the same name that a shared fragma looks up.
    set_target_properties(${host} PROPERTIES ENABLE_EXPORTS ON)
  endforeach()
endforeach()
