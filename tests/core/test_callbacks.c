/* Callbacks that call back into the library. */
#include "fixture.h"

static scope_t *subject;
static scope_t embedded;
static scope_member_t member;
static scope_frame_t frame;
static scope_mark_t mark;
static probe_t *other_probe;

static void try_everything(probe_t *probe)
{
    scope_t *created = NULL;
    scope_t unborn;
    scope_snapshot_t *snapshot = NULL;
    scope_parcel_t *parcel = NULL;
    scope_frame_t unused_frame;
    const scope_status_t results[] = {
        scope_enter(runtime, subject, &unused_frame),
        scope_leave(runtime, &frame),
        scope_switch(runtime, subject),
        scope_unwind(runtime, mark),
        scope_resume(runtime, &member),
        scope_suspend(runtime, &member),
        scope_transfer(runtime, &member),
        scope_member_leave(&member),
        scope_new(runtime, &created),
        scope_init(runtime, &unborn),
        scope_release(subject),
        scope_destroy(&embedded),
        scope_finalize(subject),
        scope_claim(subject, probe->key, NULL),
        scope_drop(subject, probe->key),
        scope_load(subject, probe->key),
        scope_capture(subject, &snapshot),
        scope_pack(subject, &parcel),
        scope_runtime_finalize(runtime),
        scope_runtime_abandon(runtime),
        scope_runtime_destroy(runtime),
    };
    for (size_t i = 0; i < sizeof(results) / sizeof(results[0]); i++) {
        assert_status(results[i], SCOPE_ERROR_IN_SWAP);
    }
}

TEST(no_swap_callback_can_switch_or_end_anything)
{
    probe_t *probes[] = {add_probe(SCOPE_SLOT_CLAIMED, MOVING),
                         add_probe(SCOPE_SLOT_LOCAL, DEFERRED)};
    start();
    scope_t *entered = new_scope();
    subject = new_scope();
    mark = scope_mark(runtime);
    scope_member_join(&member, new_scope());
    assert_ok(scope_init(runtime, &embedded));
    assert_ok(scope_release(new_scope()));
    claim(entered, probes[0]);
    for (int i = 0; i < 2; i++) {
        probes[i]->on_swap = try_everything;
        assert_int_equal(read_global(entered, probes[i]), 0);
        assert_null(probes[i]->on_swap);
    }
}

static void use_other_slot(probe_t *probe)
{
    (void)probe;
    claim(scope_current(runtime), other_probe)->value++;
}

static void use_own_slot(probe_t *probe)
{
    state_of(scope_current(runtime), probe)->value = 1;
}

TEST(init_can_use_other_slots)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    other_probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    probe->on_init = use_other_slot;
    assert_int_equal(state_of(root, probe)->value, 0);
    assert_int_equal(state_of(root, other_probe)->value, 1);
}

TEST(an_instance_built_during_its_own_init_wins)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    probe->on_init = use_own_slot;
    assert_int_equal(state_of(root, probe)->value, 1);
    assert_int_equal(probe->instances, 1);
}

static void destroy_embedded(probe_t *probe)
{
    (void)probe;
    assert_ok(scope_destroy(&embedded));
}

TEST(init_can_destroy_the_scope_that_it_is_for)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    void *state = NULL;
    assert_ok(scope_init(runtime, &embedded));
    probe->on_init = destroy_embedded;
    assert_status(scope_get(&embedded, probe->key, &state), SCOPE_ERROR_WRONG_RUNTIME);
}

static void make_subject(probe_t *probe)
{
    (void)probe;
    subject = new_scope();
}

TEST(init_and_destroy_can_make_scopes)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    assert_ok(scope_release(new_scope()));
    probe->on_init = make_subject;
    scope_t *scope = new_scope();
    assert_ptr_not_equal(scope, subject);
    probe->on_destroy = make_subject;
    assert_ok(scope_release(scope));
    assert_int_equal(probe->instances, 2);
    probe->on_destroy = make_subject;
}

static void retain_current(probe_t *probe)
{
    (void)probe;
    scope_retain(scope_current(runtime));
}

static void enter_and_forget(probe_t *probe)
{
    (void)probe;
    assert_status(scope_release(scope_current(runtime)), SCOPE_ERROR_IN_USE);
    assert_ok(scope_enter(runtime, root, &frame));
}

static void leave_entered_in_member(probe_t *probe)
{
    (void)probe;
    scope_t *dying = scope_current(runtime);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, dying, &frame));
    assert_ok(scope_suspend(runtime, &member));
}

TEST(a_finalizer_can_keep_its_scope)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *scope = new_scope();
    scope_member_join(&member, root);
    probe->on_finalize = retain_current;
    assert_ok(scope_release(scope));
    probe->on_finalize = leave_entered_in_member;
    assert_status(scope_release(scope), SCOPE_ERROR_IN_USE);
    assert_ok(scope_member_leave(&member));
    assert_ok(scope_release(scope));
    assert_string_equal(take_events(), "f1 f1 f1 d1 ");
}

TEST(frames_that_a_finalizer_forgets_are_unwound)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    probe->on_finalize = enter_and_forget;
    assert_ok(scope_release(new_scope()));
    assert_string_equal(take_events(), "f1 d1 ");
}

static void release_subject(probe_t *probe)
{
    (void)probe;
    assert_ok(scope_release(subject));
}

TEST(a_finalizer_can_end_the_scope_that_is_next_in_line)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    subject = new_scope();
    new_scope();
    probe->on_finalize = release_subject;
    assert_ok(scope_runtime_finalize(runtime));
    assert_string_equal(take_events(), "f1 f1 d1 ");
}

static void find_subject_dead(probe_t *probe)
{
    void *state = NULL;
    assert_status(scope_get(subject, probe->key, &state), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_enter(runtime, subject, &frame), SCOPE_ERROR_WRONG_RUNTIME);
    assert_ok(scope_release(scope_retain(subject)));
}

TEST(destroy_finds_its_scope_dead)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    subject = new_scope();
    state_of(subject, probe);
    probe->on_destroy = find_subject_dead;
    assert_ok(scope_release(subject));
    assert_null(probe->on_destroy);
}

TEST(state_can_release_a_scope_that_the_runtime_ended_first)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    state_of(new_scope(), probe);
    subject = new_scope();
    new_scope();
    probe->on_destroy = release_subject;
    stop();
    assert_null(probe->on_destroy);
}

static void resume_member(probe_t *probe)
{
    (void)probe;
    assert_ok(scope_resume(runtime, &member));
    assert_current(root);
    assert_ok(scope_suspend(runtime, &member));
}

TEST(no_member_wakes_up_in_a_scope_that_the_runtime_ended)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_member_join(&member, root);
    assert_ok(scope_resume(runtime, &member));
    assert_ok(scope_enter(runtime, new_scope(), &frame));
    assert_ok(scope_suspend(runtime, &member));
    probe->on_destroy = resume_member;
    stop();
    assert_null(probe->on_destroy);
}

TEST(state_that_is_rebuilt_while_the_runtime_ends_is_destroyed_too)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    other_probe = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    start();
    state_of(root, probe);
    probe->on_destroy = use_other_slot;
    stop();
    assert_string_equal(take_events(), "d1 d2 ");
}

static void find_runtime_closed(probe_t *probe)
{
    void *state = NULL;
    scope_slot_t late = {.struct_size = sizeof(late), .name = "late"};
    assert_status(scope_get(scope_root(runtime), other_probe->key, &state),
                  SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_new(runtime, &subject), SCOPE_ERROR_WRONG_RUNTIME);
    assert_status(scope_registry_add(registry, &late, &probe->key), SCOPE_ERROR_SEALED);
}

TEST(the_runtimes_own_instances_find_it_closed)
{
    probe_t *probe = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    other_probe = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    probe->on_init = find_runtime_closed;
    probe->on_destroy = find_runtime_closed;
    start();
    stop();
    assert_true(!probe->on_init && !probe->on_destroy);
}

static void drop_from_subject(probe_t *probe)
{
    assert_ok(scope_drop(subject, probe->key));
}

/* Its heir is the last to hold an instance. */
static probe_t *start_with_orphaned_instance(void)
{
    probe_t *probe = add_probe(SCOPE_SLOT_INHERITED, STILL);
    start();
    claim(root, probe);
    subject = new_scope();
    assert_ok(scope_drop(root, probe->key));
    return probe;
}

TEST(a_claim_survives_a_destroy_that_drops_its_key)
{
    probe_t *probe = start_with_orphaned_instance();
    probe->on_destroy = drop_from_subject;
    probe_state_t *state = claim(subject, probe);
    assert_null(probe->on_destroy);
    assert_true(state->initialized);
    assert_ptr_equal(scope_peek(subject, probe->key), state);
}

TEST(a_claim_fails_if_a_destroy_frees_its_scope)
{
    probe_t *probe = start_with_orphaned_instance();
    probe->on_destroy = release_subject;
    assert_status(scope_claim(subject, probe->key, NULL), SCOPE_ERROR_WRONG_RUNTIME);
}

TEST(init_can_free_the_scope_that_it_is_for)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    /* The second scope shares a block with its store. */
    for (int round = 0; round < 2; round++) {
        new_scope();
        subject = new_scope();
        probe->on_init = release_subject;
        assert_status(scope_claim(subject, probe->key, NULL), SCOPE_ERROR_WRONG_RUNTIME);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(no_swap_callback_can_switch_or_end_anything),
        FIXTURE_TEST(init_can_use_other_slots),
        FIXTURE_TEST(an_instance_built_during_its_own_init_wins),
        FIXTURE_TEST(init_can_destroy_the_scope_that_it_is_for),
        FIXTURE_TEST(init_and_destroy_can_make_scopes),
        FIXTURE_TEST(a_finalizer_can_keep_its_scope),
        FIXTURE_TEST(frames_that_a_finalizer_forgets_are_unwound),
        FIXTURE_TEST(a_finalizer_can_end_the_scope_that_is_next_in_line),
        FIXTURE_TEST(destroy_finds_its_scope_dead),
        FIXTURE_TEST(state_can_release_a_scope_that_the_runtime_ended_first),
        FIXTURE_TEST(no_member_wakes_up_in_a_scope_that_the_runtime_ended),
        FIXTURE_TEST(state_that_is_rebuilt_while_the_runtime_ends_is_destroyed_too),
        FIXTURE_TEST(the_runtimes_own_instances_find_it_closed),
        FIXTURE_TEST(a_claim_survives_a_destroy_that_drops_its_key),
        FIXTURE_TEST(a_claim_fails_if_a_destroy_frees_its_scope),
        FIXTURE_TEST(init_can_free_the_scope_that_it_is_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
