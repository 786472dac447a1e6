#include "fixture.h"

#include <stdlib.h>

static jmp_buf escape;
static scope_t *subject;
static scope_t embedded;
static scope_member_t member;
static probe_t *probe;

/* Runs `body` as a host's protected call does, and tells whether it jumped. */
static bool jumps(void (*body)(void))
{
    scope_mark_t mark = scope_mark(runtime);
    if (setjmp(escape)) {
        assert_ok(scope_unwind(runtime, mark));
        return true;
    }
    body();
    return false;
}

static void jump(probe_t *unused)
{
    (void)unused;
    longjmp(escape, 1);
}

/* On the heap, where ASan reports any later read. */
static void enter_with_lost_frame(scope_t *scope)
{
    scope_frame_t *frame = malloc(sizeof(*frame));
    assert_ok(scope_enter(runtime, scope, frame));
    free(frame);
}

static void jump_from_member(void)
{
    enter_with_lost_frame(subject);
    probe->global.value = 1;
    assert_ok(scope_resume(runtime, &member));
    enter_with_lost_frame(root);
    jump(NULL);
}

TEST(unwinding_restores_the_scope_and_its_globals)
{
    probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *outer = new_scope();
    scope_frame_t frame;
    subject = new_scope();
    scope_member_join(&member, subject);
    assert_ok(scope_enter(runtime, outer, &frame));
    probe->global.value = 2;

    assert_true(jumps(jump_from_member));
    assert_current(outer);
    assert_int_equal(probe->global.value, 2);
    assert_int_equal(read_global(subject, probe), 1);
    assert_ok(scope_leave(runtime, &frame));
    assert_ok(scope_member_leave(&member));
    assert_ok(scope_release(subject));
}

TEST(a_member_that_was_passed_needs_a_reset)
{
    probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    subject = new_scope();
    scope_member_join(&member, subject);
    assert_true(jumps(jump_from_member));
    assert_status(scope_resume(runtime, &member), SCOPE_ERROR_NOT_SUSPENDED);
    assert_status(scope_suspend(runtime, &member), SCOPE_ERROR_OUT_OF_ORDER);
    assert_ok(scope_member_reset(&member));
    assert_ok(scope_resume(runtime, &member));
    assert_current(subject);
    assert_ok(scope_suspend(runtime, &member));
}

TEST(a_mark_does_not_reach_across_a_transfer)
{
    start();
    scope_mark_t mark = scope_mark(runtime);
    subject = new_scope();
    scope_member_join(&member, subject);
    assert_ok(scope_transfer(runtime, &member));
    assert_status(scope_unwind(runtime, mark), SCOPE_ERROR_OUT_OF_ORDER);
    assert_current(subject);
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
}

TEST(a_coroutine_can_die_with_its_frames)
{
    start();
    subject = new_scope();
    scope_member_join(&member, root);
    assert_ok(scope_transfer(runtime, &member));
    enter_with_lost_frame(subject);
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
    assert_ok(scope_member_leave(&member));
    assert_ok(scope_release(subject));
}

TEST(abandoning_forgets_every_frame)
{
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    subject = new_scope();
    scope_member_join(&member, root);
    enter_with_lost_frame(subject);
    assert_ok(scope_transfer(runtime, &member));
    enter_with_lost_frame(subject);
    assert_ok(scope_runtime_abandon(runtime));
    assert_current(root);
    assert_ok(scope_release(subject));
    assert_ok(scope_transfer(runtime, &member));
    assert_current(root);
    assert_ok(scope_transfer(runtime, scope_main(runtime)));
}

static void release_subject(void)
{
    assert_ok(scope_release(subject));
}

TEST(a_release_can_be_repeated_after_its_finalizer_jumped)
{
    probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    subject = new_scope();
    probe->on_finalize = jump;
    assert_true(jumps(release_subject));
    assert_false(jumps(release_subject));
    assert_string_equal(take_events(), "f1 f1 d1 ");
}

TEST(the_globals_come_back_after_a_destroy_jumped)
{
    probe_t *deferred = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    subject = new_scope();
    write_global(subject, deferred, 1);
    probe->on_destroy = jump;
    assert_true(jumps(release_subject));
    assert_null(scope_next(root));
    expect_losses();
}

static void build_embedded(void)
{
    assert_ok(scope_init(runtime, &embedded));
}

TEST(a_scope_whose_init_jumped_counts_as_destroyed)
{
    probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    probe->on_init = jump;
    assert_true(jumps(build_embedded));
    assert_status(scope_destroy(&embedded), SCOPE_ERROR_WRONG_RUNTIME);
    assert_null(scope_next(root));
    expect_losses();
}

static void build_scopes_with_state(void)
{
    build_embedded();
    write_global(&embedded, probe, 1);
    write_global(new_scope(), probe, 2);
}

TEST(every_allocation_can_jump_in_turn)
{
    add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *inherited = add_probe(SCOPE_SLOT_INHERITED, MOVING);
    probe = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    assert_ok(scope_runtime_reuse_memory(runtime, false));
    claim(root, inherited);
    heap.escape = &escape;
    size_t nth = 0;
    do {
        heap_fail(++nth);
        bool has_jumped = jumps(build_scopes_with_state);
        assert_current(root);
        assert_int_equal(read_global(root, probe), OWNER_VALUE);
        scope_status_t status = scope_destroy(&embedded);
        assert_true(status == SCOPE_OK || (has_jumped && status == SCOPE_ERROR_WRONG_RUNTIME));
    } while (heap_has_failed());
    assert_true(nth > 5);
    expect_losses();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(unwinding_restores_the_scope_and_its_globals),
        FIXTURE_TEST(a_member_that_was_passed_needs_a_reset),
        FIXTURE_TEST(a_mark_does_not_reach_across_a_transfer),
        FIXTURE_TEST(a_coroutine_can_die_with_its_frames),
        FIXTURE_TEST(abandoning_forgets_every_frame),
        FIXTURE_TEST(a_release_can_be_repeated_after_its_finalizer_jumped),
        FIXTURE_TEST(the_globals_come_back_after_a_destroy_jumped),
        FIXTURE_TEST(a_scope_whose_init_jumped_counts_as_destroyed),
        FIXTURE_TEST(every_allocation_can_jump_in_turn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
