/* One long scenario, rerun with each of its allocations failing in turn. */
#include "fixture.h"

enum { PROBE_COUNT = 12 };

static probe_t *probes[PROBE_COUNT];
static int probe_count;
static int refusals;
static bool reuses_memory;

typedef struct snapshot {
    int instances[PROBE_COUNT];
    int globals[PROBE_COUNT];
    int scopes;
} snapshot_t;

static snapshot_t take_snapshot(bool is_started)
{
    snapshot_t snapshot = {0};
    for (int i = 0; i < probe_count; i++) {
        snapshot.instances[i] = probes[i]->instances;
        snapshot.globals[i] = probes[i]->global.value;
    }
    for (scope_t *scope = is_started ? root : NULL; scope; scope = scope_next(scope)) {
        snapshot.scopes++;
    }
    return snapshot;
}

static bool was_refused(scope_status_t status, const snapshot_t *before)
{
    if (status == SCOPE_OK) {
        return false;
    }
    snapshot_t after = take_snapshot(before->scopes);
    assert_status(status, SCOPE_ERROR_NO_MEMORY);
    assert_memory_equal(before, &after, sizeof(after));
    refusals++;
    return true;
}

/* A refused call must have changed nothing, and must then succeed. */
#define PERSIST(is_started, call)                                                                  \
    do {                                                                                           \
        snapshot_t before = take_snapshot(is_started);                                             \
        if (was_refused(call, &before)) {                                                          \
            assert_ok(call);                                                                       \
        }                                                                                          \
    } while (0)

static void register_every_kind(void)
{
    static const struct {
        scope_slot_kind_t kind;
        probe_motion_t motion;
    } kinds[PROBE_COUNT] = {
        {SCOPE_SLOT_INHERITED, MOVING}, {SCOPE_SLOT_LOCAL, STILL},
        {SCOPE_SLOT_SWAPPED, MOVING},   {SCOPE_SLOT_LOCAL, DEFERRED},
        {SCOPE_SLOT_INHERITED, STILL},  {SCOPE_SLOT_CLAIMED, MOVING},
        {SCOPE_SLOT_CLAIMED, STILL},    {SCOPE_SLOT_CLAIMED, DEFERRED},
        {SCOPE_SLOT_INHERITED, MOVING}, {SCOPE_SLOT_INHERITED, DEFERRED},
        {SCOPE_SLOT_SWAPPED, MOVING},   {SCOPE_SLOT_LOCAL, STILL},
    };
    for (probe_count = 0; probe_count < PROBE_COUNT; probe_count++) {
        PERSIST(false, try_add_probe(kinds[probe_count].kind, kinds[probe_count].motion,
                                     &probes[probe_count]));
    }
}

static void use_every_slot(scope_t *scope)
{
    for (int i = 0; i < PROBE_COUNT; i++) {
        void *state = NULL;
        if (probes[i]->motion == DEFERRED) {
            PERSIST(true, scope_load(scope, probes[i]->key));
        }
        PERSIST(true, scope_get(scope, probes[i]->key, &state));
        PERSIST(true, scope_claim(scope, probes[i]->key, &state));
    }
}

static void run_scenario(void)
{
    scope_registry_t *other = NULL;
    scope_t *creator = NULL;
    scope_t *heir = NULL;
    scope_t embedded;
    scope_frame_t frame;
    probe_count = 0;
    PERSIST(false, scope_registry_new(&heap_allocator, &other));
    scope_registry_free(other);
    register_every_kind();
    PERSIST(false, try_start());
    assert_ok(scope_runtime_reuse_memory(runtime, reuses_memory));
    PERSIST(true, scope_new(runtime, &creator));
    assert_ok(scope_enter(runtime, creator, &frame));
    use_every_slot(creator);
    PERSIST(true, scope_new(runtime, &heir));
    PERSIST(true, scope_init(runtime, &embedded));
    use_every_slot(&embedded);
    assert_ok(scope_leave(runtime, &frame));
    assert_ok(scope_release(creator));
    use_every_slot(heir);
    use_every_slot(root);
    stop();
}

static void fail_every_allocation_in_turn(void **unused)
{
    size_t nth = 0;
    bool has_failed = true;
    while (has_failed) {
        refusals = 0;
        fixture_setup(unused);
        heap_fail(++nth);
        run_scenario();
        has_failed = heap_has_failed();
        assert_int_equal(refusals, has_failed);
        fixture_teardown(unused);
    }
    assert_true(nth > 40);
}

static void every_allocation_fails_in_turn(void **unused)
{
    reuses_memory = true;
    fail_every_allocation_in_turn(unused);
    reuses_memory = false;
    fail_every_allocation_in_turn(unused);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_allocation_fails_in_turn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
