#include "fixture.h"

#include <stdio.h>
#include <string.h>

enum { EVENTS_SIZE = 256 };

static scope_runtime_t the_runtime;
static scope_runtime_t the_other_runtime;
static probe_t probes[MAX_PROBES];
static size_t probe_count;
static bool is_started;
static bool has_losses;
static char events[EVENTS_SIZE];

scope_registry_t *registry;
scope_runtime_t *const runtime = &the_runtime;
scope_runtime_t *const elsewhere = &the_other_runtime;
scope_t *root;

static void record(char event, const probe_t *probe)
{
    size_t used = strlen(events);
    (void)snprintf(events + used, sizeof(events) - used, "%c%s ", event, probe->name);
}

const char *take_events(void)
{
    static char taken[EVENTS_SIZE];
    memcpy(taken, events, sizeof(taken));
    events[0] = '\0';
    return taken;
}

static void run_once(probe_hook_t **hook, probe_t *probe)
{
    probe_hook_t *run = *hook;
    *hook = NULL;
    if (run) {
        run(probe);
    }
}

static bool probe_init(void *memory, void *context)
{
    probe_t *probe = context;
    probe_state_t *state = memory;
    assert_int_equal(state->value, 0);
    assert_false(state->initialized);
    run_once(&probe->on_init, probe);
    state->initialized = !probe->init_fails;
    probe->instances += state->initialized;
    return state->initialized;
}

static bool probe_copy(void *memory, const void *from, void *context)
{
    probe_t *probe = context;
    const probe_state_t *source = from ? from : &probe->global;
    assert_false(((probe_state_t *)memory)->initialized);
    assert_true(source->initialized || source->value == OWNER_VALUE);
    assert_true(from || probe->motion != STILL);
    *(probe_state_t *)memory = (probe_state_t){source->value, !probe->init_fails};
    probe->instances += !probe->init_fails;
    return !probe->init_fails;
}

/* Empties `in`, so that any use of state that is in the globals shows. */
static void probe_swap(void *out, void *in, void *context)
{
    probe_t *probe = context;
    assert_ptr_not_equal(out, in);
    assert_false(((probe_state_t *)out)->initialized);
    *(probe_state_t *)out = probe->global;
    probe->global = *(probe_state_t *)in;
    *(probe_state_t *)in = (probe_state_t){0};
    probe->swaps++;
    run_once(&probe->on_swap, probe);
}

static scope_t *finalizing_scope(const void *state, const probe_t *probe)
{
    bool is_elsewhere = scope_runtime_registry(elsewhere) &&
                        scope_peek(scope_current(elsewhere), probe->key) == state;
    return scope_current(is_elsewhere ? elsewhere : runtime);
}

static void probe_finalize(void *state, void *context)
{
    probe_t *probe = context;
    assert_ptr_equal(state, scope_peek(finalizing_scope(state, probe), probe->key));
    assert_true((probe->motion == STILL ? (probe_state_t *)state : &probe->global)->initialized);
    assert_int_equal(((probe_state_t *)state)->initialized, probe->motion == STILL);
    record('f', probe);
    run_once(&probe->on_finalize, probe);
}

static void probe_visit(void *state, scope_visitor_t *visitor, void *context)
{
    (void)context;
    assert_true(((probe_state_t *)state)->initialized);
    visitor->value(visitor, &((probe_state_t *)state)->value);
}

static void probe_destroy(void *state, void *context)
{
    probe_t *probe = context;
    assert_true(((probe_state_t *)state)->initialized);
    ((probe_state_t *)state)->initialized = false;
    probe->instances--;
    record('d', probe);
    run_once(&probe->on_destroy, probe);
}

static scope_status_t register_probe(scope_slot_kind_t kind, probe_motion_t motion,
                                     scope_crossing_t crossing, probe_t **added)
{
    assert_true(probe_count < MAX_PROBES);
    probe_t *probe = &probes[probe_count];
    *probe = (probe_t){.kind = kind, .motion = motion, .global.value = OWNER_VALUE};
    (void)snprintf(probe->name, sizeof(probe->name), "%u", (unsigned)probe_count + 1);
    scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = probe->name,
        .kind = kind,
        .deferred = motion == DEFERRED,
        .state_size = sizeof(probe_state_t),
        .context = probe,
        .init = probe_init,
        .swap = motion == STILL ? NULL : probe_swap,
        .finalize = probe_finalize,
        .visit = probe_visit,
        .destroy = probe_destroy,
        .crossing = crossing,
        .copy = crossing == SCOPE_CROSSING_STAYS ? NULL : probe_copy,
    };
    scope_status_t status = scope_registry_add(registry, &slot, &probe->key);
    probe_count += status == SCOPE_OK;
    *added = probe;
    return status;
}

scope_status_t try_add_probe(scope_slot_kind_t kind, probe_motion_t motion, probe_t **added)
{
    return register_probe(kind, motion, SCOPE_CROSSING_STAYS, added);
}

probe_t *add_crossing_probe(scope_slot_kind_t kind, probe_motion_t motion,
                            scope_crossing_t crossing)
{
    probe_t *probe = NULL;
    assert_ok(register_probe(kind, motion, crossing, &probe));
    return probe;
}

probe_t *add_probe(scope_slot_kind_t kind, probe_motion_t motion)
{
    return add_crossing_probe(kind, motion, SCOPE_CROSSING_STAYS);
}

scope_status_t try_start(void)
{
    scope_runtime_options_t options = {sizeof(options), &heap_allocator, NULL};
    scope_status_t status = scope_runtime_init(runtime, registry, &options);
    is_started = status == SCOPE_OK;
    root = scope_root(runtime);
    return status;
}

void start(void)
{
    assert_ok(try_start());
}

void start_elsewhere(void)
{
    scope_runtime_options_t options = {sizeof(options), &heap_allocator, NULL};
    assert_ok(scope_runtime_init(elsewhere, registry, &options));
}

void stop(void)
{
    is_started = false;
    assert_ok(scope_runtime_destroy(runtime));
}

void expect_losses(void)
{
    has_losses = true;
}

int fixture_setup(void **unused)
{
    (void)unused;
    heap_reset();
    probe_count = 0;
    is_started = false;
    has_losses = false;
    take_events();
    return scope_registry_new(&heap_allocator, &registry) != SCOPE_OK;
}

int fixture_teardown(void **unused)
{
    (void)unused;
    if (scope_runtime_registry(elsewhere)) {
        assert_ok(scope_runtime_destroy(elsewhere));
    }
    if (is_started) {
        stop();
    }
    scope_registry_free(registry);
    for (size_t i = 0; i < probe_count; i++) {
        assert_int_equal(probes[i].global.value, OWNER_VALUE);
        assert_true(has_losses || probes[i].instances == 0);
    }
    assert_true(has_losses || heap.live == 0);
    heap_reset();
    return 0;
}

scope_t *new_scope(void)
{
    scope_t *scope = NULL;
    assert_ok(scope_new(runtime, &scope));
    return scope;
}

scope_t *new_scope_inside(scope_t *creator)
{
    scope_frame_t frame;
    assert_ok(scope_enter(runtime, creator, &frame));
    scope_t *scope = new_scope();
    assert_ok(scope_leave(runtime, &frame));
    return scope;
}

probe_state_t *state_of(scope_t *scope, const probe_t *probe)
{
    void *state = NULL;
    assert_ok(scope_get(scope, probe->key, &state));
    return state;
}

probe_state_t *claim(scope_t *scope, const probe_t *probe)
{
    void *state = NULL;
    assert_ok(scope_claim(scope, probe->key, &state));
    return state;
}

static void reach_global(scope_t *scope, const probe_t *probe, scope_frame_t *frame)
{
    assert_ok(scope_enter(scope_runtime_of(scope), scope, frame));
    if (probe->motion == DEFERRED) {
        assert_ok(scope_load(scope, probe->key));
    }
}

int read_global(scope_t *scope, const probe_t *probe)
{
    scope_frame_t frame;
    reach_global(scope, probe, &frame);
    int value = probe->global.value;
    assert_ok(scope_leave(scope_runtime_of(scope), &frame));
    return value;
}

void write_global(scope_t *scope, probe_t *probe, int value)
{
    scope_frame_t frame;
    reach_global(scope, probe, &frame);
    probe->global.value = value;
    assert_ok(scope_leave(scope_runtime_of(scope), &frame));
}
