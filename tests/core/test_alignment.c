#include "check.h"

#include <stdlib.h>
#include <string.h>

enum { KINDS = 4, SIZES = 9, SLOTS = KINDS * SIZES };

static const size_t sizes[SIZES] = {1, 16, 4, 64, 8, 48, 32, 128, 24};
static size_t block_alignment;
static int checks;

/* Aligned as asked, and no better. */
static void *allocate_aligned(size_t size, void *context)
{
    (void)context;
    size_t unit = 2 * block_alignment;
    return (char *)aligned_alloc(unit, (size / unit + 2) * unit) + block_alignment;
}

static void release_aligned(void *block, size_t size, void *context)
{
    (void)size, (void)context;
    free((char *)block - block_alignment);
}

static void check_state(const void *state, const size_t *size)
{
    size_t natural = *size & (0 - *size);
    assert_int_equal((uintptr_t)state % (natural < block_alignment ? natural : block_alignment), 0);
    checks++;
}

static bool check_init(void *state, void *size)
{
    check_state(state, size);
    return true;
}

static bool check_copy(void *state, const void *from, void *size)
{
    check_state(from, size);
    return check_init(state, size);
}

static void check_swap(void *out, void *in, void *size)
{
    check_state(out, size);
    check_state(in, size);
}

static void add_slots(scope_registry_t *registry)
{
    static char names[SLOTS][2];
    for (int i = 0; i < SLOTS; i++) {
        names[i][0] = (char)('A' + i);
        scope_slot_t slot = {.struct_size = sizeof(slot),
                             .name = names[i],
                             .kind = (scope_slot_kind_t)(i / SIZES),
                             .state_size = sizes[i % SIZES],
                             .context = (void *)&sizes[i % SIZES],
                             .init = check_init,
                             .copy = check_copy};
        slot.swap = slot.kind == SCOPE_SLOT_SWAPPED ? check_swap : NULL;
        slot.crossing =
            slot.kind == SCOPE_SLOT_CLAIMED ? SCOPE_CROSSING_SHARED : SCOPE_CROSSING_COPIED;
        scope_key_t key = 0;
        assert_ok(scope_registry_add(registry, &slot, &key));
    }
}

static void use_every_slot(const scope_allocator_t *allocator, size_t alignment)
{
    scope_runtime_options_t options = {sizeof(options), allocator, NULL};
    scope_registry_t *registry = NULL;
    scope_runtime_t runtime;
    block_alignment = alignment;
    checks = 0;
    assert_ok(scope_registry_new(allocator, &registry));
    add_slots(registry);
    assert_ok(scope_runtime_init(&runtime, registry, &options));
    assert_ok(scope_runtime_reuse_memory(&runtime, true));
    for (int round = 0; round < 2; round++) {
        scope_t *scope = NULL;
        scope_snapshot_t *snapshot = NULL;
        assert_ok(scope_new(&runtime, &scope));
        for (scope_key_t key = 1; key <= SLOTS; key++) {
            assert_ok(scope_claim(scope, key, NULL));
        }
        assert_ok(scope_capture(scope, &snapshot));
        assert_ok(scope_restore(&runtime, snapshot, &scope));
        scope_snapshot_release(snapshot);
    }
    assert_ok(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
    assert_true(checks > 4 * SLOTS);
}

TEST(state_is_aligned_for_any_type_of_its_size_as_far_as_the_blocks_are)
{
    const scope_allocator_t aligned = {allocate_aligned, release_aligned, NULL};
    use_every_slot(NULL, alignof(max_align_t));
    for (size_t alignment = 8; alignment <= 128; alignment *= 2) {
        use_every_slot(&aligned, alignment);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_is_aligned_for_any_type_of_its_size_as_far_as_the_blocks_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
