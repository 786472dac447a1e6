#include "fixture.h"

/* Static, as the runtime's teardown ends the memberships that a test leaves. */
static scope_member_t member;
static scope_member_t other;
static scope_frame_t frame;

TEST(a_member_runs_in_its_own_scope_whoever_resumes_it)
{
    start();
    scope_t *own = new_scope();
    scope_t *resumers = new_scope();
    scope_member_join(&member, own);
    assert_ok(scope_enter(runtime, resumers, &frame));
    assert_ok(scope_resume(runtime, &member));
    assert_current(own);
    assert_ok(scope_suspend(runtime, &member));
    assert_current(resumers);
    assert_ok(scope_leave(runtime, &frame));
}

TEST(its_frames_wait_with_it)
{
    start();
    scope_t *entered = new_scope();
    scope_member_join(&member, root);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, entered, &frame));
    assert_ok(scope_suspend(runtime, &member));
    assert_current(root);
    assert_status(scope_leave(runtime, &frame), SCOPE_ERROR_OUT_OF_ORDER);
    assert_status(scope_release(entered), SCOPE_ERROR_IN_USE);

    assert_ok(scope_resume(runtime, &member));
    assert_current(entered);
    assert_ptr_equal(scope_member_scope(&member), root);
    assert_ok(scope_leave(runtime, &frame));
    assert_ok(scope_suspend(runtime, &member));
}

TEST(members_that_it_resumed_wait_with_it)
{
    start();
    scope_member_join(&member, new_scope());
    scope_member_join(&other, new_scope());
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_resume(runtime, &other));
    assert_ok(scope_suspend(runtime, &member));
    assert_status(scope_resume(runtime, &other), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_suspend(runtime, &other), SCOPE_ERROR_OUT_OF_ORDER);
    assert_status(scope_member_leave(&other), SCOPE_ERROR_IN_USE);

    assert_ok(scope_resume(runtime, &member));
    assert_current(scope_member_scope(&other));
    assert_ok(scope_suspend(runtime, &other));
    assert_ok(scope_suspend(runtime, &member));
}

TEST(a_transfer_exchanges_whole_stacks)
{
    start();
    scope_t *entered = new_scope();
    scope_member_join(&member, new_scope());
    scope_member_join(&other, new_scope());
    assert_ok(scope_enter(runtime, entered, &frame));
    assert_ok(scope_transfer(runtime, &member));
    assert_current(scope_member_scope(&member));
    assert_status(scope_suspend(runtime, &member), SCOPE_ERROR_OUT_OF_ORDER);
    assert_status(scope_release(entered), SCOPE_ERROR_IN_USE);
    assert_ok(scope_transfer(runtime, &other));
    assert_current(scope_member_scope(&other));
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
    assert_current(entered);
    assert_ok(scope_leave(runtime, &frame));
}

TEST(a_running_member_can_only_suspend)
{
    start();
    scope_member_join(&member, root);
    assert_status(scope_suspend(runtime, &member), SCOPE_ERROR_OUT_OF_ORDER);
    assert_ok(scope_resume(runtime, &member));
    assert_status(scope_resume(runtime, &member), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_transfer(runtime, &member), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_member_leave_frame(&member, &frame), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_member_leave(&member), SCOPE_ERROR_IN_USE);
    assert_status(scope_member_reset(&member), SCOPE_ERROR_IN_USE);
    assert_ok(scope_suspend(runtime, &member));
}

TEST(the_main_member_never_leaves)
{
    start();
    scope_member_join(&member, root);
    assert_status(scope_member_leave(scope_main(runtime)), SCOPE_ERROR_IN_USE);
    assert_ok(scope_transfer(runtime, &member));
    assert_status(scope_member_leave(scope_main(runtime)), SCOPE_ERROR_IN_USE);
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
}

TEST(a_member_keeps_a_counted_scope_alive)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *scope = new_scope();
    scope_member_join(&member, scope);
    assert_ok(scope_release(scope));
    assert_int_equal(probe->instances, 1);

    assert_ok(scope_enter(runtime, scope, &frame));
    assert_status(scope_member_leave(&member), SCOPE_ERROR_IN_USE);
    assert_ok(scope_leave(runtime, &frame));
    assert_ok(scope_member_leave(&member));
    assert_string_equal(take_events(), "f1 d1 ");
}

TEST(a_member_outlives_an_embedded_scope)
{
    start();
    scope_t embedded;
    assert_ok(scope_init(runtime, &embedded));
    scope_member_join(&member, &embedded);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, root, &frame));
    assert_status(scope_destroy(&embedded), SCOPE_ERROR_IN_USE);
    assert_ok(scope_suspend(runtime, &member));
    assert_ok(scope_destroy(&embedded));
    assert_null(scope_member_scope(&member));
    assert_status(scope_resume(runtime, &member), SCOPE_ERROR_NOT_SUSPENDED);
}

TEST(a_zeroed_member_belongs_to_no_scope)
{
    start();
    scope_member_t zeroed = {0};
    assert_null(scope_member_scope(&zeroed));
    assert_ok(scope_member_leave(&zeroed));
    assert_status(scope_resume(runtime, &zeroed), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_member_reset(&zeroed), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_suspend(runtime, &zeroed), SCOPE_ERROR_OUT_OF_ORDER);
}

TEST(a_dropped_coroutines_frames_can_be_left_without_running_it)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *entered = new_scope();
    scope_frame_t inner;
    scope_member_join(&member, root);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, entered, &frame));
    assert_ok(scope_enter(runtime, entered, &inner));
    assert_ok(scope_suspend(runtime, &member));

    probe->swaps = 0;
    assert_status(scope_member_leave_frame(&member, &frame), SCOPE_ERROR_OUT_OF_ORDER);
    assert_ok(scope_member_leave_frame(&member, &inner));
    assert_status(scope_release(entered), SCOPE_ERROR_IN_USE);
    assert_ok(scope_member_leave_frame(&member, &frame));
    assert_int_equal(probe->swaps, 0);
    assert_ok(scope_release(entered));
}

TEST(members_are_listed_oldest_first)
{
    start();
    scope_t *scope = new_scope();
    scope_member_t middle;
    scope_member_join(&member, scope);
    scope_member_join(&middle, scope);
    scope_member_join(&other, scope);
    assert_ok(scope_member_leave(&middle));
    assert_ptr_equal(scope_member_next(scope, NULL), &member);
    assert_ptr_equal(scope_member_next(scope, &member), &other);
    assert_null(scope_member_next(scope, &other));
    assert_null(scope_member_next(root, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_member_runs_in_its_own_scope_whoever_resumes_it),
        FIXTURE_TEST(its_frames_wait_with_it),
        FIXTURE_TEST(members_that_it_resumed_wait_with_it),
        FIXTURE_TEST(a_transfer_exchanges_whole_stacks),
        FIXTURE_TEST(a_running_member_can_only_suspend),
        FIXTURE_TEST(the_main_member_never_leaves),
        FIXTURE_TEST(a_member_keeps_a_counted_scope_alive),
        FIXTURE_TEST(a_member_outlives_an_embedded_scope),
        FIXTURE_TEST(a_zeroed_member_belongs_to_no_scope),
        FIXTURE_TEST(a_dropped_coroutines_frames_can_be_left_without_running_it),
        FIXTURE_TEST(members_are_listed_oldest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
