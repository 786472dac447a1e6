#include "fixture.h"

TEST(a_library_finds_its_slot_from_a_scope)
{
    add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    const scope_registry_t *found = scope_runtime_registry(scope_runtime_of(new_scope()));
    assert_int_equal(scope_registry_find(found, "2"), probe->key);
    assert_int_equal(scope_registry_find(found, "3"), 0);
    stop();
    assert_null(scope_runtime_registry(runtime));
}

TEST(ids_are_not_reused_with_memory_or_by_another_runtime)
{
    start();
    start_elsewhere();
    uint64_t last = scope_id(root);
    assert_true(last && scope_id(scope_root(elsewhere)) > last);
    for (int i = 0; i < 3; i++) {
        scope_t *scope = new_scope();
        assert_true(scope_id(scope) > last);
        last = scope_id(scope);
        assert_int_equal(scope_id(scope), last);
        assert_ok(scope_release(scope));
    }
}

TEST(the_current_state_is_what_the_scope_sees_and_is_never_built)
{
    probe_t *local = add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *inherited = add_probe(SCOPE_SLOT_INHERITED, STILL);
    probe_t *swapped = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    assert_ptr_equal(scope_current_state(runtime, inherited->key), state_of(root, inherited));
    probe_state_t *state = claim(root, inherited);
    scope_frame_t frame;
    assert_ok(scope_enter(runtime, new_scope(), &frame));
    assert_ptr_equal(scope_current_state(runtime, inherited->key), state);
    assert_null(scope_current_state(runtime, local->key));
    assert_null(scope_current_state(runtime, swapped->key));
    assert_null(scope_current_state(runtime, 0));
    assert_ok(scope_leave(runtime, &frame));
    stop();
    assert_null(scope_current_state(runtime, inherited->key));
}

typedef struct tracer {
    scope_observer_t observer;
    scope_t *current;
    int switches;
    const probe_t *probe;
    int global;
} tracer_t;

static void follow(scope_observer_t *observer, scope_t *from, scope_t *to)
{
    tracer_t *tracer = (tracer_t *)observer;
    assert_ptr_equal(from, tracer->current);
    assert_current(to);
    assert_status(scope_switch(runtime, from), SCOPE_ERROR_IN_SWAP);
    assert_status(scope_observer_remove(runtime, observer), SCOPE_ERROR_IN_SWAP);
    tracer->current = to;
    tracer->switches++;
    tracer->global = tracer->probe ? tracer->probe->global.value : 0;
}

TEST(observers_see_every_kind_of_switch_until_they_are_removed)
{
    start();
    tracer_t first = {.observer.switched = follow, .current = root};
    tracer_t second = first;
    assert_ok(scope_observer_add(runtime, &first.observer));
    assert_ok(scope_observer_add(runtime, &second.observer));
    assert_status(scope_observer_add(runtime, &first.observer), SCOPE_ERROR_INVALID);
    scope_t *scope = new_scope();
    scope_member_t member;
    scope_frame_t frames[2];
    scope_mark_t mark = scope_mark(runtime);
    scope_member_join(&member, scope);
    assert_ok(scope_enter(runtime, scope, &frames[0]));
    assert_ok(scope_enter(runtime, scope, &frames[1]));
    assert_ok(scope_unwind(runtime, mark));
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_suspend(runtime, &member));
    assert_ok(scope_observer_remove(runtime, &first.observer));
    assert_ok(scope_transfer(runtime, &member));
    assert_ok(scope_runtime_abandon(runtime));
    assert_ok(scope_observer_remove(runtime, &second.observer));
    assert_status(scope_observer_remove(runtime, &second.observer), SCOPE_ERROR_INVALID);
    assert_ok(scope_switch(runtime, scope));
    assert_ok(scope_switch(runtime, root));
    assert_ok(scope_member_leave(&member));
    assert_int_equal(first.switches, 4);
    assert_int_equal(second.switches, 6);
}

TEST(an_observer_finds_the_state_in_place)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *scope = new_scope();
    write_global(scope, probe, 7);
    tracer_t tracer = {.observer.switched = follow, .current = root, .probe = probe};
    assert_ok(scope_observer_add(runtime, &tracer.observer));
    assert_ok(scope_switch(runtime, scope));
    assert_int_equal(tracer.global, 7);
    assert_ok(scope_switch(runtime, root));
    stop();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_library_finds_its_slot_from_a_scope),
        FIXTURE_TEST(ids_are_not_reused_with_memory_or_by_another_runtime),
        FIXTURE_TEST(the_current_state_is_what_the_scope_sees_and_is_never_built),
        FIXTURE_TEST(observers_see_every_kind_of_switch_until_they_are_removed),
        FIXTURE_TEST(an_observer_finds_the_state_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
