/* Scopes that move to another runtime, on one thread. test_scheduler.c has several. */
#include "fixture.h"

static scope_member_t member;
static scope_frame_t frame;
static scope_parcel_t *parcel;

static void move_elsewhere(scope_t *scope)
{
    assert_ok(scope_pack(scope, &parcel));
    assert_null(scope_runtime_of(scope));
    assert_ok(scope_unpack(elsewhere, parcel));
    assert_ptr_equal(scope_runtime_of(scope), elsewhere);
}

static void wait_inside(scope_t *own, scope_t *entered)
{
    scope_member_join(&member, own);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, entered, &frame));
    assert_ok(scope_suspend(runtime, &member));
}

TEST(a_task_moves_with_its_state_its_id_and_the_scope_that_it_entered)
{
    probe_t *local = add_probe(SCOPE_SLOT_LOCAL, STILL);
    probe_t *inherited = add_probe(SCOPE_SLOT_INHERITED, STILL);
    probe_t *unclaimed = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    probe_t *swapped = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *deferred = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    start_elsewhere();
    scope_t *task = new_scope();
    probe_state_t *own = state_of(task, local);
    probe_state_t *common = claim(task, inherited);
    state_of(task, unclaimed);
    write_global(task, swapped, 1);
    write_global(task, deferred, 2);
    scope_t *span = new_scope_inside(task);
    wait_inside(task, span);
    uint64_t id = scope_id(task);

    move_elsewhere(task);
    assert_null(scope_next(root));
    stop();
    assert_int_equal(scope_id(task), id);
    assert_ptr_equal(state_of(task, local), own);
    assert_ptr_equal(state_of(span, inherited), common);
    assert_ptr_equal(state_of(task, unclaimed), state_of(scope_root(elsewhere), unclaimed));
    assert_int_equal(read_global(task, swapped), 1);
    assert_int_equal(read_global(task, deferred), 2);
    assert_ok(scope_resume(elsewhere, &member));
    assert_ptr_equal(scope_current(elsewhere), span);
    assert_ok(scope_leave(elsewhere, &frame));
    assert_ok(scope_suspend(elsewhere, &member));
}

TEST(what_it_inherited_from_a_scope_that_remains_crosses_as_the_slot_says)
{
    probe_t *stays = add_probe(SCOPE_SLOT_INHERITED, STILL);
    probe_t *copied = add_crossing_probe(SCOPE_SLOT_INHERITED, MOVING, SCOPE_CROSSING_COPIED);
    probe_t *shared = add_crossing_probe(SCOPE_SLOT_INHERITED, STILL, SCOPE_CROSSING_SHARED);
    start();
    start_elsewhere();
    scope_t *parent = new_scope();
    claim(parent, stays)->value = 1;
    claim(parent, copied)->value = 2;
    claim(parent, shared);
    scope_t *task = new_scope_inside(parent);
    scope_t *span = new_scope_inside(task);
    wait_inside(task, span);

    move_elsewhere(task);
    assert_int_equal(state_of(task, stays)->value, 0);
    assert_int_equal(read_global(task, copied), 2);
    assert_ptr_not_equal(state_of(task, copied), state_of(parent, copied));
    assert_ptr_equal(state_of(task, copied), state_of(span, copied));
    assert_ptr_equal(state_of(task, shared), state_of(parent, shared));
}

TEST(a_scope_that_something_remaining_needs_cannot_leave)
{
    probe_t *stays = add_probe(SCOPE_SLOT_INHERITED, STILL);
    start();
    scope_t *first = new_scope();
    scope_t *second = new_scope();
    assert_status(scope_pack(root, &parcel), SCOPE_ERROR_IN_USE);

    wait_inside(first, second);
    assert_status(scope_pack(second, &parcel), SCOPE_ERROR_IN_USE);
    assert_ok(scope_resume(runtime, &member));
    assert_status(scope_pack(first, &parcel), SCOPE_ERROR_IN_USE);
    assert_ok(scope_suspend(runtime, &member));

    claim(second, stays);
    scope_t *heir = new_scope_inside(second);
    assert_status(scope_pack(first, &parcel), SCOPE_ERROR_IN_USE);
    assert_ptr_equal(scope_next(root), first);
    assert_ptr_equal(scope_next(first), second);
    assert_ptr_equal(scope_next(second), heir);

    assert_ok(scope_member_leave(&member));
    wait_inside(first, root);
    assert_status(scope_pack(first, &parcel), SCOPE_ERROR_IN_USE);
}

TEST(a_runtime_with_another_allocator_refuses_the_parcel)
{
    start();
    assert_ok(scope_runtime_init(elsewhere, registry, NULL));
    assert_ok(scope_pack(new_scope(), &parcel));
    assert_status(scope_unpack(elsewhere, parcel), SCOPE_ERROR_WRONG_RUNTIME);
    assert_ok(scope_unpack(runtime, parcel));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_task_moves_with_its_state_its_id_and_the_scope_that_it_entered),
        FIXTURE_TEST(what_it_inherited_from_a_scope_that_remains_crosses_as_the_slot_says),
        FIXTURE_TEST(a_scope_that_something_remaining_needs_cannot_leave),
        FIXTURE_TEST(a_runtime_with_another_allocator_refuses_the_parcel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
