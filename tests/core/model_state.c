#include "model.h"

#include <stdlib.h>

typedef struct instance {
    int value;
    int owner;
    int holders;
} instance_t;

probe_t *slots[MAX_PROBES];
int slot_count;

static instance_t shared[MAX_PROBES];
static instance_t *held[SCOPE_COUNT][MAX_PROBES];
static instance_t *loaded[MAX_PROBES];
static int instance_counts[MAX_PROBES];

static bool has_own_kind(int slot)
{
    return slots[slot]->kind == SCOPE_SLOT_LOCAL || slots[slot]->kind == SCOPE_SLOT_SWAPPED;
}

/* Whether the scope's own instance is what the globals held at the start. */
static bool is_owners(int scope, int slot)
{
    return scope == 0 && has_own_kind(slot) && slots[slot]->motion != STILL;
}

/* NULL for local state that is not built yet. */
static instance_t *seen(int scope, int slot)
{
    if (held[scope][slot]) {
        return held[scope][slot];
    }
    return is_owners(scope, slot) || !has_own_kind(slot) ? &shared[slot] : NULL;
}

static bool owns(int scope, int slot)
{
    return held[scope][slot] && held[scope][slot]->owner == scope;
}

static bool is_in_global(const instance_t *instance, int slot)
{
    return instance == (slots[slot]->motion == MOVING ? seen(current(), slot) : loaded[slot]);
}

static void let_go(int scope, int slot)
{
    instance_t *instance = held[scope][slot];
    if (!instance) {
        return;
    }
    instance->owner = owns(scope, slot) ? NONE : instance->owner;
    held[scope][slot] = NULL;
    if (--instance->holders == 0) {
        loaded[slot] = loaded[slot] == instance ? &shared[slot] : loaded[slot];
        instance_counts[slot]--;
        free(instance);
    }
}

void state_start(void)
{
    for (int slot = 0; slot < slot_count; slot++) {
        bool is_still = slots[slot]->motion == STILL;
        shared[slot] = (instance_t){.value = is_still ? 0 : OWNER_VALUE};
        loaded[slot] = slots[slot]->motion == DEFERRED ? &shared[slot] : NULL;
        instance_counts[slot] = is_still && !has_own_kind(slot);
    }
}

void state_claim(int scope, int slot)
{
    if (!owns(scope, slot) && !is_owners(scope, slot)) {
        let_go(scope, slot);
        held[scope][slot] = malloc(sizeof(instance_t));
        *held[scope][slot] = (instance_t){.owner = scope, .holders = 1};
        instance_counts[slot]++;
    }
}

void state_birth(int scope)
{
    for (int slot = 0; slot < slot_count; slot++) {
        if (slots[slot]->kind == SCOPE_SLOT_SWAPPED) {
            state_claim(scope, slot);
        } else if (slots[slot]->kind == SCOPE_SLOT_INHERITED && held[current()][slot]) {
            held[scope][slot] = held[current()][slot];
            held[scope][slot]->holders++;
        }
    }
}

void state_finalize(int scope)
{
    for (int slot = 0; slot < slot_count; slot++) {
        if (slots[slot]->motion == DEFERRED && owns(scope, slot)) {
            state_load(scope, slot);
        }
    }
}

void state_death(int scope)
{
    for (int slot = 0; slot < slot_count; slot++) {
        let_go(scope, slot);
    }
}

scope_status_t state_drop(int scope, int slot)
{
    if (slots[slot]->kind == SCOPE_SLOT_SWAPPED || is_owners(scope, slot)) {
        return SCOPE_ERROR_WRONG_KIND;
    }
    let_go(scope, slot);
    return SCOPE_OK;
}

void state_get(int scope, int slot)
{
    if (!seen(scope, slot)) {
        state_claim(scope, slot);
    }
}

void state_load(int scope, int slot)
{
    state_get(scope, slot);
    loaded[slot] = seen(scope, slot);
}

static int *real_value(int scope, scope_t *real, int slot)
{
    probe_t *probe = slots[slot];
    return &(is_in_global(seen(scope, slot), slot) ? &probe->global : state_of(real, probe))->value;
}

/* The owner's values stay as they are: the fixture expects them back. */
void state_write(int scope, scope_t *real, int slot, int value)
{
    if (seen(scope, slot)->value != OWNER_VALUE) {
        seen(scope, slot)->value = value;
        *real_value(scope, real, slot) = value;
    }
}

typedef struct summer {
    scope_visitor_t visitor;
    long sum;
} summer_t;

static void add_value(scope_visitor_t *visitor, void *value)
{
    ((summer_t *)visitor)->sum += *(int *)value;
}

void state_check_scope(int scope, scope_t *real)
{
    long visible = 0;
    for (int slot = 0; slot < slot_count; slot++) {
        const instance_t *own = held[scope][slot];
        assert_int_equal(scope_peek(real, slots[slot]->key) != NULL,
                         owns(scope, slot) || is_owners(scope, slot));
        if (seen(scope, slot)) {
            assert_int_equal(*real_value(scope, real, slot), seen(scope, slot)->value);
        }
        visible += own && !is_in_global(own, slot) ? own->value : 0;
        visible += scope == 0 && slots[slot]->motion == STILL ? shared[slot].value : 0;
    }
    summer_t summer = {.visitor.value = add_value};
    scope_visit(real, &summer.visitor);
    assert_int_equal(summer.sum, visible);
}

void state_check_totals(void)
{
    for (int slot = 0; slot < slot_count; slot++) {
        assert_int_equal(slots[slot]->instances, instance_counts[slot]);
    }
}
