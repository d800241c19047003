# Each NAME.c is a libFuzzer target, with small valid inputs in seeds/NAME. By default it is linked
# with support/mutate.c, and runs as a quick seeded test. To fuzz in earnest:
#
#   CC=clang CFLAGS='-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all' \
#     cmake -B build-fuzz -G Ninja -DFRAGMA_LIBFUZZER=ON && ninja -C build-fuzz fuzz_csv
#   mkdir corpus && build-fuzz/tests/fuzz/fuzz_csv -max_total_time=600 corpus tests/fuzz/seeds/csv
option(FRAGMA_LIBFUZZER "Link the fuzz targets with libFuzzer" OFF)

add_library(fuzz_support STATIC support/decode.c)
target_link_libraries(fuzz_support PUBLIC test_support)
if(FRAGMA_LIBFUZZER)
  target_link_options(fuzz_support INTERFACE -fsanitize=fuzzer)
else()
  target_sources(fuzz_support PRIVATE support/mutate.c)
endif()

file(GLOB targets CONFIGURE_DEPENDS *.c)
foreach(target IN LISTS targets)
  get_filename_component(name ${target} NAME_WE)
  add_executable(fuzz_${name} ${target})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support)
  file(GLOB seeds CONFIGURE_DEPENDS seeds/${name}/*)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${seeds})
  set_tests_properties(fuzz/${name} PROPERTIES LABELS fuzz TIMEOUT 600)
endforeach()

set(cli ${PROJECT_SOURCE_DIR}/src/cli)
target_sources(fuzz_script PRIVATE
  ${cli}/testing/script.c ${cli}/common.c ${cli}/console.c ${cli}/interrupt.c
  ${cli}/status_line.c ${cli}/advice.c ${os_process_source})
