/* The order of last work, and the test for whether there is any. */
#include "fixture.h"

#include <string.h>

typedef struct job {
    char name[2];
    int global;
} job_t;

static char finished[8];

static void swap_job(void *out, void *in, void *job)
{
    *(int *)out = ((job_t *)job)->global;
    ((job_t *)job)->global = *(int *)in;
}

static void finish_job(void *state, void *job)
{
    (void)state;
    finished[strlen(finished)] = ((job_t *)job)->name[0];
    ((job_t *)job)->global = 0;
}

static bool has_work(const void *state, bool in_globals, void *job)
{
    return in_globals ? ((job_t *)job)->global : *(const int *)state;
}

static scope_key_t add_job(job_t *job, scope_slot_kind_t kind, int order, bool tells)
{
    scope_slot_t slot = {.struct_size = sizeof(slot),
                         .name = job->name,
                         .kind = kind,
                         .state_size = sizeof(int),
                         .context = job,
                         .swap = swap_job,
                         .finalize = finish_job,
                         .finalize_order = order,
                         .pending = tells ? has_work : NULL};
    scope_key_t key = 0;
    assert_ok(scope_registry_add(registry, &slot, &key));
    memset(finished, 0, sizeof(finished));
    return key;
}

TEST(lower_orders_run_first_and_equals_in_reverse)
{
    static job_t jobs[] = {{"a", 0}, {"b", 0}, {"c", 0}, {"d", 0}, {"e", 0}};
    add_job(&jobs[0], SCOPE_SLOT_SWAPPED, 0, false);
    scope_key_t first = add_job(&jobs[1], SCOPE_SLOT_CLAIMED, -1, false);
    add_job(&jobs[2], SCOPE_SLOT_SWAPPED, 5, false);
    scope_key_t equal = add_job(&jobs[3], SCOPE_SLOT_INHERITED, 0, false);
    add_job(&jobs[4], SCOPE_SLOT_SWAPPED, 0, false);
    start();
    scope_t *scope = new_scope();
    assert_ok(scope_claim(scope, equal, NULL));
    assert_ok(scope_claim(scope, first, NULL));
    assert_false(scope_is_pending(scope));
    assert_ok(scope_release(scope));
    assert_string_equal(finished, "bedac");
}

static void check_pending(scope_slot_kind_t kind)
{
    static job_t job = {"j", 0};
    scope_key_t key = add_job(&job, kind, 0, true);
    start();
    scope_t *scope = new_scope();
    assert_ok(scope_claim(scope, key, NULL));
    assert_ok(scope_finalize(scope));
    assert_string_equal(finished, "");

    scope_frame_t frame;
    assert_ok(scope_enter(runtime, scope, &frame));
    job.global = 1;
    assert_true(scope_is_pending(scope));
    assert_ok(scope_leave(runtime, &frame));
    assert_true(scope_is_pending(scope));
    assert_false(scope_is_pending(root));

    assert_ok(scope_finalize(scope));
    assert_false(scope_is_pending(scope));
    assert_ok(scope_release(scope));
    assert_string_equal(finished, "j");
}

TEST(swapped_state_is_finalized_only_while_pending)
{
    check_pending(SCOPE_SLOT_SWAPPED);
}

TEST(claimed_state_is_finalized_only_while_pending)
{
    check_pending(SCOPE_SLOT_CLAIMED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(lower_orders_run_first_and_equals_in_reverse),
        FIXTURE_TEST(swapped_state_is_finalized_only_while_pending),
        FIXTURE_TEST(claimed_state_is_finalized_only_while_pending),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
