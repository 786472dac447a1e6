find_program(VALGRIND valgrind)
scope_skip_unless(VALGRIND "the core's benchmark" "valgrind")

add_executable(bench_static bench.c)
add_executable(bench_shared bench.c)
target_link_libraries(bench_static PRIVATE scope::static)
target_link_libraries(bench_shared PRIVATE scope::scope)

add_custom_target(bench-core
    COMMAND ${CMAKE_COMMAND} -DVALGRIND=${VALGRIND} -DSTATIC=$<TARGET_FILE:bench_static>
        -DSHARED=$<TARGET_FILE:bench_shared>
        "-DBUILD=${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, $<CONFIG>"
        -P ${CMAKE_CURRENT_SOURCE_DIR}/report.cmake
    USES_TERMINAL VERBATIM)
