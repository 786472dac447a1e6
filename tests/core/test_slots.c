#include "fixture.h"

#include <stdalign.h>
#include <string.h>

TEST(local_state_is_built_on_first_use)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    scope_t *scope = new_scope();
    assert_null(scope_peek(scope, probe->key));
    assert_int_equal(probe->instances, 0);
    state_of(scope, probe)->value = 1;
    assert_int_equal(state_of(scope, probe)->value, 1);
    assert_int_equal(state_of(root, probe)->value, 0);
    assert_int_equal(state_of(new_scope_inside(scope), probe)->value, 0);
}

TEST(state_never_moves_in_memory)
{
    probe_t *probes[MAX_PROBES];
    probe_state_t *states[MAX_PROBES];
    for (int i = 0; i < MAX_PROBES; i++) {
        probes[i] = add_probe(SCOPE_SLOT_LOCAL, STILL);
    }
    start();
    scope_t *scope = new_scope();
    for (int step = 0; step < MAX_PROBES; step++) {
        int i = step * 77 % MAX_PROBES;
        states[i] = state_of(scope, probes[i]);
    }
    for (int i = 0; i < MAX_PROBES; i++) {
        assert_ptr_equal(state_of(scope, probes[i]), states[i]);
        assert_int_equal(probes[i]->instances, 1);
    }
}

TEST(a_failed_init_can_be_tried_again)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    void *state = NULL;
    probe->init_fails = true;
    assert_status(scope_get(root, probe->key, &state), SCOPE_ERROR_INIT_FAILED);
    assert_null(scope_peek(root, probe->key));
    probe->init_fails = false;
    assert_true(state_of(root, probe)->initialized);
}

TEST(unknown_keys_are_refused)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, STILL);
    start();
    state_of(root, probe);
    const scope_key_t keys[] = {0, 2, UINT32_MAX};
    for (int i = 0; i < 3; i++) {
        void *state = NULL;
        assert_status(scope_get(root, keys[i], &state), SCOPE_ERROR_UNKNOWN_SLOT);
        assert_status(scope_claim(root, keys[i], NULL), SCOPE_ERROR_UNKNOWN_SLOT);
        assert_status(scope_drop(root, keys[i]), SCOPE_ERROR_UNKNOWN_SLOT);
        assert_status(scope_load(root, keys[i]), SCOPE_ERROR_UNKNOWN_SLOT);
        assert_null(scope_peek(root, keys[i]));
    }
}

TEST(swapped_state_follows_the_current_scope)
{
    probe_t *probe = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    start();
    scope_t *scope = new_scope();
    write_global(scope, probe, 1);
    assert_int_equal(probe->global.value, OWNER_VALUE);
    assert_int_equal(state_of(scope, probe)->value, 1);
    assert_int_equal(read_global(new_scope_inside(scope), probe), 0);
    assert_int_equal(read_global(scope, probe), 1);

    probe->swaps = 0;
    assert_int_equal(read_global(root, probe), OWNER_VALUE);
    assert_int_equal(probe->swaps, 0);
}

static void check_that_slots_move(int swapped_count)
{
    probe_t *probes[MAX_PROBES];
    for (int i = 0; i < swapped_count; i++) {
        probes[i] = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    }
    probes[swapped_count] = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    start();
    scope_t *scope = new_scope();
    claim(scope, probes[swapped_count]);
    for (int i = 0; i <= swapped_count; i++) {
        write_global(scope, probes[i], i + 1);
    }
    for (int i = 0; i <= swapped_count; i++) {
        assert_int_equal(probes[i]->global.value, OWNER_VALUE);
        assert_int_equal(read_global(scope, probes[i]), i + 1);
    }
}

TEST(every_slot_moves_whatever_their_number)
{
    for (int count = 0; count <= 6; count++) {
        check_that_slots_move(count);
        assert_int_equal(fixture_teardown(NULL), 0);
        assert_int_equal(fixture_setup(NULL), 0);
    }
}

TEST(claimed_state_is_the_runtimes_until_claimed)
{
    probe_t *probe = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    start();
    scope_t *scope = new_scope();
    assert_int_equal(read_global(scope, probe), OWNER_VALUE);
    assert_int_equal(probe->swaps, 0);

    assert_ptr_equal(claim(scope, probe), claim(scope, probe));
    write_global(scope, probe, 1);
    assert_int_equal(read_global(scope, probe), 1);
    assert_int_equal(read_global(new_scope_inside(scope), probe), OWNER_VALUE);
}

TEST(claiming_and_dropping_in_the_current_scope_move_at_once)
{
    probe_t *probe = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    start();
    assert_ok(scope_claim(root, probe->key, NULL));
    assert_int_equal(probe->global.value, 0);
    assert_ok(scope_drop(root, probe->key));
    assert_int_equal(probe->global.value, OWNER_VALUE);
    assert_string_equal(take_events(), "d1 ");
    assert_ok(scope_drop(root, probe->key));
}

TEST(nothing_moves_between_scopes_that_share_an_instance)
{
    probe_t *probe = add_probe(SCOPE_SLOT_INHERITED, MOVING);
    start();
    scope_t *creator = new_scope();
    scope_frame_t frame;
    claim(creator, probe);
    assert_ok(scope_enter(runtime, creator, &frame));
    probe->global.value = 1;
    probe->swaps = 0;
    assert_int_equal(read_global(new_scope_inside(new_scope()), probe), 1);
    assert_int_equal(probe->swaps, 0);
    assert_ok(scope_leave(runtime, &frame));
}

TEST(inherited_state_lives_until_its_last_heir)
{
    probe_t *probe = add_probe(SCOPE_SLOT_INHERITED, STILL);
    start();
    scope_t *creator = new_scope();
    scope_t *too_early = new_scope_inside(creator);
    claim(creator, probe)->value = 1;
    scope_t *heir = new_scope_inside(creator);
    assert_ptr_equal(state_of(too_early, probe), state_of(root, probe));
    assert_null(scope_peek(heir, probe->key));

    assert_ok(scope_release(creator));
    assert_string_equal(take_events(), "f1 ");
    /* This one reuses the creator's memory, and must not pass for the owner. */
    scope_t *grandchild = new_scope_inside(heir);
    assert_null(scope_peek(grandchild, probe->key));
    assert_int_equal(claim(heir, probe)->value, 0);
    assert_int_equal(state_of(grandchild, probe)->value, 1);
    assert_ok(scope_release(grandchild));
    assert_string_equal(take_events(), "d1 ");
}

TEST(deferred_state_moves_only_when_loaded)
{
    probe_t *probe = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    scope_t *scope = new_scope();
    write_global(scope, probe, 1);
    assert_int_equal(probe->global.value, 1);
    assert_int_equal(read_global(scope, probe), 1);
    assert_int_equal(probe->swaps, 1);
    assert_int_equal(read_global(root, probe), OWNER_VALUE);

    assert_int_equal(read_global(scope, probe), 1);
    assert_ok(scope_release(scope));
    assert_int_equal(probe->global.value, OWNER_VALUE);
}

TEST(calls_refuse_the_wrong_kind_of_slot)
{
    probe_t *swapped = add_probe(SCOPE_SLOT_SWAPPED, MOVING);
    probe_t *deferred = add_probe(SCOPE_SLOT_LOCAL, DEFERRED);
    start();
    assert_status(scope_drop(new_scope(), swapped->key), SCOPE_ERROR_WRONG_KIND);
    assert_status(scope_load(new_scope(), swapped->key), SCOPE_ERROR_WRONG_KIND);
    assert_status(scope_drop(root, deferred->key), SCOPE_ERROR_WRONG_KIND);
}

TEST(a_switch_moves_only_what_differs_among_many_slots)
{
    probe_t *probes[MAX_PROBES];
    for (int i = 0; i < MAX_PROBES; i++) {
        probes[i] = add_probe(SCOPE_SLOT_CLAIMED, MOVING);
    }
    start();
    scope_t *scope = new_scope();
    claim(scope, probes[3]);
    claim(scope, probes[3 + 128]);
    assert_ok(scope_drop(scope, probes[3]->key));
    assert_int_equal(read_global(scope, probes[3 + 128]), 0);
    for (int i = 0; i < MAX_PROBES; i++) {
        assert_int_equal(probes[i]->swaps, i == 3 + 128 ? 2 : 0);
    }
}

static void swap_bytes(void *out, void *in, void *context)
{
    (void)context;
    assert_ptr_not_equal(out, in);
}

TEST(state_of_any_size_is_zeroed_aligned_and_apart)
{
    enum { COUNT = 8 };
    static const char *const names[COUNT] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    static const char zeros[64];
    const size_t sizes[COUNT] = {1, 16, 0, 3, 8, 64, 5, 32};
    const size_t alignments[COUNT] = {1, alignof(max_align_t), 1, 1,
                                      8, alignof(max_align_t), 1, alignof(max_align_t)};
    scope_key_t keys[COUNT];
    for (int i = 0; i < COUNT; i++) {
        scope_slot_t slot = {.struct_size = sizeof(slot), .name = names[i], .state_size = sizes[i]};
        slot.kind = i < 6 ? SCOPE_SLOT_SWAPPED : SCOPE_SLOT_LOCAL;
        slot.swap = i < 6 ? swap_bytes : NULL;
        assert_ok(scope_registry_add(registry, &slot, &keys[i]));
    }
    start();
    scope_t *scope = new_scope();
    for (int i = 0; i < COUNT; i++) {
        void *state = NULL;
        assert_ok(scope_claim(scope, keys[i], &state));
        assert_int_equal((uintptr_t)state % alignments[i], 0);
        assert_memory_equal(state, zeros, sizes[i]);
        memset(state, 1, sizes[i]);
    }
}

TEST(a_claim_copies_what_the_scope_saw)
{
    probe_t *still = add_crossing_probe(SCOPE_SLOT_INHERITED, STILL, SCOPE_CROSSING_COPIED);
    probe_t *moving = add_crossing_probe(SCOPE_SLOT_INHERITED, MOVING, SCOPE_CROSSING_COPIED);
    probe_t *claimed = add_crossing_probe(SCOPE_SLOT_CLAIMED, MOVING, SCOPE_CROSSING_COPIED);
    probe_t *local = add_crossing_probe(SCOPE_SLOT_LOCAL, DEFERRED, SCOPE_CROSSING_COPIED);
    start();
    scope_t *parent = new_scope();
    claim(parent, still)->value = 1;
    claim(parent, moving)->value = 2;
    scope_t *child = new_scope_inside(parent);
    scope_frame_t frame;
    assert_ok(scope_enter(runtime, child, &frame));
    moving->global.value = 3;
    claim(child, still)->value += 10;
    claim(child, moving);
    moving->global.value += 10;
    assert_ok(scope_leave(runtime, &frame));

    assert_int_equal(state_of(parent, still)->value, 1);
    assert_int_equal(state_of(child, still)->value, 11);
    assert_int_equal(read_global(parent, moving), 3);
    assert_int_equal(read_global(child, moving), 13);
    assert_int_equal(claim(child, claimed)->value, OWNER_VALUE);
    assert_int_equal(claim(child, local)->value, 0);
}

TEST(a_failed_copy_leaves_what_was_inherited)
{
    probe_t *probe = add_crossing_probe(SCOPE_SLOT_INHERITED, STILL, SCOPE_CROSSING_COPIED);
    start();
    probe_state_t *inherited = claim(root, probe);
    scope_t *child = new_scope();
    probe->init_fails = true;
    assert_status(scope_claim(child, probe->key, NULL), SCOPE_ERROR_INIT_FAILED);
    assert_ptr_equal(state_of(child, probe), inherited);
}

TEST(a_read_follows_each_claim_and_drop_of_keys_that_share_a_cache_entry)
{
    probe_t *probes[17];
    for (int i = 0; i < 17; i++) {
        probes[i] = add_probe(SCOPE_SLOT_CLAIMED, STILL);
    }
    start();
    scope_t *scope = new_scope();
    scope_t *bystander = new_scope();
    for (int i = 0; i < 17; i += 8) {
        probe_state_t *shared = state_of(scope, probes[i]);
        probe_state_t *own = claim(scope, probes[i]);
        assert_ptr_equal(state_of(scope, probes[(i + 8) % 24]),
                         state_of(root, probes[(i + 8) % 24]));
        assert_ptr_equal(state_of(scope, probes[i]), own);
        assert_ptr_equal(state_of(bystander, probes[i]), shared);
        assert_ok(scope_drop(scope, probes[i]->key));
        assert_ptr_equal(state_of(scope, probes[i]), shared);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(local_state_is_built_on_first_use),
        FIXTURE_TEST(state_never_moves_in_memory),
        FIXTURE_TEST(a_failed_init_can_be_tried_again),
        FIXTURE_TEST(unknown_keys_are_refused),
        FIXTURE_TEST(swapped_state_follows_the_current_scope),
        FIXTURE_TEST(every_slot_moves_whatever_their_number),
        FIXTURE_TEST(claimed_state_is_the_runtimes_until_claimed),
        FIXTURE_TEST(claiming_and_dropping_in_the_current_scope_move_at_once),
        FIXTURE_TEST(nothing_moves_between_scopes_that_share_an_instance),
        FIXTURE_TEST(inherited_state_lives_until_its_last_heir),
        FIXTURE_TEST(deferred_state_moves_only_when_loaded),
        FIXTURE_TEST(calls_refuse_the_wrong_kind_of_slot),
        FIXTURE_TEST(a_switch_moves_only_what_differs_among_many_slots),
        FIXTURE_TEST(state_of_any_size_is_zeroed_aligned_and_apart),
        FIXTURE_TEST(a_claim_copies_what_the_scope_saw),
        FIXTURE_TEST(a_failed_copy_leaves_what_was_inherited),
        FIXTURE_TEST(a_read_follows_each_claim_and_drop_of_keys_that_share_a_cache_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
