/* A request puts hundreds of its application's live objects among the collector's roots, and a
 * collection walks every application that has any there. At the engine's pace of one for 10,000
 * roots, many instances would be walked after each request of theirs. So the roots may pile up, and
 * it is mostly the growth of the heap that starts a collection. */
#include "pacing.h"

#include "record.h"

enum {
    ROOTS_FOR_AN_INSTANCE = 1000,
    FEW_ROOTS = 10000,        /* GC_THRESHOLD_DEFAULT, of zend_gc.c */
    LEAST_GROWTH = 4 << 20,   /* in bytes; or else a quarter of the heap */
    OPEN_FOR_EACH_CLOSED = 8, /* how many instances a collection may walk for each that it frees */
};

static int (*next_collect)(void);

ZEND_TLS struct {
    size_t heap;         /* in use after the last collection */
    uint32_t idle_roots; /* how many the last automatic one had, if it freed little */
    uint32_t closed;     /* instances, since the last one */
} last;

static zend_gc_status gc_status(void)
{
    zend_gc_status status;
    zend_gc_get_status(&status);
    return status;
}

static bool has_heap_grown(void)
{
    size_t allowed = MAX(last.heap / 4, (size_t)LEAST_GROWTH);
    if (PG(memory_limit) > 0 && (size_t)PG(memory_limit) > last.heap) {
        allowed = MIN(allowed, ((size_t)PG(memory_limit) - last.heap) / 2);
    }
    return zend_memory_usage(false) > last.heap + allowed;
}

static int collect_and_note(void)
{
    int count = next_collect();
    last.heap = zend_memory_usage(false);
    last.closed = 0;
    return count;
}

static bool was_asked_for(void)
{
    const zend_execute_data *frame = EG(current_execute_data);
    return frame && frame->func && frame->func->type == ZEND_INTERNAL_FUNCTION &&
           frame->func->common.function_name &&
           zend_string_equals_literal(frame->func->common.function_name, "gc_collect_cycles");
}

/* When this returns 0, gc_adjust_threshold() makes room for more roots. */
static int collect(void)
{
    if (EXPECTED(!php_scope_records)) {
        return next_collect();
    }
    zend_gc_status status = gc_status();
    if (status.num_roots + 1 < status.threshold || was_asked_for()) {
        return collect_and_note();
    }
    size_t wanted =
        MAX((size_t)php_scope_open_count * ROOTS_FOR_AN_INSTANCE, (size_t)last.idle_roots * 2);
    if (status.num_roots < wanted && !has_heap_grown()) {
        return 0;
    }
    int count = collect_and_note();
    last.idle_roots = (uint32_t)count < status.num_roots / 2 ? status.num_roots : 0;
    return count;
}

void php_scope_collect_now(void)
{
    collect_and_note();
}

void php_scope_collect_if_due(void)
{
    if (UNEXPECTED(has_heap_grown()) && gc_enabled()) {
        collect_and_note();
    }
}

bool php_scope_should_collect_closed(void)
{
    return ++last.closed * OPEN_FOR_EACH_CLOSED >= php_scope_open_count ||
           gc_status().num_roots <= FEW_ROOTS;
}

static bool hook_collector(void)
{
    next_collect = gc_collect_cycles;
    gc_collect_cycles = collect;
    return true;
}

static void forget_collections(void)
{
    memset(&last, 0, sizeof(last));
}

static void unhook_collector(void)
{
    gc_collect_cycles = next_collect;
}

const php_scope_feature php_scope_pacing_feature = {
    .startup = hook_collector,
    .post_deactivate = forget_collections,
    .shutdown = unhook_collector,
};
