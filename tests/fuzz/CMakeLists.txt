find_program(SCOPE_TOOL_clang clang)
scope_skip_unless(SCOPE_TOOL_clang "the fuzz targets" "clang")
scope_find_module(cmocka cmocka)
scope_skip_unless(cmocka_FOUND "the fuzz targets" "cmocka (libcmocka-dev)")

# So that the build checks it, and tools know its flags.
add_library(fuzzed OBJECT fuzzed.c)

foreach(target model reentry)
    add_test(NAME fuzz.${target} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${target} -seed=1 -runs=4000)
    set_tests_properties(fuzz.${target} PROPERTIES LABELS fuzz TIMEOUT 600)
endforeach()
