/* A handler reads the current scope's state while the program builds, drops and frees it. */
#define _XOPEN_SOURCE 700

#include "check.h"

#include <signal.h>
#include <sys/time.h>

enum { SLOTS = 40, STEADY = 20, SAMPLES = 3000, INTERVAL_MICROSECONDS = 100 };

static scope_runtime_t runtime;
static scope_key_t keys[SLOTS];
static volatile sig_atomic_t samples, wrong_samples;

static bool store_key(void *state, void *key)
{
    *(scope_key_t *)state = *(scope_key_t *)key;
    return true;
}

static void spoil(void *state, void *key)
{
    (void)key;
    *(volatile scope_key_t *)state = UINT32_MAX;
}

/* A slot without callbacks stays zero. */
static bool is_whole(const scope_key_t *state, int slot)
{
    return !state || *state == (slot % 2 ? 0 : keys[slot]);
}

static void sample(int number)
{
    (void)number;
    scope_t *scope = scope_current(&runtime);
    bool is_right = scope_id(scope) && scope_peek(scope, keys[STEADY]);
    for (int i = 0; i < SLOTS; i++) {
        is_right &= is_whole(scope_current_state(&runtime, keys[i]), i) &&
                    is_whole(scope_peek(scope, keys[i]), i);
    }
    wrong_samples += !is_right;
    samples++;
}

/* Every scope has the steady slot before it is current, and must never seem to lack it. */
static void live_one_scope(int round, int children)
{
    scope_t *scope = NULL;
    scope_frame_t frame;
    assert_ok(scope_new(&runtime, &scope));
    assert_ok(scope_claim(scope, keys[STEADY], NULL));
    assert_ok(scope_enter(&runtime, scope, &frame));
    for (int i = 0; i < round % SLOTS; i++) {
        assert_ok(scope_claim(scope, keys[(round + i * 7) % SLOTS], NULL));
    }
    if (children) {
        live_one_scope(round / 3, children - 1);
    }
    for (int i = round % 2; i < SLOTS; i += 3) {
        assert_ok(i == STEADY ? SCOPE_OK : scope_drop(scope, keys[i]));
    }
    assert_ok(scope_leave(&runtime, &frame));
    assert_ok(scope_release(scope));
}

/* Once, so that the program advances between samples however slow the handler is. */
static void set_timer(void)
{
    const struct itimerval timer = {.it_value.tv_usec = INTERVAL_MICROSECONDS};
    assert_int_equal(setitimer(ITIMER_REAL, &timer, NULL), 0);
}

TEST(a_handler_sees_whole_state_or_none)
{
    static char names[SLOTS][2];
    scope_registry_t *registry = NULL;
    assert_ok(scope_registry_new(NULL, &registry));
    for (int i = 0; i < SLOTS; i++) {
        names[i][0] = (char)('A' + i);
        scope_slot_t slot = {.struct_size = sizeof(slot),
                             .name = names[i],
                             .kind = i % 3 ? SCOPE_SLOT_LOCAL : SCOPE_SLOT_INHERITED,
                             .state_size = sizeof(scope_key_t),
                             .context = &keys[i],
                             .init = i % 2 ? NULL : store_key,
                             .destroy = i % 2 ? NULL : spoil};
        assert_ok(scope_registry_add(registry, &slot, &keys[i]));
    }
    assert_ok(scope_runtime_init(&runtime, registry, NULL));
    assert_ok(scope_claim(scope_root(&runtime), keys[STEADY], NULL));
    const struct sigaction action = {.sa_handler = sample};
    assert_int_equal(sigaction(SIGALRM, &action, NULL), 0);
    for (int round = 0, timers = 0; samples < SAMPLES; round = (round + 1) % 100000) {
        if (timers == samples && timers++ < SAMPLES) {
            set_timer();
        }
        live_one_scope(round, 1);
    }
    assert_int_equal(wrong_samples, 0);
    assert_ok(scope_runtime_destroy(&runtime));
    scope_registry_free(registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_handler_sees_whole_state_or_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
