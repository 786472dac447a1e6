/* cmocka, with the headers that it expects before it. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <scope/threads.h>
#include <scope/trace.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static inline void check_status(scope_status_t got, scope_status_t wanted, const char *file,
                                int line)
{
    _assert_string_equal(scope_status_name(got), scope_status_name(wanted), file, line);
    /* The analyzer does not know that a failed assertion never returns. */
    if (got != wanted) {
        abort();
    }
}

#define assert_status(call, status) check_status(call, status, __FILE__, __LINE__)
#define assert_ok(call) assert_status(call, SCOPE_OK)

#define TEST(name) static void name(void **unused __attribute__((unused)))

#endif
