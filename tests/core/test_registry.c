#include "fixture.h"

#include <stdio.h>

static void swap_nothing(void *out, void *in, void *context)
{
    (void)out;
    (void)in;
    (void)context;
}

static scope_status_t add(scope_slot_t slot)
{
    scope_key_t key = 0;
    slot.struct_size = slot.struct_size ? slot.struct_size : sizeof(slot);
    scope_status_t status = scope_registry_add(registry, &slot, &key);
    assert_int_equal(key != 0, status == SCOPE_OK);
    return status;
}

TEST(keys_count_up_with_no_cap)
{
    enum { COUNT = 2000 };
    static char names[COUNT][PROBE_NAME_SIZE];
    for (int i = 0; i < COUNT; i++) {
        (void)snprintf(names[i], sizeof(names[i]), "%d", i);
        assert_ok(add((scope_slot_t){.name = names[i]}));
    }
    for (scope_key_t key = 1; key <= COUNT; key++) {
        assert_ptr_equal(scope_registry_slot(registry, key)->name, names[key - 1]);
    }
    assert_null(scope_registry_slot(registry, 0));
    assert_null(scope_registry_slot(registry, COUNT + 1));
}

TEST(refuses_bad_descriptors)
{
    const scope_slot_t bad[] = {
        {.name = NULL},
        {.name = ""},
        {.name = "x", .struct_size = 1},
        {.name = "x", .state_size = SIZE_MAX},
        {.name = "x", .kind = (scope_slot_kind_t)99},
        {.name = "x", .kind = SCOPE_SLOT_LOCAL, .swap = swap_nothing},
        {.name = "x", .kind = SCOPE_SLOT_CLAIMED, .deferred = true},
        {.name = "x", .kind = SCOPE_SLOT_SWAPPED},
        {.name = "x", .kind = SCOPE_SLOT_SWAPPED, .swap = swap_nothing, .deferred = true},
    };
    for (size_t i = 0; i < sizeof(bad) / sizeof(bad[0]); i++) {
        assert_status(add(bad[i]), SCOPE_ERROR_INVALID);
    }
    assert_null(scope_registry_slot(registry, 1));
}

TEST(refuses_sizes_whose_sum_could_overflow)
{
    assert_ok(add((scope_slot_t){.name = "a", .state_size = SIZE_MAX / 5}));
    assert_status(add((scope_slot_t){.name = "b", .state_size = SIZE_MAX / 5}),
                  SCOPE_ERROR_INVALID);
}

TEST(refuses_a_name_twice)
{
    char copy[] = "twice";
    assert_ok(add((scope_slot_t){.name = "twice"}));
    assert_status(add((scope_slot_t){.name = copy}), SCOPE_ERROR_DUPLICATE);
}

TEST(refuses_slots_once_sealed)
{
    scope_registry_seal(registry);
    assert_status(add((scope_slot_t){.name = "late"}), SCOPE_ERROR_SEALED);
}

TEST(the_first_runtime_seals_it_for_good)
{
    start();
    stop();
    assert_status(add((scope_slot_t){.name = "late"}), SCOPE_ERROR_SEALED);
}

TEST(a_runtime_that_fails_to_start_does_not_seal_it)
{
    add_probe(SCOPE_SLOT_CLAIMED, STILL)->init_fails = true;
    assert_status(try_start(), SCOPE_ERROR_INIT_FAILED);
    assert_ok(add((scope_slot_t){.name = "in time"}));
}

TEST(refuses_half_an_allocator)
{
    scope_allocator_t half = {.allocate = heap_allocator.allocate};
    scope_registry_t *other = NULL;
    assert_status(scope_registry_new(&half, &other), SCOPE_ERROR_INVALID);
    assert_null(other);
    scope_registry_free(other);
}

TEST(every_status_has_a_name_and_a_message)
{
#define CHECK_STATUS(status, message)                                                              \
    assert_string_equal(scope_status_name(status), #status);                                       \
    assert_string_equal(scope_status_message(status), message);
    SCOPE_STATUS_MAP(CHECK_STATUS)
    assert_string_equal(scope_status_name((scope_status_t)-1), "SCOPE_ERROR_UNKNOWN");
    assert_string_equal(scope_status_message((scope_status_t)99), "unknown error");
}

TEST(accepts_a_descriptor_of_an_older_size)
{
    /* What lies past its size would be invalid. */
    scope_slot_t slot = {.struct_size = offsetof(scope_slot_t, finalize_order),
                         .name = "old",
                         .crossing = (scope_crossing_t)99};
    scope_key_t key = 0;
    assert_ok(scope_registry_add(registry, &slot, &key));
    assert_int_equal(scope_registry_slot(registry, key)->crossing, SCOPE_CROSSING_STAYS);
    slot.name = "new";
    slot.struct_size = sizeof(slot);
    assert_status(scope_registry_add(registry, &slot, &key), SCOPE_ERROR_INVALID);
}

static void do_nothing(void *state, void *context)
{
    (void)state, (void)context;
}

TEST(refuses_state_that_cannot_cross_as_it_says)
{
    const scope_slot_t slots[] = {
        {.crossing = SCOPE_CROSSING_COPIED, .destroy = do_nothing},
        {.crossing = SCOPE_CROSSING_COPIED, .swap = swap_nothing},
        {.crossing = SCOPE_CROSSING_SHARED, .swap = swap_nothing},
    };
    for (size_t i = 0; i < sizeof(slots) / sizeof(slots[0]); i++) {
        scope_slot_t slot = slots[i];
        scope_key_t key = 0;
        slot.struct_size = sizeof(slot);
        slot.name = "x";
        slot.kind = SCOPE_SLOT_INHERITED;
        assert_status(scope_registry_add(registry, &slot, &key), SCOPE_ERROR_INVALID);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(keys_count_up_with_no_cap),
        FIXTURE_TEST(refuses_bad_descriptors),
        FIXTURE_TEST(refuses_sizes_whose_sum_could_overflow),
        FIXTURE_TEST(refuses_a_name_twice),
        FIXTURE_TEST(refuses_slots_once_sealed),
        FIXTURE_TEST(the_first_runtime_seals_it_for_good),
        FIXTURE_TEST(a_runtime_that_fails_to_start_does_not_seal_it),
        FIXTURE_TEST(refuses_half_an_allocator),
        FIXTURE_TEST(every_status_has_a_name_and_a_message),
        FIXTURE_TEST(accepts_a_descriptor_of_an_older_size),
        FIXTURE_TEST(refuses_state_that_cannot_cross_as_it_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
