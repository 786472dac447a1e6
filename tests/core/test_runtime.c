#include "fixture.h"

TEST(starts_in_the_root_scope)
{
    start();
    assert_current(root);
    assert_ptr_equal(scope_member_scope(scope_main(runtime)), root);
    assert_null(scope_next(root));
}

TEST(refuses_bad_options)
{
    scope_allocator_t half = {.release = heap_allocator.release};
    scope_runtime_options_t unsized = {0};
    scope_runtime_options_t with_half = {sizeof(with_half), &half, NULL};
    assert_status(scope_runtime_init(runtime, registry, &unsized), SCOPE_ERROR_INVALID);
    assert_status(scope_runtime_init(runtime, registry, &with_half), SCOPE_ERROR_INVALID);
}

static bool store_context(void *state, void *context)
{
    *(void **)state = context;
    return true;
}

TEST(slots_with_no_context_get_the_host)
{
    int host = 0;
    scope_key_t key = 0;
    void *state = NULL;
    scope_slot_t slot = {.struct_size = sizeof(slot),
                         .name = "context",
                         .state_size = sizeof(void *),
                         .init = store_context};
    scope_runtime_options_t options = {sizeof(options), NULL, &host};
    assert_ok(scope_registry_add(registry, &slot, &key));
    assert_ok(scope_runtime_init(runtime, registry, &options));
    assert_ok(scope_get(scope_root(runtime), key, &state));
    assert_memory_equal(state, &options.host, sizeof(void *));
    stop();
}

TEST(scopes_and_members_stay_in_their_runtime)
{
    start();
    scope_runtime_t other;
    scope_frame_t frame;
    scope_member_t member;
    assert_ok(scope_runtime_init(&other, registry, NULL));
    scope_member_join(&member, root);
    assert_status(scope_enter(&other, root, &frame), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_switch(&other, root), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_resume(&other, &member), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_transfer(&other, &member), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_unwind(&other, scope_mark(runtime)), SCOPE_ERROR_OUT_OF_ORDER);
    assert_ptr_equal(scope_current(&other), scope_root(&other));
    assert_ok(scope_runtime_destroy(&other));
    assert_ok(scope_member_leave(&member));
}

TEST(cannot_be_destroyed_from_inside)
{
    start();
    scope_frame_t frame;
    scope_member_t member;
    scope_member_join(&member, root);

    assert_ok(scope_enter(runtime, root, &frame));
    assert_status(scope_runtime_destroy(runtime), SCOPE_ERROR_IN_USE);
    assert_ok(scope_leave(runtime, &frame));

    assert_ok(scope_transfer(runtime, &member));
    assert_status(scope_runtime_destroy(runtime), SCOPE_ERROR_IN_USE);
    assert_ok(scope_resume(runtime, scope_main(runtime)));
    assert_status(scope_runtime_destroy(runtime), SCOPE_ERROR_IN_USE);
    assert_ok(scope_suspend(runtime, scope_main(runtime)));
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
    stop();
}

TEST(destroying_it_ends_what_is_left_without_finalizing)
{
    probe_t *local = add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *claimed = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    probe_t *deferred = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    scope_t embedded;
    scope_member_t of_root;
    scope_member_t of_counted;
    assert_ok(scope_init(runtime, &embedded));
    state_of(&embedded, local);
    scope_member_join(&of_root, root);
    scope_member_join(&of_counted, new_scope());
    write_global(scope_member_scope(&of_counted), deferred, 1);
    claim(root, claimed);

    stop();
    assert_string_equal(take_events(), "d3 d1 d2 ");
    assert_null(scope_member_scope(&of_root));
    assert_ok(scope_member_leave(&of_counted));
    assert_status(scope_destroy(&embedded), SCOPE_ERROR_WRONG_RUNTIME);
}

TEST(a_destroyed_runtime_refuses_calls)
{
    start();
    assert_ok(scope_release(new_scope()));
    stop();
    scope_t *counted = NULL;
    scope_t embedded;
    scope_frame_t frame;
    assert_status(scope_new(runtime, &counted), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_init(runtime, &embedded), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_enter(runtime, root, &frame), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_runtime_finalize(runtime), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_runtime_abandon(runtime), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_runtime_destroy(runtime), SCOPE_ERROR_WRONG_RUNTIME);
}

TEST(finalizes_the_newest_scope_first_and_the_root_last)
{
    probe_t *of_older = add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *of_root = add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *of_newer = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    state_of(root, of_root);
    state_of(new_scope(), of_older);
    state_of(new_scope(), of_newer);
    assert_ok(scope_runtime_finalize(runtime));
    assert_string_equal(take_events(), "f3 f1 f2 ");
}

TEST(what_the_globals_held_stays_their_owners)
{
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    add_probe(SCOPE_SLOT_INHERITED, DEFERRED);
    start();
    assert_ok(scope_runtime_finalize(runtime));
    stop();
    assert_string_equal(take_events(), "");
}

TEST(accepts_options_of_an_older_size)
{
    scope_runtime_options_t options = {offsetof(scope_runtime_options_t, allocator),
                                       &heap_allocator, NULL};
    size_t calls = heap.calls;
    assert_ok(scope_runtime_init(runtime, registry, &options));
    assert_int_equal(heap.calls, calls);
    stop();
}

TEST(a_registry_lives_as_long_as_its_last_runtime)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    scope_registry_free(registry);
    registry = NULL;
    assert_true(state_of(new_scope(), probe)->initialized);
    assert_int_equal(scope_registry_find(scope_runtime_registry(runtime), probe->name), probe->key);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(starts_in_the_root_scope),
        FIXTURE_TEST(refuses_bad_options),
        FIXTURE_TEST(slots_with_no_context_get_the_host),
        FIXTURE_TEST(scopes_and_members_stay_in_their_runtime),
        FIXTURE_TEST(cannot_be_destroyed_from_inside),
        FIXTURE_TEST(destroying_it_ends_what_is_left_without_finalizing),
        FIXTURE_TEST(a_destroyed_runtime_refuses_calls),
        FIXTURE_TEST(finalizes_the_newest_scope_first_and_the_root_last),
        FIXTURE_TEST(what_the_globals_held_stays_their_owners),
        FIXTURE_TEST(accepts_options_of_an_older_size),
        FIXTURE_TEST(a_registry_lives_as_long_as_its_last_runtime),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
