/* Runs one operation in a loop, through the public header, and prints picoseconds per operation.
 * Usage: bench <operation> <iterations> [local=N] [swapped=N] [crowd=N] */
#define _POSIX_C_SOURCE 200809L

#include <scope/scope.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SLOTS = 1100, NAME_SIZE = 24, BATCH = 1000, ROUNDS = 5 };

/* Stands for the host's code: the compiler must assume that it reads and writes all memory. */
#define HOST_CODE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#define CHECK(call)                                                                                \
    do {                                                                                           \
        if ((call) != SCOPE_OK) {                                                                  \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

typedef struct setting {
    scope_runtime_t *runtime;
    scope_t *scope;
    scope_member_t *member; /* of `scope` */
    scope_key_t key;        /* the last local slot */
} setting_t;

typedef void operation_t(const setting_t *setting, long count);

static void measure_enter(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        scope_frame_t frame;
        CHECK(scope_enter(s.runtime, s.scope, &frame));
        HOST_CODE(&frame);
        CHECK(scope_leave(s.runtime, &frame));
        HOST_CODE(&frame);
    }
}

static void measure_resume(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        CHECK(scope_resume(s.runtime, s.member));
        HOST_CODE(s.member);
        CHECK(scope_suspend(s.runtime, s.member));
        HOST_CODE(s.member);
    }
}

static void measure_transfer(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        CHECK(scope_transfer(s.runtime, s.member));
        HOST_CODE(s.member);
        CHECK(scope_transfer(s.runtime, scope_main(s.runtime)));
        HOST_CODE(s.member);
    }
}

static void measure_join(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        scope_member_t member;
        scope_member_join(&member, s.scope);
        HOST_CODE(&member);
        CHECK(scope_member_leave(&member));
    }
}

static void measure_read(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        void *state = NULL;
        CHECK(scope_get(scope_current(s.runtime), s.key, &state));
        HOST_CODE(*(long *)state);
    }
}

static void measure_create(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    scope_t *scope = NULL;
    while (count--) {
        CHECK(scope_new(s.runtime, &scope));
        CHECK(scope_release(scope));
    }
}

static void measure_value(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    scope_t *scope = NULL;
    while (count--) {
        void *state = NULL;
        CHECK(scope_new(s.runtime, &scope));
        CHECK(scope_get(scope, s.key, &state));
        *(long *)state = count;
        CHECK(scope_release(scope));
    }
}

static void measure_embed(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        scope_t scope;
        CHECK(scope_init(s.runtime, &scope));
        CHECK(scope_destroy(&scope));
    }
}

/* Scopes whose lives overlap cannot reuse each other's memory. */
static void measure_batch(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    for (; count > 0; count -= BATCH) {
        scope_t *scopes[BATCH];
        for (int i = 0; i < BATCH; i++) {
            CHECK(scope_new(s.runtime, &scopes[i]));
        }
        for (int i = 0; i < BATCH; i++) {
            CHECK(scope_release(scopes[i]));
        }
    }
}

static operation_t *find_operation(const char *name)
{
    static const struct {
        const char *name;
        operation_t *run;
    } operations[] = {
        {"enter", measure_enter}, {"resume", measure_resume}, {"transfer", measure_transfer},
        {"join", measure_join},   {"read", measure_read},     {"create", measure_create},
        {"value", measure_value}, {"embed", measure_embed},   {"batch", measure_batch},
    };
    for (size_t i = 0; i < sizeof(operations) / sizeof(operations[0]); i++) {
        if (strcmp(operations[i].name, name) == 0) {
            return operations[i].run;
        }
    }
    return NULL;
}

static void swap_long(void *out, void *in, void *global)
{
    *(long *)out = *(long *)global;
    *(long *)global = *(long *)in;
}

static bool init_long(void *state, void *global)
{
    *(long *)state = *(long *)global;
    return true;
}

static void destroy_long(void *state, void *global)
{
    *(long *)global = *(long *)state;
}

static scope_key_t add_slots(scope_registry_t *registry, scope_slot_kind_t kind, long count)
{
    static char names[MAX_SLOTS][NAME_SIZE];
    static long globals[MAX_SLOTS];
    static scope_key_t last;
    while (count-- > 0) {
        CHECK(last < MAX_SLOTS ? SCOPE_OK : SCOPE_ERROR_INVALID);
        snprintf(names[last], NAME_SIZE, "%u", (unsigned)last);
        scope_slot_t slot = {.struct_size = sizeof(slot),
                             .name = names[last],
                             .kind = kind,
                             .state_size = sizeof(long),
                             .context = &globals[last],
                             .init = init_long,
                             .destroy = destroy_long,
                             .swap = kind == SCOPE_SLOT_SWAPPED ? swap_long : NULL};
        CHECK(scope_registry_add(registry, &slot, &last));
    }
    return last;
}

/* `count` more scopes with a member each, and `count` more members of the measured scope. */
static scope_member_t *add_crowd(setting_t s, long count)
{
    scope_member_t *members = calloc((size_t)count * 2 + 1, sizeof(*members));
    for (long i = 0; i < count; i++) {
        scope_t *scope = NULL;
        CHECK(scope_new(s.runtime, &scope));
        scope_member_join(&members[2 * i], scope);
        scope_member_join(&members[2 * i + 1], s.scope);
    }
    return members;
}

static long option(char **arguments, const char *prefix, long fallback)
{
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, prefix, strlen(prefix)) == 0) {
            return strtol(*arguments + strlen(prefix), NULL, 10);
        }
    }
    return fallback;
}

static long long nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static long long fastest_round(operation_t *run, setting_t s, long count)
{
    long long fastest = INT64_MAX;
    for (int round = 0; round < ROUNDS; round++) {
        long long start = nanoseconds();
        run(&s, count);
        long long elapsed = nanoseconds() - start;
        fastest = elapsed < fastest ? elapsed : fastest;
    }
    return fastest;
}

int main(int argc, char **argv)
{
    operation_t *run = argc > 2 ? find_operation(argv[1]) : NULL;
    long per_round = run ? strtol(argv[2], NULL, 10) / ROUNDS : 0;
    if (per_round < 1) {
        fputs("usage: bench <operation> <iterations> [local=N] [swapped=N] [crowd=N]\n", stderr);
        return 2;
    }
    scope_registry_t *registry = NULL;
    scope_runtime_t runtime;
    scope_member_t member;
    setting_t s = {.runtime = &runtime, .member = &member};
    CHECK(scope_registry_new(NULL, &registry));
    s.key = add_slots(registry, SCOPE_SLOT_LOCAL, option(argv, "local=", 1));
    add_slots(registry, SCOPE_SLOT_SWAPPED, option(argv, "swapped=", 0));
    CHECK(scope_runtime_init(&runtime, registry, NULL));
    CHECK(scope_new(&runtime, &s.scope));
    scope_member_join(&member, s.scope);
    scope_member_t *crowd = add_crowd(s, option(argv, "crowd=", 0));

    printf("%lld\n", fastest_round(run, s, per_round) * 1000 / per_round);

    CHECK(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
    free(crowd);
    return 0;
}
