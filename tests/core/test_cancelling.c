/* Cancelling a coroutine that waits inside frames must not search the other coroutines' stacks.
 * Once searching is forbidden, a bystander's frame is in memory that cannot be read. */
#define _DEFAULT_SOURCE

#include "fixture.h"

#include <sys/mman.h>

enum { TASKS = 5, DEPTH = 3 };

typedef struct task {
    scope_t *scopes[DEPTH];
    scope_member_t member;
    scope_frame_t frames[DEPTH];
} task_t;

static task_t tasks[TASKS];
static scope_member_t bystander;
static scope_frame_t *guarded_frame;

static void start_with_bystander(void)
{
    start();
    guarded_frame = mmap(NULL, sizeof(scope_frame_t), PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    scope_member_join(&bystander, root);
    assert_ok(scope_resume(runtime, &bystander));
    assert_ok(scope_enter(runtime, root, guarded_frame));
    assert_ok(scope_suspend(runtime, &bystander));
}

static void forbid_searching(void)
{
    assert_int_equal(mprotect(guarded_frame, sizeof(scope_frame_t), PROT_NONE), 0);
}

static void start_task(task_t *task, bool is_member_of_first, bool transfers)
{
    for (int i = 0; i < DEPTH; i++) {
        task->scopes[i] = new_scope();
    }
    scope_member_join(&task->member, is_member_of_first ? task->scopes[0] : root);
    assert_ok(transfers ? scope_transfer(runtime, &task->member)
                        : scope_resume(runtime, &task->member));
    for (int i = 0; i < DEPTH; i++) {
        assert_ok(scope_enter(runtime, task->scopes[i], &task->frames[i]));
    }
    assert_ok(transfers ? scope_transfer(runtime, scope_main(runtime))
                        : scope_suspend(runtime, &task->member));
    if (is_member_of_first) {
        assert_ok(scope_release(task->scopes[0]));
        task->scopes[0] = root;
    }
}

static void cancel_task(task_t *task)
{
    assert_ok(scope_member_leave(&task->member));
    for (int i = 0; i < DEPTH; i++) {
        assert_ok(scope_release(task->scopes[i]));
    }
}

TEST(coroutines_that_suspended_are_cancelled_with_no_search)
{
    start_with_bystander();
    forbid_searching();
    for (int i = 0; i < TASKS; i++) {
        start_task(&tasks[i], i % 2, false);
        cancel_task(&tasks[i]);
    }
    assert_null(scope_next(root));
}

TEST(coroutines_that_transferred_are_all_cancelled_with_one_search)
{
    start_with_bystander();
    for (int i = 0; i < TASKS; i++) {
        start_task(&tasks[i], i % 2, true);
    }
    cancel_task(&tasks[0]);
    forbid_searching();
    for (int i = 1; i < TASKS; i++) {
        cancel_task(&tasks[i]);
    }
    assert_null(scope_next(root));
}

TEST(a_scope_that_another_coroutine_waits_in_stays_in_use)
{
    start();
    start_task(&tasks[0], false, false);
    scope_member_join(&bystander, root);
    assert_ok(scope_resume(runtime, &bystander));
    assert_ok(scope_enter(runtime, tasks[0].scopes[1], &tasks[1].frames[0]));
    assert_ok(scope_suspend(runtime, &bystander));
    assert_int_equal(scope_entry_count(tasks[0].scopes[1]), 2);
    assert_ok(scope_member_leave(&tasks[0].member));
    assert_int_equal(scope_entry_count(tasks[0].scopes[1]), 1);
    assert_status(scope_release(tasks[0].scopes[1]), SCOPE_ERROR_IN_USE);
}

TEST(a_scope_that_a_coroutine_entered_and_switched_away_from_stays_in_use)
{
    start();
    scope_t *entered = new_scope();
    scope_member_join(&bystander, root);
    assert_ok(scope_resume(runtime, &bystander));
    assert_ok(scope_enter(runtime, entered, &tasks[0].frames[0]));
    assert_ok(scope_switch(runtime, root));
    assert_ok(scope_suspend(runtime, &bystander));
    assert_status(scope_release(entered), SCOPE_ERROR_IN_USE);
    assert_ok(scope_member_leave(&bystander));
    assert_ok(scope_release(entered));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(coroutines_that_suspended_are_cancelled_with_no_search),
        FIXTURE_TEST(coroutines_that_transferred_are_all_cancelled_with_one_search),
        FIXTURE_TEST(a_scope_that_another_coroutine_waits_in_stays_in_use),
        FIXTURE_TEST(a_scope_that_a_coroutine_entered_and_switched_away_from_stays_in_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
