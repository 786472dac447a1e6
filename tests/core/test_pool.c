/* Threads with no runtime of their own all run one snapshot, after its maker has shut down. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { THREADS = 4, JOBS = 2000, REQUEST_ID = 42 };

static scope_key_t id_key, hits_key;
static atomic_long blocks, right_ids, hits_at_the_end;
static pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;

static void *allocate_counted(size_t size, void *context)
{
    (void)context;
    blocks++;
    return malloc(size);
}

static void release_counted(void *block, size_t size, void *context)
{
    (void)size, (void)context;
    blocks--;
    free(block);
}

static void add_up_hits(void *hits, void *context)
{
    (void)context;
    hits_at_the_end += *(atomic_long *)hits;
}

static void do_job(void *argument)
{
    (void)argument;
    long *id = scope_current_state(scope_thread_runtime(), id_key);
    right_ids += *id == REQUEST_ID;
    *id = 0; /* its own copy */
    atomic_fetch_add((atomic_long *)scope_current_state(scope_thread_runtime(), hits_key), 1);
}

static void *work(void *snapshot)
{
    pthread_mutex_lock(&gate);
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < JOBS && scope_snapshot_run(snapshot, do_job, NULL) == SCOPE_OK; i++) {
    }
    scope_snapshot_release(snapshot);
    return NULL;
}

TEST(many_threads_run_one_snapshot_and_the_last_frees_everything)
{
    const scope_allocator_t allocator = {allocate_counted, release_counted, NULL};
    scope_slot_t slot = {.struct_size = sizeof(slot),
                         .name = "id",
                         .state_size = sizeof(long),
                         .crossing = SCOPE_CROSSING_COPIED};
    scope_registry_t *registry = NULL;
    assert_ok(scope_registry_new(&allocator, &registry));
    assert_ok(scope_registry_add(registry, &slot, &id_key));
    slot.name = "hits";
    slot.crossing = SCOPE_CROSSING_SHARED;
    slot.destroy = add_up_hits;
    assert_ok(scope_registry_add(registry, &slot, &hits_key));
    scope_runtime_t runtime;
    scope_snapshot_t *snapshot = NULL;
    void *id = NULL;
    assert_ok(scope_runtime_init(&runtime, registry, NULL));
    assert_ok(scope_claim(scope_root(&runtime), hits_key, NULL));
    assert_ok(scope_claim(scope_root(&runtime), id_key, &id));
    *(long *)id = REQUEST_ID;
    assert_ok(scope_capture(scope_root(&runtime), &snapshot));

    pthread_t threads[THREADS];
    pthread_mutex_lock(&gate);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, work, scope_snapshot_retain(snapshot)),
                         0);
    }
    scope_snapshot_release(snapshot);
    assert_ok(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    }
    assert_int_equal(right_ids, THREADS * JOBS);
    assert_int_equal(hits_at_the_end, THREADS * JOBS);
    assert_int_equal(blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_run_one_snapshot_and_the_last_frees_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
