cmake_minimum_required(VERSION 3.21)
project(bloom C)

if(NOT TARGET fragma::fragma)
  find_package(fragma REQUIRED)
endif()
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)

add_executable(bloom bloom.c post.c)
target_link_libraries(bloom PRIVATE fragma::fragma glfw OpenGL::GL)
