/* One registry and runtime per test, and "probes": slots that record what is done to them. */
#ifndef TESTS_FIXTURE_H
#define TESTS_FIXTURE_H

#include "check.h"
#include "heap.h"

enum { MAX_PROBES = 200, OWNER_VALUE = -1, PROBE_NAME_SIZE = 16 };

/* How a probe's state gets into its global. */
typedef enum probe_motion { STILL, MOVING, DEFERRED } probe_motion_t;

typedef struct probe_state {
    int value;
    bool initialized;
} probe_state_t;

typedef struct probe probe_t;
typedef void probe_hook_t(probe_t *probe);

struct probe {
    char name[PROBE_NAME_SIZE]; /* its key in decimal */
    scope_key_t key;
    scope_slot_kind_t kind;
    probe_motion_t motion;
    probe_state_t global; /* starts as OWNER_VALUE */
    int instances;
    int swaps;
    bool init_fails; /* and copy */
    /* Host code. Each runs once, at the next call of its callback. */
    probe_hook_t *on_init, *on_swap, *on_finalize, *on_destroy;
};

extern scope_registry_t *registry;
extern scope_runtime_t *const runtime;
extern scope_t *root;
/* Stands for another thread's. It shares the probes' globals, so leave it before using the first.
 */
extern scope_runtime_t *const elsewhere;

/* Teardown destroys the runtime, and checks that nothing leaked and the globals are back. */
int fixture_setup(void **unused);
int fixture_teardown(void **unused);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_setup, fixture_teardown)

scope_status_t try_add_probe(scope_slot_kind_t kind, probe_motion_t motion, probe_t **added);
probe_t *add_probe(scope_slot_kind_t kind, probe_motion_t motion);
/* Unless it stays behind, it has `copy`. */
probe_t *add_crossing_probe(scope_slot_kind_t kind, probe_motion_t motion,
                            scope_crossing_t crossing);
scope_status_t try_start(void);
void start(void);
void start_elsewhere(void);
void stop(void);
/* For a test whose longjmp lost blocks or instances. */
void expect_losses(void);

scope_t *new_scope(void);
scope_t *new_scope_inside(scope_t *creator);
probe_state_t *state_of(scope_t *scope, const probe_t *probe);
probe_state_t *claim(scope_t *scope, const probe_t *probe);
/* The probe's global as code in `scope` sees it. */
int read_global(scope_t *scope, const probe_t *probe);
void write_global(scope_t *scope, probe_t *probe, int value);

/* The finalizes and destroys since the last call, such as "f2 d2 d1 ". */
const char *take_events(void);

#define assert_current(scope) assert_ptr_equal(scope_current(runtime), scope)

#endif
