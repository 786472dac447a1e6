# Each checker must see a use after release, although the library itself is an ordinary build.
function(add_misuse_tests checker report)
    add_test(NAME checkers.${checker}.none COMMAND ${ARGN} none)
    set_tests_properties(checkers.${checker}.none PROPERTIES LABELS core)
    foreach(misuse scope state dropped swapped)
        add_test(NAME checkers.${checker}.${misuse} COMMAND ${ARGN} ${misuse})
        set_tests_properties(checkers.${checker}.${misuse} PROPERTIES
            LABELS core PASS_REGULAR_EXPRESSION "${report}")
    endforeach()
endfunction()

if(TARGET scope_asan)
    add_executable(misuse_asan misuse.c)
    target_compile_options(misuse_asan PRIVATE -fsanitize=address)
    target_link_options(misuse_asan PRIVATE -fsanitize=address)
    target_link_libraries(misuse_asan PRIVATE scope::scope)
    add_misuse_tests(asan "heap-use-after-free|use-after-poison" misuse_asan)
endif()

find_program(VALGRIND valgrind)
scope_skip_unless(VALGRIND "the tests under memcheck" "valgrind")
add_executable(misuse misuse.c)
target_link_libraries(misuse PRIVATE scope::static)
add_misuse_tests(memcheck "Invalid (read|write)"
    ${VALGRIND} --quiet --error-exitcode=1 --leak-check=full $<TARGET_FILE:misuse>)
