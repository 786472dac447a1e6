/* Each thread's runtime, and the one that is lent to a thread which has none. This is the only file
 * that needs <threads.h>; without that header, its calls are left out. */
#include "internal.h"

#if defined(__has_include) && !defined(SCOPE_NO_THREAD_RUNTIME)
#if !__has_include(<threads.h>)
#define SCOPE_NO_THREAD_RUNTIME
#endif
#endif

#if !defined(SCOPE_NO_THREAD_RUNTIME) && !defined(__STDC_NO_THREADS__)
#include <threads.h>

static thread_local scope_runtime_t *thread_runtime;

/* Holds each thread's lent runtime while it is not in use, and frees it when the thread ends. */
static tss_t idle_runtime;
static atomic_bool has_idle_runtime_key;

static void free_lent_runtime(void *lent)
{
    scope_runtime_t *runtime = lent;
    if (runtime) {
        /* A copy, as the registry may go with the runtime. */
        scope_allocator_t allocator = runtime->allocator;
        (void)scope_runtime_abandon(runtime);
        (void)scope_runtime_destroy(runtime);
        scope_deallocate(&allocator, runtime, sizeof(*runtime));
    }
}

static void create_idle_runtime_key(void)
{
    has_idle_runtime_key = tss_create(&idle_runtime, free_lent_runtime) == thrd_success;
}

static scope_runtime_t *take_idle_runtime(void)
{
    scope_runtime_t *runtime = has_idle_runtime_key ? tss_get(idle_runtime) : NULL;
    if (runtime) {
        (void)tss_set(idle_runtime, NULL);
    }
    return runtime;
}

static void keep_idle_runtime(scope_runtime_t *runtime)
{
    static once_flag once = ONCE_FLAG_INIT;
    call_once(&once, create_idle_runtime_key);
    scope_thread_cleanup();
    if (!has_idle_runtime_key || tss_set(idle_runtime, runtime) != thrd_success) {
        free_lent_runtime(runtime);
    }
}

static scope_status_t lend_runtime(scope_registry_t *registry, scope_runtime_t **lent)
{
    *lent = take_idle_runtime();
    if (*lent && (*lent)->tables->registry == registry) {
        return SCOPE_OK;
    }
    free_lent_runtime(*lent);
    *lent = scope_allocate(&registry->allocator, sizeof(**lent));
    if (!*lent) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    scope_runtime_options_t options = {sizeof(options), &registry->allocator, NULL};
    scope_status_t status = scope_runtime_start(*lent, registry, &options, true);
    if (status != SCOPE_OK) {
        scope_deallocate(&registry->allocator, *lent, sizeof(**lent));
    }
    return status;
}

static scope_status_t run_restored(scope_runtime_t *runtime, const scope_snapshot_t *snapshot,
                                   void (*body)(void *argument), void *argument)
{
    scope_t *scope = NULL;
    scope_status_t status = scope_restore(runtime, snapshot, &scope);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_frame_t frame;
    (void)scope_enter(runtime, scope, &frame);
    scope_mark_t inside = scope_mark(runtime);
    body(argument);
    /* Whatever the body left entered must not reach the thread's next job. */
    (void)scope_unwind(runtime, inside);
    (void)scope_leave(runtime, &frame);
    (void)scope_release(scope);
    return SCOPE_OK;
}

scope_status_t scope_snapshot_run(const scope_snapshot_t *snapshot, void (*body)(void *argument),
                                  void *argument)
{
    scope_registry_t *registry = scope_snapshot_registry(snapshot);
    scope_runtime_t *own = thread_runtime;
    if (own && scope_runtime_registry(own) == registry) {
        return run_restored(own, snapshot, body, argument);
    }
    scope_runtime_t *lent = NULL;
    scope_status_t status = lend_runtime(registry, &lent);
    if (status == SCOPE_OK) {
        thread_runtime = lent;
        status = run_restored(lent, snapshot, body, argument);
        thread_runtime = own;
        keep_idle_runtime(lent);
    }
    return status;
}

scope_runtime_t *scope_thread_runtime(void)
{
    return thread_runtime;
}

void scope_thread_set_runtime(scope_runtime_t *runtime)
{
    thread_runtime = runtime;
}

void scope_thread_cleanup(void)
{
    free_lent_runtime(take_idle_runtime());
}
#endif
