/* The part of cmocka that the core's tests use, for the cross compilers, which have no build of it.
 * The first failure ends the program. */
#ifndef TESTS_PLATFORMS_CMOCKA_H
#define TESTS_PLATFORMS_CMOCKA_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*test)(void **state);
    int (*setup)(void **state);
    int (*teardown)(void **state);
};

static inline void check_condition(int holds, const char *text, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: %s\n", file, line, text);
        exit(EXIT_FAILURE);
    }
}

static inline int is_in_range(uintmax_t value, uintmax_t low, uintmax_t high)
{
    return value >= low && value <= high;
}

#define assert_true(condition) check_condition(!!(condition), #condition, __FILE__, __LINE__)
#define assert_false(condition) assert_true(!(condition))
#define assert_null(pointer) assert_false(pointer)
#define assert_non_null(pointer) assert_true(pointer)
#define assert_int_equal(left, right) assert_true((intmax_t)(left) == (intmax_t)(right))
#define assert_ptr_equal(left, right) assert_true((uintptr_t)(left) == (uintptr_t)(right))
#define assert_ptr_not_equal(left, right) assert_true((uintptr_t)(left) != (uintptr_t)(right))
#define assert_string_equal(left, right) assert_true(strcmp(left, right) == 0)
/* NOLINTNEXTLINE(bugprone-reserved-identifier): it is cmocka's name */
#define _assert_string_equal(left, right, file, line)                                              \
    check_condition(strcmp(left, right) == 0, left, file, line)
#define assert_memory_equal(left, right, size) assert_true(memcmp(left, right, size) == 0)
#define assert_in_range(value, low, high) assert_true(is_in_range(value, low, high))
#define print_error(...) fprintf(stderr, __VA_ARGS__)

static inline int run_tests(const struct CMUnitTest *tests, size_t count)
{
    for (const struct CMUnitTest *test = tests; test != tests + count; test++) {
        void *state = NULL;
        assert_true(!test->setup || test->setup(&state) == 0);
        test->test(&state);
        assert_true(!test->teardown || test->teardown(&state) == 0);
        printf("ok %s\n", test->name);
    }
    return EXIT_SUCCESS;
}

// clang-format off
#define cmocka_unit_test_setup_teardown(test, setup, teardown) {#test, test, setup, teardown}
// clang-format on
#define cmocka_unit_test(test) cmocka_unit_test_setup_teardown(test, NULL, NULL)
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_tests(tests, sizeof(tests) / sizeof((tests)[0]))

#endif
