/* Random calls, valid or not, against the model. Callbacks make calls too. */
#include "choices.h"
#include "model.h"

#include <stdlib.h>

enum { FEW_SLOTS = 12 };

typedef struct model_scope {
    scope_t *real; /* NULL unless it is alive */
    bool counted;
    int host_references;
    unsigned birth;
} model_scope_t;

static model_scope_t scopes[SCOPE_COUNT];
static struct {
    scope_mark_t real;
    int depth;
    int bottom;
    unsigned top_serial;
} mark;
static bool is_nested;

static void take_step(void);
static void check_everything(void);

static int pick_live_scope(void)
{
    int scope = pick(SCOPE_COUNT);
    return scopes[scope].real ? scope : current();
}

static scope_member_t *real_member(int member)
{
    return member ? &members[member].real : scope_main(runtime);
}

static bool expect(scope_status_t actual, bool succeeds, scope_status_t error)
{
    assert_status(actual, succeeds ? SCOPE_OK : error);
    return succeeds;
}

static bool had_memory(scope_status_t status)
{
    return expect(status, !heap_has_failed(), SCOPE_ERROR_NO_MEMORY);
}

static int references(int scope)
{
    int count = scopes[scope].host_references;
    for (int i = 0; i < MEMBER_COUNT; i++) {
        count += members[i].scope == scope;
    }
    return count;
}

static bool can_lose_a_reference(int scope)
{
    return !scopes[scope].counted || references(scope) > 1 || !is_in_use(scope);
}

static void forget_member(int member)
{
    cut_stack(&members[member].parked, 0);
    members[member].scope = NONE;
}

static void end_scope(int scope)
{
    for (int i = 0; i < MEMBER_COUNT; i++) {
        if (members[i].scope == scope) {
            forget_member(i);
        }
    }
    state_death(scope);
    if (scope && !scopes[scope].counted) {
        free(scopes[scope].real);
    }
    scopes[scope] = (model_scope_t){0};
}

static void end_if_unreferenced(int scope)
{
    if (scopes[scope].counted && !references(scope)) {
        state_finalize(scope);
        end_scope(scope);
    }
}

/* ---- Steps ---- */

static void step_create(void)
{
    int scope = pick(SCOPE_COUNT);
    if (scopes[scope].real) {
        return;
    }
    bool counted = pick(2);
    scope_t *embedded = counted ? NULL : malloc(sizeof(scope_t));
    scope_t *real = embedded;
    if (had_memory(counted ? scope_new(runtime, &real) : scope_init(runtime, embedded))) {
        static unsigned births;
        scopes[scope] = (model_scope_t){real, counted, counted, ++births};
        state_birth(scope);
    } else {
        free(embedded);
    }
}

static void step_retain(void)
{
    model_scope_t *scope = &scopes[pick_live_scope()];
    if (scope->host_references < 2) {
        scope_retain(scope->real);
        scope->host_references += scope->counted;
    }
}

static void step_release(void)
{
    int scope = pick_live_scope();
    if (scopes[scope].host_references && expect(scope_release(scopes[scope].real),
                                                can_lose_a_reference(scope), SCOPE_ERROR_IN_USE)) {
        scopes[scope].host_references--;
        end_if_unreferenced(scope);
    }
}

static void step_destroy(void)
{
    int scope = pick_live_scope();
    scope_status_t status = scope_destroy(scopes[scope].real);
    if (scope == 0 || scopes[scope].counted) {
        assert_status(status, SCOPE_ERROR_WRONG_KIND);
    } else if (expect(status, !is_in_use(scope), SCOPE_ERROR_IN_USE)) {
        end_scope(scope);
    }
}

static void step_finalize(void)
{
    int scope = pick_live_scope();
    assert_ok(scope_finalize(scopes[scope].real));
    state_finalize(scope);
}

static void step_enter(void)
{
    if (frame_count < MAX_FRAMES) {
        int scope = pick_live_scope();
        scope_frame_t *frame = malloc(sizeof(*frame));
        assert_ok(scope_enter(runtime, scopes[scope].real, frame));
        push_frame(scope, frame);
    }
}

static void step_leave(void)
{
    int member = pick(4) ? NONE : pick(MEMBER_COUNT);
    levels_t *stack = member == NONE ? &running : &members[member].parked;
    int depth = stack->depth - 1 - (pick(4) == 0);
    scope_frame_t *frame = depth > 0 ? stack->at[depth].frame : NULL;
    if (frame && expect(member == NONE ? scope_leave(runtime, frame)
                                       : scope_member_leave_frame(real_member(member), frame),
                        depth == stack->depth - 1, SCOPE_ERROR_OUT_OF_ORDER)) {
        cut_stack(stack, depth);
    }
}

static void step_switch_and_back(void)
{
    int *top = &running.at[running.depth - 1].scope;
    int before = *top;
    *top = pick_live_scope();
    assert_ok(scope_switch(runtime, scopes[*top].real));
    state_check_scope(*top, scope_current(runtime));
    *top = before;
    assert_ok(scope_switch(runtime, scopes[before].real));
}

static void step_mark(void)
{
    mark.real = scope_mark(runtime);
    mark.depth = running.depth;
    mark.bottom = running.at[0].member;
    mark.top_serial = running.at[running.depth - 1].serial;
}

static void step_unwind(void)
{
    if (mark.bottom != running.at[0].member) {
        assert_status(scope_unwind(runtime, mark.real), SCOPE_ERROR_OUT_OF_ORDER);
    } else if (mark.depth <= running.depth &&
               running.at[mark.depth - 1].serial == mark.top_serial) {
        cut_stack(&running, mark.depth);
        assert_ok(scope_unwind(runtime, mark.real));
    }
}

static void abandon(void)
{
    for (int i = 0; i < MEMBER_COUNT; i++) {
        if (members[i].scope != NONE) {
            park_empty(i);
        }
    }
    cut_stack(&running, 0);
    move_levels(&members[0].parked, 0, &running);
    assert_ok(scope_runtime_abandon(runtime));
}

static void step_join(void)
{
    int member = pick(MEMBER_COUNT);
    if (members[member].scope == NONE) {
        members[member].scope = pick_live_scope();
        scope_member_join(real_member(member), scopes[members[member].scope].real);
        park_empty(member);
    }
}

static void step_member_leave(void)
{
    int member = pick(MEMBER_COUNT);
    int scope = members[member].scope;
    scope_status_t status = scope_member_leave(real_member(member));
    if (scope == NONE) {
        assert_ok(status);
    } else if (expect(status, member && !is_on_a_stack(member) && can_lose_a_reference(scope),
                      SCOPE_ERROR_IN_USE)) {
        forget_member(member);
        end_if_unreferenced(scope);
    }
}

static void step_reset(void)
{
    int member = pick(MEMBER_COUNT);
    scope_status_t status = scope_member_reset(real_member(member));
    if (members[member].scope == NONE) {
        assert_status(status, SCOPE_ERROR_NOT_SUSPENDED);
    } else if (expect(status, !is_on_a_stack(member), SCOPE_ERROR_IN_USE)) {
        park_empty(member);
    }
}

static void step_resume(void)
{
    int member = pick(MEMBER_COUNT);
    levels_t *parked = &members[member].parked;
    if (expect(scope_resume(runtime, real_member(member)), parked->depth,
               SCOPE_ERROR_NOT_SUSPENDED)) {
        move_levels(parked, 0, &running);
    }
}

static void step_suspend(void)
{
    int member = pick(MEMBER_COUNT);
    int depth = depth_of_member(&running, member);
    if (expect(scope_suspend(runtime, real_member(member)), depth > 0, SCOPE_ERROR_OUT_OF_ORDER)) {
        move_levels(&running, depth, &members[member].parked);
    }
}

static void step_transfer(void)
{
    int member = pick(MEMBER_COUNT);
    levels_t *parked = &members[member].parked;
    if (expect(scope_transfer(runtime, real_member(member)), parked->depth,
               SCOPE_ERROR_NOT_SUSPENDED)) {
        move_levels(&running, 0, &members[running.at[0].member].parked);
        move_levels(parked, 0, &running);
    }
}

static void step_write(void)
{
    int scope = pick_live_scope();
    int slot = pick(slot_count);
    void *state = NULL;
    if (had_memory(scope_get(scopes[scope].real, slots[slot]->key, &state))) {
        state_get(scope, slot);
        state_write(scope, scopes[scope].real, slot, 1 + pick(1000000));
    }
}

static void step_claim(void)
{
    int scope = pick_live_scope();
    int slot = pick(slot_count);
    if (had_memory(scope_claim(scopes[scope].real, slots[slot]->key, NULL))) {
        state_claim(scope, slot);
        state_write(scope, scopes[scope].real, slot, 1 + pick(1000000));
    }
}

static void take_nested_steps(probe_t *probe)
{
    probe->on_init = NULL;
    probe->on_destroy = NULL;
    for (int count = 1 + pick(6); count; count--) {
        take_step();
        check_everything();
    }
}

/* The model goes first, as `destroy` finds the instance already gone. */
static void step_drop(void)
{
    int scope = pick_live_scope();
    int slot = pick(slot_count);
    scope_status_t expected = state_drop(scope, slot);
    bool nests = !is_nested && !heap.failing_call;
    if (nests) {
        is_nested = true;
        slots[slot]->on_destroy = take_nested_steps;
    }
    assert_status(scope_drop(scopes[scope].real, slots[slot]->key), expected);
    if (nests) {
        is_nested = false;
        slots[slot]->on_destroy = NULL;
    }
}

static int claiming_scope;

/* Half of the time the callback drops the very key that is being claimed. */
static void meddle_with_claim(probe_t *probe)
{
    if (pick(2)) {
        scope_status_t expected = state_drop(claiming_scope, (int)probe->key - 1);
        assert_status(scope_drop(scopes[claiming_scope].real, probe->key), expected);
    }
    take_nested_steps(probe);
}

/* `init` runs before the claim has changed anything, and `destroy` after it has changed all. */
static void step_claim_with_callback(void)
{
    if (is_nested || heap.failing_call) {
        return;
    }
    int scope = claiming_scope = pick_live_scope();
    int slot = pick(slot_count);
    unsigned birth = scopes[scope].birth;
    probe_t *probe = slots[slot];
    if (pick(2)) {
        probe->on_init = meddle_with_claim;
    } else {
        state_claim(scope, slot);
        probe->on_destroy = meddle_with_claim;
    }
    void *state = NULL;
    is_nested = true;
    scope_status_t status = scope_claim(scopes[scope].real, probe->key, &state);
    is_nested = false;
    probe->on_init = NULL;
    probe->on_destroy = NULL;
    if (expect(status, scopes[scope].real && scopes[scope].birth == birth,
               SCOPE_ERROR_WRONG_RUNTIME)) {
        assert_ptr_equal(state, scope_peek(scopes[scope].real, probe->key));
        state_claim(scope, slot);
    }
}

static void step_load(void)
{
    int scope = pick_live_scope();
    int slot = pick(slot_count);
    scope_status_t status = scope_load(scopes[scope].real, slots[slot]->key);
    if (slots[slot]->motion != DEFERRED) {
        assert_status(status, SCOPE_ERROR_WRONG_KIND);
    } else if (had_memory(status)) {
        state_load(scope, slot);
    }
}

/* ---- The run ---- */

static void take_step(void)
{
    /* Listed more than once to be likelier. */
    static void (*const steps[])(void) = {
        step_create,
        step_create,
        step_retain,
        step_release,
        step_release,
        step_destroy,
        step_finalize,
        step_enter,
        step_enter,
        step_leave,
        step_leave,
        step_leave,
        step_mark,
        step_unwind,
        step_switch_and_back,
        step_join,
        step_join,
        step_member_leave,
        step_reset,
        step_resume,
        step_suspend,
        step_suspend,
        step_transfer,
        step_write,
        step_write,
        step_claim,
        step_claim,
        step_drop,
        step_load,
        step_claim_with_callback,
        step_claim_with_callback,
    };
    if (pick(8) == 0) {
        heap_fail(1 + pick(3));
    }
    if (pick(300)) {
        steps[pick(sizeof(steps) / sizeof(steps[0]))]();
    } else {
        abandon();
    }
    assert_false(heap_has_failed());
}

static void check_everything(void)
{
    int alive = 0;
    assert_current(scopes[current()].real);
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        if (scopes[scope].real) {
            state_check_scope(scope, scopes[scope].real);
            alive++;
        }
    }
    for (scope_t *scope = root; scope; scope = scope_next(scope)) {
        alive--;
    }
    assert_int_equal(alive, 0);
    for (int i = 0; i < MEMBER_COUNT; i++) {
        int scope = members[i].scope;
        assert_ptr_equal(scope_member_scope(real_member(i)),
                         scope == NONE ? NULL : scopes[scope].real);
    }
    state_check_totals();
}

/* Now and then there are more moving slots than a word has bits. */
static void add_random_slots(void)
{
    bool is_many = pick(16) == 0;
    slot_count = is_many ? MAX_PROBES : 1 + pick(FEW_SLOTS);
    for (int i = 0; i < slot_count; i++) {
        scope_slot_kind_t kind = (scope_slot_kind_t)pick(4);
        probe_motion_t motion = is_many && pick(2) ? MOVING : (probe_motion_t)pick(3);
        if (kind == SCOPE_SLOT_SWAPPED) {
            motion = MOVING;
        } else if (kind == SCOPE_SLOT_LOCAL && motion == MOVING) {
            motion = STILL;
        }
        slots[i] = add_probe(kind, motion);
    }
}

void run_sequence(void)
{
    fixture_setup(NULL);
    add_random_slots();
    start();
    assert_ok(scope_runtime_reuse_memory(runtime, pick(4)));
    stacks_start();
    state_start();
    scopes[0] = (model_scope_t){.real = root};
    step_mark();
    while (has_more_steps()) {
        take_step();
        check_everything();
    }
    abandon();
    stop();
    for (int scope = 0; scope < SCOPE_COUNT; scope++) {
        end_scope(scope);
    }
    fixture_teardown(NULL);
}
