/* A request puts hundreds of its application's live objects among the collector's roots, and a
 * collection walks every application that has any there. At the engine's pace of one for 10,000
 * roots, many instances would be walked after each request of theirs. So the roots may pile up, and
 * it is mostly the growth of the heap that starts a collection. */
#include "pacing.h"

#include "../../scope/waiter.h"
#include "record.h"

enum {
    ROOTS_FOR_AN_INSTANCE = 1000,
    FEW_ROOTS = 10000,             /* GC_THRESHOLD_DEFAULT, of zend_gc.c */
    LEAST_GROWTH = 4 << 20,        /* in bytes */
    WORK_FOR_EACH_COLLECTING = 32, /* in CPU time, before a collection that could wait */
    OPEN_FOR_EACH_CLOSED = 8, /* how many instances a collection may walk for each that it frees */
};

static int (*next_collect)(void);

static PHP_SCOPE_PER_THREAD struct {
    size_t heap;         /* in use after the last collection */
    double paid_off_at;  /* on the thread's CPU clock */
    uint32_t idle_roots; /* how many the last automatic one had, if it freed little */
    uint32_t closed;     /* instances, since the last one */
} last;
#define last PHP_SCOPE_THREAD_COPY(last)

static PHP_SCOPE_PER_THREAD bool is_skipping;
static PHP_SCOPE_PER_THREAD php_scope_link skipped;
#define is_skipping PHP_SCOPE_THREAD_COPY(is_skipping)
#define skipped PHP_SCOPE_THREAD_COPY(skipped)

static zend_gc_status gc_status(void)
{
    zend_gc_status status;
    zend_gc_get_status(&status);
    return status;
}

static double cpu_seconds(void)
{
    return php_scope_seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static bool has_heap_grown_by(size_t share)
{
    size_t allowed = MAX(share, (size_t)LEAST_GROWTH);
    if (PG(memory_limit) > 0 && (size_t)PG(memory_limit) > last.heap) {
        allowed = MIN(allowed, ((size_t)PG(memory_limit) - last.heap) / 2);
    }
    return zend_memory_usage(false) > last.heap + allowed;
}

/* The heap keeps its largest size, so garbage is collected early for as long as that is cheap. */
static bool has_heap_grown(void)
{
    return has_heap_grown_by(last.heap / 16) &&
           (has_heap_grown_by(last.heap / 4) || cpu_seconds() >= last.paid_off_at);
}

static int collect_and_note(void)
{
    double start = cpu_seconds();
    int count = next_collect();
    double end = cpu_seconds();
    last.paid_off_at = end + ((end - start) * WORK_FOR_EACH_COLLECTING);
    last.heap = zend_memory_usage(false);
    last.closed = 0;
    return count;
}

/* Whoever lists the instances leads to all of them, so that closing each would walk every one. */
bool php_scope_is_skipped(php_scope_skipped *note, zend_object *object)
{
    if (is_skipping && !note->in_skipped.next) {
        note->object = object;
        php_scope_list_append(&skipped, &note->in_skipped);
    }
    return is_skipping;
}

/* A cycle through one that was skipped has lost its possible root. */
static int collect_everything(void)
{
    is_skipping = false;
    for (php_scope_link *link = NULL; !gc_protected() && (link = php_scope_list_take(&skipped));) {
        gc_check_possible_root(
            (zend_refcounted *)PHP_SCOPE_LINKED(link, php_scope_skipped, in_skipped)->object);
    }
    return collect_and_note();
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
        return collect_everything();
    }
    size_t wanted =
        MAX((size_t)php_scope_open_count * ROOTS_FOR_AN_INSTANCE, (size_t)last.idle_roots * 2);
    if (status.num_roots < wanted && !has_heap_grown()) {
        return 0;
    }
    int count = collect_everything();
    last.idle_roots = (uint32_t)count < status.num_roots / 2 ? status.num_roots : 0;
    return count;
}

void php_scope_collect_closed(void)
{
    bool was_skipping = is_skipping;
    is_skipping = true;
    collect_and_note();
    is_skipping = was_skipping;
}

void php_scope_collect_if_due(void)
{
    if (UNEXPECTED(has_heap_grown()) && gc_enabled()) {
        collect_everything();
    }
}

bool php_scope_should_collect_closed(void)
{
    return ++last.closed * OPEN_FOR_EACH_CLOSED >= php_scope_open_count ||
           gc_status().num_roots <= FEW_ROOTS || (EG(flags) & EG_FLAGS_IN_SHUTDOWN);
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
    is_skipping = false;
    skipped = (php_scope_link){0};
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
