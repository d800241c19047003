# Toolchain file for 64-bit ARM Linux: cmake --toolchain tools/cmake/aarch64.cmake
# FRAGMA_SYSROOT names a folder with Debian's arm64 packages, or a copy of a board's own files.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES FRAGMA_SYSROOT)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
if(FRAGMA_SYSROOT)
  set(CMAKE_SYSROOT ${FRAGMA_SYSROOT})
  set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64 -cpu cortex-a72 -L ${FRAGMA_SYSROOT})
  set(ENV{PKG_CONFIG_SYSROOT_DIR} ${FRAGMA_SYSROOT})
endif()
set(ENV{PKG_CONFIG_LIBDIR}
  ${FRAGMA_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${FRAGMA_SYSROOT}/usr/share/pkgconfig)
