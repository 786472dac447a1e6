#include "fixture.h"

TEST(the_last_release_finalizes_and_frees)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    scope_t *scope = new_scope();
    state_of(scope, probe);
    assert_ptr_equal(scope_retain(scope), scope);
    assert_ok(scope_release(scope));
    assert_string_equal(take_events(), "");
    assert_ok(scope_release(scope));
    assert_string_equal(take_events(), "f1 d1 ");
    assert_null(scope_next(root));
}

TEST(a_new_scope_has_nothing_of_a_dead_one)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    scope_t *scope = new_scope();
    state_of(scope, probe)->value = 1;
    assert_ok(scope_release(scope));
    scope = new_scope();
    assert_null(scope_peek(scope, probe->key));
    assert_null(scope_member_next(scope, NULL));
    assert_int_equal(state_of(scope, probe)->value, 0);
}

TEST(memory_stays_flat)
{
    enum { COUNT = 1000 };
    start();
    scope_t *scopes[COUNT];
    assert_ok(scope_release(new_scope()));
    size_t live = heap.live;
    for (int i = 0; i < COUNT; i++) {
        scopes[i] = new_scope();
    }
    for (int i = 0; i < COUNT; i++) {
        assert_ok(scope_release(scopes[i]));
    }
    assert_int_equal(heap.live, live);
}

TEST(counting_does_nothing_to_the_root_or_an_embedded_scope)
{
    start();
    scope_t embedded;
    assert_ok(scope_init(runtime, &embedded));
    scope_retain(&embedded);
    for (int i = 0; i < 3; i++) {
        assert_ok(scope_release(&embedded));
        assert_ok(scope_release(root));
    }
    assert_ptr_equal(scope_next(root), &embedded);
    assert_ok(scope_destroy(&embedded));
}

TEST(only_a_live_embedded_scope_can_be_destroyed)
{
    start();
    scope_t embedded;
    assert_ok(scope_init(runtime, &embedded));
    assert_status(scope_destroy(root), SCOPE_ERROR_WRONG_KIND);
    assert_status(scope_destroy(new_scope()), SCOPE_ERROR_WRONG_KIND);
    assert_ok(scope_destroy(&embedded));
    assert_status(scope_destroy(&embedded), SCOPE_ERROR_WRONG_RUNTIME);
}

TEST(a_destroyed_scope_refuses_calls)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    scope_t dead;
    scope_frame_t frame;
    void *state = NULL;
    assert_ok(scope_init(runtime, &dead));
    state_of(&dead, probe);
    assert_ok(scope_destroy(&dead));
    assert_string_equal(take_events(), "d1 ");

    assert_status(scope_enter(runtime, &dead, &frame), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_get(&dead, probe->key, &state), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_claim(&dead, probe->key, NULL), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_drop(&dead, probe->key), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_load(&dead, probe->key), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_finalize(&dead), SCOPE_ERROR_WRONG_RUNTIME);
    assert_null(scope_peek(&dead, probe->key));
    assert_null(scope_next(&dead));
}

TEST(an_entered_scope_cannot_end)
{
    start();
    scope_t embedded;
    scope_t *counted = new_scope();
    scope_frame_t outer;
    scope_frame_t inner;
    assert_ok(scope_init(runtime, &embedded));
    assert_ok(scope_enter(runtime, counted, &outer));
    assert_ok(scope_enter(runtime, &embedded, &inner));
    assert_status(scope_release(counted), SCOPE_ERROR_IN_USE);
    assert_status(scope_destroy(&embedded), SCOPE_ERROR_IN_USE);
    assert_ok(scope_leave(runtime, &inner));
    assert_ok(scope_destroy(&embedded));
    assert_ok(scope_leave(runtime, &outer));
    assert_ok(scope_release(counted));
}

TEST(scopes_are_listed_oldest_first)
{
    start();
    scope_t *first = new_scope();
    scope_t *second = new_scope();
    scope_t *third = new_scope();
    assert_ok(scope_release(second));
    assert_ptr_equal(scope_next(root), first);
    assert_ptr_equal(scope_next(first), third);
    assert_null(scope_next(third));
}

TEST(state_dies_in_reverse_order_of_registration)
{
    probe_t *first = add_probe(SCOPE_SLOT_LOCAL, STILL);
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *third = add_probe(SCOPE_SLOT_INHERITED, MOVING);
    probe_t *fourth = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *sixth = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    start();
    scope_t *scope = new_scope();
    claim(scope, fourth);
    claim(scope, sixth);
    claim(scope, first);
    claim(scope, third);
    assert_ok(scope_release(scope));
    assert_string_equal(take_events(), "f6 f5 f4 f3 f2 f1 d6 d5 d4 d3 d2 d1 ");
}

TEST(a_finalized_scope_stays_usable)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *scope = new_scope();
    write_global(scope, probe, 7);
    assert_ok(scope_finalize(scope));
    assert_string_equal(take_events(), "f1 ");
    assert_current(root);
    assert_int_equal(read_global(scope, probe), 7);
}

TEST(a_failed_init_undoes_the_birth)
{
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    add_probe(SCOPE_SLOT_SWAPPED, MOVING)->init_fails = true;
    start();
    scope_t *counted = NULL;
    scope_t embedded;
    assert_status(scope_new(runtime, &counted), SCOPE_ERROR_INIT_FAILED);
    assert_string_equal(take_events(), "d2 d1 ");
    assert_null(counted);
    assert_status(scope_init(runtime, &embedded), SCOPE_ERROR_INIT_FAILED);
    assert_status(scope_destroy(&embedded), SCOPE_ERROR_WRONG_RUNTIME);
    assert_null(scope_next(root));
}

TEST(a_second_release_is_refused)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    scope_t *scopes[] = {new_scope(), new_scope(), new_scope()};
    state_of(scopes[1], probe);
    for (int i = 0; i < 3; i++) {
        assert_ok(scope_release(scopes[i]));
        assert_status(scope_release(scopes[i]), SCOPE_ERROR_RELEASED);
    }
}

static size_t bytes_of_scope_with(const probe_t *first, const probe_t *second)
{
    size_t before = heap.bytes;
    scope_t *scope = new_scope();
    state_of(scope, first);
    state_of(scope, second);
    return heap.bytes - before;
}

TEST(memory_follows_the_slots_used_and_not_their_keys)
{
    probe_t *probes[MAX_PROBES];
    for (int i = 0; i < MAX_PROBES; i++) {
        probes[i] = add_probe(SCOPE_SLOT_LOCAL, STILL);
    }
    start();
    size_t near = bytes_of_scope_with(probes[0], probes[1]);
    assert_int_equal(bytes_of_scope_with(probes[0], probes[128]), near);
    assert_in_range(near, 1, 700);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_last_release_finalizes_and_frees),
        FIXTURE_TEST(a_new_scope_has_nothing_of_a_dead_one),
        FIXTURE_TEST(memory_stays_flat),
        FIXTURE_TEST(counting_does_nothing_to_the_root_or_an_embedded_scope),
        FIXTURE_TEST(only_a_live_embedded_scope_can_be_destroyed),
        FIXTURE_TEST(a_destroyed_scope_refuses_calls),
        FIXTURE_TEST(an_entered_scope_cannot_end),
        FIXTURE_TEST(scopes_are_listed_oldest_first),
        FIXTURE_TEST(state_dies_in_reverse_order_of_registration),
        FIXTURE_TEST(a_finalized_scope_stays_usable),
        FIXTURE_TEST(a_failed_init_undoes_the_birth),
        FIXTURE_TEST(a_second_release_is_refused),
        FIXTURE_TEST(memory_follows_the_slots_used_and_not_their_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
