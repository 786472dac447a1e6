/* Runtimes on several threads share one registry and nothing else. */
#include "check.h"

#include <pthread.h>

enum { THREADS = 4, RUNTIMES = 20, SCOPES = 200 };

typedef struct worker {
    pthread_t thread;
    long id;
    long global; /* this thread's copy of what the swapped slot moves */
    long checks_passed;
} worker_t;

static scope_registry_t *registry;
static scope_key_t local_key;
static scope_key_t swapped_key;

static void swap_global(void *out, void *in, void *host)
{
    worker_t *worker = host;
    *(long *)out = worker->global;
    worker->global = *(long *)in;
}

/* cmocka's assertions work on the main thread only. */
static bool keeps_state(scope_runtime_t *runtime, worker_t *worker, long value)
{
    /* The runtime may still refer to it if a call fails. */
    static _Thread_local scope_member_t member;
    scope_t *scope = NULL;
    void *local = NULL;
    if (scope_new(runtime, &scope) != SCOPE_OK ||
        scope_claim(scope, local_key, &local) != SCOPE_OK) {
        return false;
    }
    *(long *)local = value;
    scope_member_join(&member, scope);
    bool holds = scope_resume(runtime, &member) == SCOPE_OK && worker->global == 0;
    worker->global = value;
    holds &= scope_suspend(runtime, &member) == SCOPE_OK && worker->global == worker->id;
    holds &= scope_transfer(runtime, &member) == SCOPE_OK && worker->global == value;
    holds &=
        scope_get(scope_current(runtime), local_key, &local) == SCOPE_OK && *(long *)local == value;
    holds &= scope_transfer(runtime, scope_main(runtime)) == SCOPE_OK;
    holds &= scope_member_leave(&member) == SCOPE_OK;
    return scope_release(scope) == SCOPE_OK && holds;
}

static void *work(void *argument)
{
    worker_t *worker = argument;
    scope_runtime_options_t options = {sizeof(options), NULL, worker};
    for (int round = 0; round < RUNTIMES; round++) {
        scope_runtime_t runtime;
        if (scope_runtime_init(&runtime, registry, &options) != SCOPE_OK) {
            break;
        }
        for (long i = 1; i <= SCOPES; i++) {
            worker->checks_passed += keeps_state(&runtime, worker, worker->id * SCOPES + i);
        }
        worker->checks_passed += scope_runtime_destroy(&runtime) == SCOPE_OK;
    }
    return NULL;
}

TEST(runtimes_on_several_threads_stay_apart)
{
    scope_slot_t slot = {.struct_size = sizeof(slot), .name = "local", .state_size = sizeof(long)};
    assert_ok(scope_registry_new(NULL, &registry));
    assert_ok(scope_registry_add(registry, &slot, &local_key));
    slot.name = "swapped";
    slot.kind = SCOPE_SLOT_SWAPPED;
    slot.swap = swap_global;
    assert_ok(scope_registry_add(registry, &slot, &swapped_key));
    scope_registry_seal(registry);

    worker_t workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker_t){.id = i + 1, .global = i + 1};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        assert_int_equal(workers[i].checks_passed, RUNTIMES * (SCOPES + 1));
    }
    scope_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runtimes_on_several_threads_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
