/* cmocka, with the headers that it expects before it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <scope/threads.h>
#include <scope/trace.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define assert_status(call, status)                                                                \
    assert_string_equal(scope_status_name(call), scope_status_name(status))
#define assert_ok(call) assert_status(call, SCOPE_OK)

#define TEST(name) static void name(void **unused __attribute__((unused)))

#endif
