#include "fixture.h"

TEST(frames_nest_and_a_scope_can_be_entered_again)
{
    start();
    scope_t *a = new_scope();
    scope_t *b = new_scope();
    scope_t *order[] = {root, a, b, a, a, root};
    scope_frame_t frames[6];
    for (int i = 1; i < 6; i++) {
        assert_ok(scope_enter(runtime, order[i], &frames[i]));
        assert_current(order[i]);
    }
    for (int i = 5; i > 0; i--) {
        assert_ok(scope_leave(runtime, &frames[i]));
        assert_current(order[i - 1]);
    }
}

TEST(leaving_out_of_order_changes_nothing)
{
    start();
    scope_t *scope = new_scope();
    scope_frame_t outer;
    scope_frame_t inner;
    assert_ok(scope_enter(runtime, root, &outer));
    assert_ok(scope_enter(runtime, scope, &inner));
    assert_status(scope_leave(runtime, &outer), SCOPE_ERROR_OUT_OF_ORDER);
    assert_current(scope);
    assert_ok(scope_leave(runtime, &inner));
    assert_status(scope_leave(runtime, &inner), SCOPE_ERROR_OUT_OF_ORDER);
    assert_ok(scope_leave(runtime, &outer));
}

TEST(the_innermost_frame_cannot_be_used_again)
{
    start();
    scope_frame_t frame;
    assert_ok(scope_enter(runtime, root, &frame));
    assert_status(scope_enter(runtime, new_scope(), &frame), SCOPE_ERROR_IN_USE);
    assert_current(root);
    assert_ok(scope_leave(runtime, &frame));
}

TEST(a_switch_needs_no_frame)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *entered = new_scope();
    scope_t *other = new_scope();
    scope_frame_t frame;
    write_global(other, probe, 2);
    assert_ok(scope_enter(runtime, entered, &frame));
    assert_ok(scope_switch(runtime, other));
    assert_current(other);
    assert_int_equal(probe->global.value, 2);
    assert_status(scope_release(other), SCOPE_ERROR_IN_USE);
    assert_ok(scope_switch(runtime, entered));
    assert_int_equal(probe->global.value, 0);
    assert_ok(scope_leave(runtime, &frame));
    assert_current(root);
}

TEST(nothing_on_the_stack_allocates)
{
    add_probe(SCOPE_SLOT_LOCAL, STILL);
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *claimed = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    start();
    scope_t *scope = new_scope();
    scope_frame_t frame;
    scope_member_t member;
    claim(scope, claimed);

    size_t calls = heap.calls;
    scope_mark_t mark = scope_mark(runtime);
    scope_member_join(&member, scope);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_suspend(runtime, &member));
    assert_ok(scope_transfer(runtime, &member));
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
    assert_ok(scope_member_leave(&member));
    assert_ok(scope_enter(runtime, scope, &frame));
    assert_ok(scope_leave(runtime, &frame));
    assert_ok(scope_switch(runtime, scope));
    assert_ok(scope_unwind(runtime, mark));
    assert_int_equal(heap.calls, calls);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(frames_nest_and_a_scope_can_be_entered_again),
        FIXTURE_TEST(leaving_out_of_order_changes_nothing),
        FIXTURE_TEST(the_innermost_frame_cannot_be_used_again),
        FIXTURE_TEST(a_switch_needs_no_frame),
        FIXTURE_TEST(nothing_on_the_stack_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
