/* Runs one operation in a loop, through the public headers, and prints picoseconds per operation.
 * Usage: bench <operation> <iterations> [<option>=N...]
 *   local, swapped, inherited, shared   how many slots of that sort there are; one local by default
 *   values     how many of the last sort a scope uses, spread evenly over its keys
 *   callbacks  0 for slots without `init` and `destroy`
 *   observed   1 for an observer of switches
 *   crowd      how many other scopes, and waiting coroutines, there are */
#define _POSIX_C_SOURCE 200809L

#include <scope/threads.h>
#include <scope/trace.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SLOTS = 1100, MAX_VALUES = 32, NAME_SIZE = 24, BATCH = 1000, ROUNDS = 5 };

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
    scope_member_t *member;     /* of `scope` */
    scope_snapshot_t *snapshot; /* of `scope` */
    long values;
    scope_key_t keys[MAX_VALUES]; /* those that scopes use; `scope` has claimed them */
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
        CHECK(scope_get(scope_current(s.runtime), s.keys[0], &state));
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

static inline void fill(const setting_t *setting, scope_t *scope)
{
    for (long i = 0; i < setting->values; i++) {
        void *state = NULL;
        CHECK(scope_get(scope, setting->keys[i], &state));
        *(long *)state = i;
    }
}

static void measure_values(const setting_t *setting, long count)
{
    while (count--) {
        scope_t *scope = NULL;
        CHECK(scope_new(setting->runtime, &scope));
        fill(setting, scope);
        CHECK(scope_release(scope));
    }
}

static void run_children(const setting_t *setting, long count, bool overrides)
{
    scope_frame_t frame;
    CHECK(scope_enter(setting->runtime, setting->scope, &frame));
    while (count--) {
        scope_t *child = NULL;
        CHECK(scope_new(setting->runtime, &child));
        CHECK(overrides ? scope_claim(child, setting->keys[0], NULL) : SCOPE_OK);
        CHECK(scope_release(child));
    }
    CHECK(scope_leave(setting->runtime, &frame));
}

static void measure_child(const setting_t *setting, long count)
{
    run_children(setting, count, false);
}

static void measure_override(const setting_t *setting, long count)
{
    run_children(setting, count, true);
}

static void measure_cancel(const setting_t *setting, long count)
{
    const setting_t s = *setting;
    while (count--) {
        scope_t *scope = NULL;
        scope_member_t member;
        scope_frame_t frame;
        CHECK(scope_new(s.runtime, &scope));
        scope_member_join(&member, s.scope);
        CHECK(scope_resume(s.runtime, &member));
        CHECK(scope_enter(s.runtime, scope, &frame));
        CHECK(scope_suspend(s.runtime, &member));
        CHECK(scope_member_leave(&member));
        CHECK(scope_release(scope));
    }
}

static void measure_capture(const setting_t *setting, long count)
{
    while (count--) {
        scope_snapshot_t *snapshot = NULL;
        CHECK(scope_capture(setting->scope, &snapshot));
        scope_snapshot_release(snapshot);
    }
}

static void do_nothing(void *argument)
{
    HOST_CODE(argument);
}

static void measure_run(const setting_t *setting, long count)
{
    while (count--) {
        CHECK(scope_snapshot_run(setting->snapshot, do_nothing, NULL));
    }
}

static void measure_move(const setting_t *setting, long count)
{
    while (count--) {
        scope_parcel_t *parcel = NULL;
        CHECK(scope_pack(setting->scope, &parcel));
        CHECK(scope_unpack(setting->runtime, parcel));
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
            fill(setting, scopes[i]);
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
        {"enter", measure_enter},   {"resume", measure_resume},   {"transfer", measure_transfer},
        {"join", measure_join},     {"read", measure_read},       {"create", measure_create},
        {"values", measure_values}, {"child", measure_child},     {"override", measure_override},
        {"cancel", measure_cancel}, {"capture", measure_capture}, {"run", measure_run},
        {"move", measure_move},     {"embed", measure_embed},     {"batch", measure_batch},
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

static bool copy_long(void *state, const void *from, void *global)
{
    *(long *)state = *(const long *)(from ? from : global);
    return true;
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

/* Registers `count` slots like `slot`, and chooses among them the keys that scopes use. */
static void add_slots(scope_registry_t *registry, scope_slot_t slot, long count, setting_t *setting)
{
    static char names[MAX_SLOTS][NAME_SIZE];
    static long globals[MAX_SLOTS];
    static scope_key_t last;
    for (long i = 0; count && i < setting->values; i++) {
        setting->keys[i] = last + 1 + (scope_key_t)(i * count / setting->values);
    }
    while (count-- > 0) {
        CHECK(last < MAX_SLOTS ? SCOPE_OK : SCOPE_ERROR_INVALID);
        snprintf(names[last], NAME_SIZE, "%u", (unsigned)last);
        slot.name = names[last];
        slot.context = &globals[last];
        CHECK(scope_registry_add(registry, &slot, &last));
    }
}

static scope_registry_t *register_slots(char **options, setting_t *setting)
{
    scope_registry_t *registry = NULL;
    CHECK(scope_registry_new(NULL, &registry));
    scope_slot_t slot = {.struct_size = sizeof(slot), .state_size = sizeof(long)};
    if (option(options, "callbacks=", 1)) {
        slot.init = init_long;
        slot.destroy = destroy_long;
    }
    add_slots(registry, slot, option(options, "local=", 1), setting);
    slot.kind = SCOPE_SLOT_SWAPPED;
    slot.swap = swap_long;
    add_slots(registry, slot, option(options, "swapped=", 0), setting);
    slot.kind = SCOPE_SLOT_INHERITED;
    slot.swap = NULL;
    slot.copy = copy_long;
    slot.crossing = SCOPE_CROSSING_COPIED;
    add_slots(registry, slot, option(options, "inherited=", 0), setting);
    slot.crossing = SCOPE_CROSSING_SHARED;
    add_slots(registry, slot, option(options, "shared=", 0), setting);
    return registry;
}

typedef struct waiter {
    scope_member_t member;
    scope_frame_t frame;
} waiter_t;

/* `count` more scopes, each with a member that waits inside a frame. */
static waiter_t *add_crowd(scope_runtime_t *runtime, long count)
{
    waiter_t *waiters = calloc((size_t)count + 1, sizeof(*waiters));
    for (waiter_t *waiter = waiters; waiter != waiters + count; waiter++) {
        scope_t *scope = NULL;
        CHECK(scope_new(runtime, &scope));
        scope_member_join(&waiter->member, scope);
        CHECK(scope_resume(runtime, &waiter->member));
        CHECK(scope_enter(runtime, scope, &waiter->frame));
        CHECK(scope_suspend(runtime, &waiter->member));
    }
    return waiters;
}

static void observe(scope_observer_t *observer, scope_t *from, scope_t *to)
{
    (void)observer, (void)from;
    HOST_CODE(to);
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
    scope_runtime_t runtime;
    scope_member_t member;
    setting_t s = {.runtime = &runtime, .member = &member, .values = option(argv, "values=", 1)};
    if (per_round < 1 || s.values < 0 || s.values > MAX_VALUES) {
        fputs("usage: bench <operation> <iterations> [<option>=N...]\n", stderr);
        return 2;
    }
    scope_registry_t *registry = register_slots(argv, &s);
    scope_observer_t observer = {.switched = observe};
    CHECK(scope_runtime_init(&runtime, registry, NULL));
    CHECK(option(argv, "observed=", 0) ? scope_observer_add(&runtime, &observer) : SCOPE_OK);
    CHECK(scope_new(&runtime, &s.scope));
    for (long i = 0; i < s.values; i++) {
        CHECK(scope_claim(s.scope, s.keys[i], NULL));
    }
    CHECK(scope_capture(s.scope, &s.snapshot));
    CHECK(scope_snapshot_run(s.snapshot, do_nothing, NULL)); /* starts the lent runtime */
    scope_member_join(&member, s.scope);
    waiter_t *crowd = add_crowd(&runtime, option(argv, "crowd=", 0));

    printf("%lld\n", fastest_round(run, s, per_round) * 1000 / per_round);

    scope_snapshot_release(s.snapshot);
    scope_thread_cleanup();
    CHECK(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
    free(crowd);
    return 0;
}
