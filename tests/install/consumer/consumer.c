/* A user's program, in the part of C that is also C++. Prints the version, or fails. */
#include <scope/scope.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition)
{
    if (!condition) {
        exit(EXIT_FAILURE);
    }
}

static int *counter(scope_runtime_t *runtime, scope_key_t key)
{
    void *state = NULL;
    require(scope_get(scope_current(runtime), key, &state) == SCOPE_OK);
    return (int *)state;
}

int main(void)
{
    scope_registry_t *registry = NULL;
    scope_runtime_t runtime;
    scope_t *scope = NULL;
    scope_frame_t frame;
    scope_key_t key = 0;
    scope_slot_t slot;
    memset(&slot, 0, sizeof(slot));
    slot.struct_size = sizeof(slot);
    slot.name = "counter";
    slot.state_size = sizeof(int);

    require(scope_registry_new(NULL, &registry) == SCOPE_OK);
    require(scope_registry_add(registry, &slot, &key) == SCOPE_OK);
    require(scope_runtime_init(&runtime, registry, NULL) == SCOPE_OK);
    /* The second round reuses the memory of the first, through the inline paths. */
    for (int round = 0; round < 2; round++) {
        require(scope_new(&runtime, &scope) == SCOPE_OK);
        require(scope_enter(&runtime, scope, &frame) == SCOPE_OK);
        require(++*counter(&runtime, key) == 1);
        require(scope_release(scope) == SCOPE_ERROR_IN_USE);
        require(scope_leave(&runtime, &frame) == SCOPE_OK);
        require(*counter(&runtime, key) == 0);
        require(scope_release(scope) == SCOPE_OK);
    }
    require(scope_runtime_destroy(&runtime) == SCOPE_OK);
    scope_registry_free(registry);
    require(scope_version_number() == SCOPE_VERSION_NUMBER);
    require(strcmp(scope_version(), SCOPE_VERSION) == 0);
    printf("%d.%d.%d\n", SCOPE_VERSION_MAJOR, SCOPE_VERSION_MINOR, SCOPE_VERSION_PATCH);
    return EXIT_SUCCESS;
}
