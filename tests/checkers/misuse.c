/* Touches what it has released, once the library has had the chance to reuse the memory.
 * Usage: misuse none | scope | state | dropped | swapped */
#include <scope/scope.h>

#include <stdlib.h>
#include <string.h>

static scope_runtime_t runtime;

static void check(scope_status_t status)
{
    if (status != SCOPE_OK) {
        abort();
    }
}

static void swap_nothing(void *out, void *in, void *context)
{
    (void)out, (void)in, (void)context;
}

static volatile char *state_of(scope_t *scope, scope_key_t key)
{
    void *state = NULL;
    check(scope_get(scope, key, &state));
    return state;
}

int main(int argc, char **argv)
{
    const char *misuse = argv[argc - 1];
    scope_slot_t slot = {.struct_size = sizeof(slot), .name = "slot", .state_size = 1};
    if (strcmp(misuse, "swapped") == 0) {
        slot.kind = SCOPE_SLOT_SWAPPED;
        slot.swap = swap_nothing;
    }
    scope_registry_t *registry = NULL;
    scope_key_t key = 0;
    scope_t *scope = NULL;
    scope_t *next = NULL;
    check(scope_registry_new(NULL, &registry));
    check(scope_registry_add(registry, &slot, &key));
    check(scope_runtime_init(&runtime, registry, NULL));
    check(scope_new(&runtime, &scope));
    volatile char *state = state_of(scope, key);
    if (strcmp(misuse, "dropped") == 0) {
        check(scope_drop(scope, key));
        *state = 1;
    }
    check(scope_release(scope));
    check(scope_new(&runtime, &next));
    *state_of(next, key) = 1;

    if (strcmp(misuse, "scope") == 0) {
        scope_frame_t frame;
        (void)scope_enter(&runtime, scope, &frame);
    } else if (strcmp(misuse, "state") == 0 || strcmp(misuse, "swapped") == 0) {
        *state = 1;
    }
    check(scope_runtime_abandon(&runtime));
    check(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
    return EXIT_SUCCESS;
}
