/* Random calls on two runtimes, with snapshots and parcels, in which any callback that may run host
 * code makes more calls. There is no model: each instance checks that it is alive when it is used,
 * and in the end nothing may be left. */
#include "choices.h"
#include "fixture.h"

#include <stdlib.h>

enum { SLOTS = 14, SCOPES = 6, MEMBERS = 3, SNAPSHOTS = 2, MAX_DEPTH = 4, ALIVE = 0x5c09e };

typedef struct instance {
    int mark;
    int slot;
} instance_t;

typedef struct slot_record {
    int index;
    scope_slot_t slot;
    scope_key_t key;
    char name[2];
    instance_t globals[2]; /* each runtime stands for a thread, and so has its own */
} slot_record_t;

static scope_runtime_t runtimes[2];
static int side; /* the runtime whose call is running */
static slot_record_t records[SLOTS];
static int record_count;
static struct {
    scope_t *scope;
    bool is_embedded;
    bool is_reserved; /* a call is making or ending its scope */
} handles[SCOPES];
static struct {
    scope_member_t member;
    scope_frame_t frame;
} tasks[MEMBERS];
static scope_snapshot_t *snapshots[SNAPSHOTS];
static int instances;
static int depth;

static void take_step(void);

static void run_host_code(void)
{
    int caller = side;
    for (int count = depth < MAX_DEPTH && pick(4) == 1 ? 1 + pick(3) : 0; count; count--) {
        take_step();
    }
    side = caller;
}

static void check_alive(const void *state, const slot_record_t *record)
{
    assert_int_equal(((const instance_t *)state)->mark, ALIVE);
    assert_int_equal(((const instance_t *)state)->slot, record->index);
}

static bool make_alive(void *state, const slot_record_t *record)
{
    assert_int_equal(((instance_t *)state)->mark, 0);
    if (depth < MAX_DEPTH && pick(16) == 1) {
        return false;
    }
    *(instance_t *)state = (instance_t){ALIVE, record->index};
    instances++;
    return true;
}

static bool init_instance(void *state, void *record)
{
    run_host_code();
    return make_alive(state, record);
}

static bool copy_instance(void *state, const void *from, void *record)
{
    check_alive(from ? from : &((slot_record_t *)record)->globals[side], record);
    return make_alive(state, record);
}

static void swap_instance(void *out, void *in, void *record)
{
    instance_t *global = &((slot_record_t *)record)->globals[side];
    check_alive(in, record);
    assert_int_equal(((instance_t *)out)->mark, 0);
    *(instance_t *)out = *global;
    *global = *(instance_t *)in;
    ((instance_t *)in)->mark = 0;
}

static void finalize_instance(void *state, void *context)
{
    slot_record_t *record = context;
    check_alive(record->slot.swap ? &record->globals[side] : state, record);
    run_host_code();
}

static void destroy_instance(void *state, void *record)
{
    run_host_code();
    check_alive(state, record);
    ((instance_t *)state)->mark = 0;
    instances--;
}

static void add_slot(slot_record_t *record, int index)
{
    *record = (slot_record_t){.index = index, .name = {(char)('a' + index)}};
    record->globals[0] = record->globals[1] = (instance_t){ALIVE, index};
    scope_slot_t *slot = &record->slot;
    *slot = (scope_slot_t){.struct_size = sizeof(*slot), .name = record->name, .context = record};
    slot->kind = (scope_slot_kind_t)pick(4);
    slot->state_size = sizeof(instance_t) * (pick(3) ? 1 : 5);
    bool has_swap = slot->kind == SCOPE_SLOT_SWAPPED || pick(3) == 1;
    slot->crossing = (scope_crossing_t)pick(has_swap ? 2 : 3);
    /* The others have no callbacks, and take the library's shortest paths. */
    if (has_swap || pick(3)) {
        slot->swap = has_swap ? swap_instance : NULL;
        slot->deferred = has_swap && slot->kind != SCOPE_SLOT_SWAPPED &&
                         (slot->kind == SCOPE_SLOT_LOCAL || pick(2));
        slot->init = init_instance;
        slot->destroy = destroy_instance;
        slot->finalize = pick(2) ? finalize_instance : NULL;
        slot->finalize_order = pick(3);
        slot->copy = slot->crossing == SCOPE_CROSSING_COPIED || pick(2) ? copy_instance : NULL;
    }
    assert_ok(scope_registry_add(registry, slot, &record->key));
}

/* ---- Steps ---- */

/* Also makes its runtime the one that is called. */
static scope_t *turn_to(scope_t *scope)
{
    side = scope_runtime_of(scope) == &runtimes[1];
    return scope;
}

static scope_t *pick_scope(void)
{
    scope_t *scope = handles[pick(SCOPES)].scope;
    return turn_to(scope ? scope : scope_current(&runtimes[pick(2)]));
}

static void end_scope(scope_t *scope, bool is_embedded, int index)
{
    turn_to(scope);
    if ((is_embedded ? scope_destroy(scope) : scope_release(scope)) == SCOPE_OK) {
        free(is_embedded ? scope : NULL);
    } else {
        handles[index].scope = scope;
    }
}

static void step_create_or_end(void)
{
    int index = pick(SCOPES);
    if (handles[index].is_reserved) {
        return;
    }
    scope_t *scope = handles[index].scope;
    handles[index].scope = NULL;
    handles[index].is_reserved = true;
    if (scope) {
        end_scope(scope, handles[index].is_embedded, index);
        handles[index].is_reserved = false;
        return;
    }
    side = pick(2);
    scope_snapshot_t *snapshot = pick(2) ? snapshots[pick(SNAPSHOTS)] : NULL;
    scope_t *embedded = !snapshot && pick(2) ? malloc(sizeof(scope_t)) : NULL;
    scope_status_t status = SCOPE_OK;
    if (snapshot) {
        status = scope_restore(&runtimes[side], scope_snapshot_retain(snapshot), &scope);
        scope_snapshot_release(snapshot);
    } else {
        scope = embedded;
        status = embedded ? scope_init(&runtimes[side], scope) : scope_new(&runtimes[side], &scope);
    }
    handles[index].scope = status == SCOPE_OK ? scope : NULL;
    handles[index].is_embedded = embedded;
    free(status == SCOPE_OK ? NULL : embedded);
    handles[index].is_reserved = false;
}

static void step_use_state(void)
{
    scope_t *scope = pick_scope();
    const slot_record_t *record = &records[pick(record_count)];
    void *state = NULL;
    bool claims = pick(2);
    if ((claims ? scope_claim(scope, record->key, &state)
                : scope_get(scope, record->key, &state))) {
        return;
    }
    void *again = NULL;
    assert_ok(scope_get(scope, record->key, &again));
    assert_ptr_equal(claims ? scope_peek(scope, record->key) : again, state);
    if (record->slot.init && !record->slot.swap) {
        check_alive(state, record);
    } else if (!record->slot.init) {
        int *slot = &((instance_t *)state)->slot;
        assert_true(*slot == 0 || *slot == record->index);
        *slot = record->index;
    }
}

static void step_drop_load_or_finalize(void)
{
    scope_t *scope = pick_scope();
    scope_key_t key = records[pick(record_count)].key;
    int choice = pick(4);
    (void)(choice < 2    ? scope_drop(scope, key)
           : choice == 2 ? scope_load(scope, key)
                         : scope_finalize(scope));
}

static void step_run_inside(void)
{
    scope_t *scope = pick_scope();
    scope_runtime_t *owner = &runtimes[side];
    scope_frame_t frame;
    if (scope_enter(owner, scope, &frame) == SCOPE_OK) {
        take_step();
        take_step();
        turn_to(scope);
        assert_ok(scope_leave(owner, &frame));
    }
}

/* A task joins one scope and waits inside another, or is cancelled. */
static void step_task(void)
{
    int index = pick(MEMBERS);
    scope_member_t *member = &tasks[index].member;
    if (scope_member_scope(member)) {
        turn_to(scope_member_scope(member));
        (void)scope_member_leave(member);
        return;
    }
    scope_t *entered = pick_scope();
    scope_t *scope = pick_scope();
    scope_runtime_t *owner = scope_runtime_of(scope);
    if (owner) {
        scope_member_join(member, scope);
        assert_ok(scope_resume(owner, member));
        (void)scope_enter(owner, entered, &tasks[index].frame);
        assert_ok(scope_suspend(owner, member));
    }
}

static void step_capture(void)
{
    int index = pick(SNAPSHOTS);
    scope_snapshot_t *snapshot = NULL;
    if (pick(4)) {
        (void)scope_capture(pick_scope(), &snapshot);
    }
    scope_snapshot_t *old = snapshots[index];
    snapshots[index] = snapshot;
    scope_snapshot_release(old);
}

static void step_move(void)
{
    scope_parcel_t *parcel = NULL;
    if (scope_pack(pick_scope(), &parcel) == SCOPE_OK) {
        assert_ok(scope_unpack(&runtimes[!side], parcel));
    }
}

static void take_step(void)
{
    static void (*const steps[])(void) = {
        step_create_or_end, step_create_or_end, step_use_state,
        step_use_state,     step_use_state,     step_drop_load_or_finalize,
        step_run_inside,    step_task,          step_capture,
        step_move,
    };
    if (depth < MAX_DEPTH) {
        depth++;
        if (pick(16) == 1) {
            heap_fail(1 + pick(3));
        }
        steps[pick(sizeof(steps) / sizeof(steps[0]))]();
        depth--;
    }
}

void run_sequence(void)
{
    fixture_setup(NULL);
    record_count = 1 + pick(SLOTS);
    for (int i = 0; i < record_count; i++) {
        add_slot(&records[i], i);
    }
    depth = MAX_DEPTH;
    for (side = 0; side < 2; side++) {
        scope_runtime_options_t options = {sizeof(options), &heap_allocator, NULL};
        assert_ok(scope_runtime_init(&runtimes[side], registry, &options));
        assert_ok(scope_runtime_reuse_memory(&runtimes[side], pick(4)));
    }
    for (depth = 0; has_more_steps();) {
        take_step();
    }
    depth = MAX_DEPTH;
    for (side = 0; side < 2; side++) {
        assert_ok(scope_runtime_destroy(&runtimes[side]));
    }
    for (int i = 0; i < SNAPSHOTS; i++) {
        scope_snapshot_release(snapshots[i]);
        snapshots[i] = NULL;
    }
    for (int i = 0; i < SCOPES; i++) {
        free(handles[i].is_embedded ? handles[i].scope : NULL);
        handles[i].scope = NULL;
    }
    assert_int_equal(instances, 0);
    fixture_teardown(NULL);
}
