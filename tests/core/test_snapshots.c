/* What a snapshot takes and gives, on one thread. test_pool.c has several. */
#include "fixture.h"

static scope_snapshot_t *capture(scope_t *scope)
{
    scope_snapshot_t *snapshot = NULL;
    assert_ok(scope_capture(scope, &snapshot));
    return snapshot;
}

static scope_t *restore_and_release(scope_runtime_t *into, scope_snapshot_t *snapshot)
{
    scope_t *scope = NULL;
    assert_ok(scope_restore(into, snapshot, &scope));
    scope_snapshot_release(snapshot);
    return scope;
}

TEST(each_slot_crosses_as_it_says)
{
    probe_t *stays = add_probe(SCOPE_SLOT_INHERITED, STILL);
    probe_t *copied = add_crossing_probe(SCOPE_SLOT_LOCAL, STILL, SCOPE_CROSSING_COPIED);
    probe_t *shared = add_crossing_probe(SCOPE_SLOT_LOCAL, STILL, SCOPE_CROSSING_SHARED);
    start();
    start_elsewhere();
    scope_t *scope = new_scope();
    claim(scope, stays)->value = 1;
    claim(scope, copied)->value = 2;
    scope_snapshot_t *too_early = capture(scope);
    probe_state_t *common = claim(scope, shared);
    scope_snapshot_t *snapshot = capture(scope);
    claim(scope, copied)->value = 3;

    scope_t *restored = restore_and_release(elsewhere, snapshot);
    assert_int_equal(state_of(restored, stays)->value, 0);
    assert_int_equal(((probe_state_t *)scope_peek(restored, copied->key))->value, 2);
    assert_ptr_equal(state_of(restored, shared), common);
    assert_ptr_not_equal(state_of(restore_and_release(elsewhere, too_early), shared), common);
}

TEST(shared_state_is_finalized_by_its_maker_and_destroyed_by_its_last_holder)
{
    probe_t *probe = add_crossing_probe(SCOPE_SLOT_INHERITED, STILL, SCOPE_CROSSING_SHARED);
    start();
    start_elsewhere();
    scope_t *scope = new_scope();
    claim(scope, probe)->value = 1;
    scope_snapshot_t *snapshot = capture(scope);
    scope_t *reader = restore_and_release(elsewhere, scope_snapshot_retain(snapshot));
    scope_t *overrider = restore_and_release(elsewhere, scope_snapshot_retain(snapshot));
    claim(overrider, probe)->value++;
    assert_int_equal(state_of(overrider, probe)->value, 2);
    assert_int_equal(state_of(reader, probe)->value, 1);

    assert_ok(scope_release(scope));
    assert_ok(scope_release(reader));
    assert_string_equal(take_events(), "f1 ");
    scope_snapshot_release(snapshot);
    assert_string_equal(take_events(), "d1 ");
}

TEST(state_that_is_in_the_globals_is_copied_from_there)
{
    probe_t *probes[] = {add_crossing_probe(SCOPE_SLOT_SWAPPED, MOVING, SCOPE_CROSSING_COPIED),
                         add_crossing_probe(SCOPE_SLOT_CLAIMED, MOVING, SCOPE_CROSSING_COPIED),
                         add_crossing_probe(SCOPE_SLOT_LOCAL, DEFERRED, SCOPE_CROSSING_COPIED)};
    start();
    scope_t *scope = new_scope();
    scope_frame_t frame;
    assert_ok(scope_enter(runtime, scope, &frame));
    claim(scope, probes[1]);
    assert_ok(scope_load(scope, probes[2]->key));
    for (int i = 0; i < 3; i++) {
        probes[i]->global.value = i + 1;
    }
    scope_snapshot_t *snapshot = capture(scope);
    assert_ok(scope_leave(runtime, &frame));

    scope_t *restored = restore_and_release(runtime, snapshot);
    scope_t *of_root = restore_and_release(runtime, capture(root));
    for (int i = 0; i < 3; i++) {
        assert_int_equal(read_global(restored, probes[i]), i + 1);
    }
    assert_int_equal(read_global(of_root, probes[0]), 0);
}

TEST(a_restored_scope_takes_nothing_from_the_current_one_and_passes_its_own_on)
{
    probe_t *unset = add_crossing_probe(SCOPE_SLOT_INHERITED, STILL, SCOPE_CROSSING_COPIED);
    probe_t *set = add_crossing_probe(SCOPE_SLOT_INHERITED, STILL, SCOPE_CROSSING_SHARED);
    start();
    scope_t *scope = new_scope();
    claim(scope, set)->value = 1;
    claim(root, unset)->value = 2;
    scope_t *child = new_scope_inside(restore_and_release(runtime, capture(scope)));
    assert_int_equal(state_of(child, unset)->value, 0);
    assert_int_equal(state_of(child, set)->value, 1);
}

TEST(a_snapshot_outlives_its_runtime_and_the_registrys_maker)
{
    probe_t *probe = add_crossing_probe(SCOPE_SLOT_LOCAL, STILL, SCOPE_CROSSING_COPIED);
    start();
    state_of(root, probe);
    scope_snapshot_t *snapshot = capture(root);
    stop();
    scope_registry_free(registry);
    registry = NULL;
    assert_int_equal(probe->instances, 1);
    scope_snapshot_release(snapshot);
    scope_snapshot_release(NULL);
}

TEST(a_failed_copy_or_another_registry_is_refused)
{
    probe_t *first = add_crossing_probe(SCOPE_SLOT_SWAPPED, MOVING, SCOPE_CROSSING_COPIED);
    probe_t *second = add_crossing_probe(SCOPE_SLOT_LOCAL, STILL, SCOPE_CROSSING_COPIED);
    start();
    scope_t *scope = new_scope();
    state_of(scope, second);
    scope_snapshot_t *snapshot = capture(scope);
    second->init_fails = true;
    assert_status(scope_capture(scope, &snapshot), SCOPE_ERROR_INIT_FAILED);
    assert_status(scope_restore(runtime, snapshot, &scope), SCOPE_ERROR_INIT_FAILED);
    assert_int_equal(first->instances, 2);

    scope_registry_t *other = NULL;
    assert_ok(scope_registry_new(NULL, &other));
    assert_ok(scope_runtime_init(elsewhere, other, NULL));
    scope_registry_free(other);
    assert_status(scope_restore(elsewhere, snapshot, &scope), SCOPE_ERROR_WRONG_RUNTIME);
    scope_snapshot_release(snapshot);
}

static probe_t *staying;
static scope_status_t status_of_staying;
static scope_runtime_t *runtime_of_body;

static void look_for_staying(void *nested)
{
    static scope_frame_t forgotten;
    void *state = NULL;
    runtime_of_body = scope_thread_runtime();
    status_of_staying = scope_get(scope_current(runtime_of_body), staying->key, &state);
    if (nested) {
        assert_ok(scope_snapshot_run(nested, look_for_staying, NULL));
    } else {
        assert_ok(scope_enter(runtime_of_body, scope_root(runtime_of_body), &forgotten));
    }
}

TEST(a_lent_runtime_never_touches_a_slot_that_stays)
{
    staying = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *with_base = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    start();
    scope_snapshot_t *snapshot = capture(root);
    assert_ok(scope_snapshot_run(snapshot, look_for_staying, snapshot));
    assert_status(status_of_staying, SCOPE_ERROR_UNKNOWN_SLOT);
    assert_int_equal(staying->swaps + staying->instances, 0);
    assert_int_equal(with_base->instances, 1);
    assert_null(scope_thread_runtime());
    assert_null(scope_next(scope_root(runtime_of_body)));
    scope_thread_cleanup();

    scope_thread_set_runtime(runtime);
    assert_ok(scope_snapshot_run(snapshot, look_for_staying, NULL));
    scope_thread_set_runtime(NULL);
    assert_ok(status_of_staying);
    assert_ptr_equal(runtime_of_body, runtime);
    assert_current(root);
    scope_snapshot_release(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_slot_crosses_as_it_says),
        FIXTURE_TEST(shared_state_is_finalized_by_its_maker_and_destroyed_by_its_last_holder),
        FIXTURE_TEST(state_that_is_in_the_globals_is_copied_from_there),
        FIXTURE_TEST(a_restored_scope_takes_nothing_from_the_current_one_and_passes_its_own_on),
        FIXTURE_TEST(a_snapshot_outlives_its_runtime_and_the_registrys_maker),
        FIXTURE_TEST(a_failed_copy_or_another_registry_is_refused),
        FIXTURE_TEST(a_lent_runtime_never_touches_a_slot_that_stays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
