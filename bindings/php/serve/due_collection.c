#include "due_collection.h"

#include "request_state.h"

static PHP_SCOPE_PER_THREAD bool is_due;
#define is_due PHP_SCOPE_THREAD_COPY(is_due)

void php_scope_collect_after_request(void)
{
    is_due = true;
}

static void collect_if_due(void)
{
    if (UNEXPECTED(is_due)) {
        is_due = false;
        gc_collect_cycles();
    }
}

static void add_state(void)
{
    static const php_scope_request_state kind = {.between = collect_if_due};
    php_scope_add_request_state(&kind);
}

const php_scope_feature php_scope_due_collection_feature = {.first_use = add_state};
