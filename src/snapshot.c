/* A scope's values outside any runtime. Nothing in a snapshot changes but its count. */
#include "storage.h"

typedef struct snapshot_value {
    scope_key_t key;
    void *state; /* shared, or a copy in the snapshot's block */
} snapshot_value_t;

struct scope_snapshot {
    atomic_size_t references;
    scope_registry_t *registry;
    size_t size;
    size_t swapped_count;
    size_t count;
    snapshot_value_t values[]; /* those of swapped slots, then the others, each in order of key */
};

/* Lists the instances of a scope that cross. Without a snapshot, it only measures them. */
typedef struct capture {
    scope_runtime_t *runtime;
    scope_snapshot_t *snapshot;
    size_t size; /* of the block so far */
} capture_t;

static bool capture_value(capture_t *capture, const scope_slot_use_t *use, void *from)
{
    const scope_slot_t *slot = use->slot;
    scope_snapshot_t *snapshot = capture->snapshot;
    size_t offset = 0;
    if (slot->crossing == SCOPE_CROSSING_COPIED) {
        offset = scope_align_for(capture->size, slot->state_size);
        capture->size = offset + slot->state_size;
    }
    if (!snapshot || slot->crossing == SCOPE_CROSSING_STAYS) {
        return true;
    }
    void *state = offset ? (char *)snapshot + offset : scope_shared_state_retain(slot, from);
    if (offset && !scope_copy_state(capture->runtime, use, state, from)) {
        return false;
    }
    snapshot->values[snapshot->count++] = (snapshot_value_t){use->key, state};
    snapshot->swapped_count += use->kind == SCOPE_SLOT_SWAPPED;
    return true;
}

static bool capture_values(capture_t *capture, const scope_t *scope)
{
    const scope_runtime_t *runtime = capture->runtime;
    size_t most = (size_t)(runtime->moves_end - runtime->moves) + scope_cell_count(scope);
    capture->size = sizeof(scope_snapshot_t) + most * sizeof(snapshot_value_t);
    /* The root's swapped state is the globals' owner's. */
    for (const struct scope_move *move = runtime->moves; move->swap && scope != &runtime->root;
         move++) {
        void *from = scope == scope_current(runtime) ? NULL : scope->swapped + move->offset;
        if (!capture_value(capture, move->use, from)) {
            return false;
        }
    }
    for (scope_cell_t **entry = scope_cells(scope); *entry != SCOPE_NO_CELL; entry++) {
        const scope_cell_t *cell = *entry;
        if (!capture_value(capture, cell->use, scope_cell_source(runtime, cell))) {
            return false;
        }
    }
    return true;
}

scope_status_t scope_capture(scope_t *scope, scope_snapshot_t **snapshot)
{
    scope_status_t status = scope_check_runtime(scope->runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_registry_t *registry = scope->runtime->tables->registry;
    capture_t capture = {.runtime = scope->runtime};
    capture_values(&capture, scope);
    scope_snapshot_t *created = scope_allocate(&registry->allocator, capture.size);
    if (!created) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    memset(created, 0, capture.size);
    atomic_init(&created->references, 1);
    created->registry = scope_registry_retain(registry);
    created->size = capture.size;
    capture.snapshot = created;
    if (!capture_values(&capture, scope)) {
        scope_snapshot_release(created);
        return SCOPE_ERROR_INIT_FAILED;
    }
    *snapshot = created;
    return SCOPE_OK;
}

scope_snapshot_t *scope_snapshot_retain(scope_snapshot_t *snapshot)
{
    atomic_fetch_add_explicit(&snapshot->references, 1, memory_order_relaxed);
    return snapshot;
}

void scope_snapshot_release(scope_snapshot_t *snapshot)
{
    if (!snapshot ||
        atomic_fetch_sub_explicit(&snapshot->references, 1, memory_order_acq_rel) != 1) {
        return;
    }
    scope_registry_t *registry = snapshot->registry;
    for (size_t i = snapshot->count; i-- > 0;) {
        const scope_slot_t *slot = &registry->slots[snapshot->values[i].key - 1];
        void *state = snapshot->values[i].state;
        if (slot->crossing == SCOPE_CROSSING_SHARED) {
            scope_shared_state_release(registry, slot, state, slot->destroy, slot->context);
        } else if (slot->destroy) {
            slot->destroy(state, slot->context);
        }
    }
    scope_deallocate(&registry->allocator, snapshot, snapshot->size);
    scope_registry_free(registry);
}

scope_registry_t *scope_snapshot_registry(const scope_snapshot_t *snapshot)
{
    return snapshot->registry;
}

/* Returns the first slot that it could not build, or the end. */
static const struct scope_move *restore_swapped(scope_runtime_t *runtime, scope_t *scope,
                                                const scope_snapshot_t *snapshot)
{
    const snapshot_value_t *value = snapshot->values;
    const struct scope_move *move = runtime->moves;
    for (; move->swap; move++) {
        void *state = scope->swapped + move->offset;
        bool has_value =
            value != snapshot->values + snapshot->swapped_count && value->key == move->use->key;
        if (has_value ? !scope_copy_state(runtime, move->use, state, value++->state)
                      : move->init && !move->init(state, move->context)) {
            break;
        }
    }
    return move;
}

static scope_status_t restore_cells(scope_runtime_t *runtime, scope_t *scope,
                                    const scope_snapshot_t *snapshot)
{
    for (size_t i = snapshot->swapped_count; i < snapshot->count; i++) {
        scope_slot_use_t *use = &runtime->uses[snapshot->values[i].key - 1];
        scope_cell_t *cell = NULL;
        scope_status_t status =
            scope_store_reserve(runtime, scope)
                ? scope_cell_cross(runtime, use, snapshot->values[i].state, &cell)
                : SCOPE_ERROR_NO_MEMORY;
        if (status != SCOPE_OK) {
            return status;
        }
        cell->owner = use->slot->crossing == SCOPE_CROSSING_COPIED ? scope->store : NULL;
        scope_store_insert(scope, scope->store, scope->store->end, cell);
    }
    if (!scope->store) {
        scope->cache = runtime->shared_cache;
    } else if (runtime->has_moving_cells) {
        scope_store_list_moving(scope);
    }
    return SCOPE_OK;
}

static scope_status_t restore_state(scope_runtime_t *runtime, scope_t *scope,
                                    const scope_snapshot_t *snapshot)
{
    if (runtime->moves->swap && !scope_take_swapped(runtime, scope)) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    const struct scope_move *built = restore_swapped(runtime, scope, snapshot);
    scope_status_t status =
        built->swap ? SCOPE_ERROR_INIT_FAILED : restore_cells(runtime, scope, snapshot);
    if (status != SCOPE_OK) {
        scope_storage_destroy(runtime, scope, built);
    }
    return status;
}

scope_status_t scope_restore(scope_runtime_t *runtime, const scope_snapshot_t *snapshot,
                             scope_t **scope)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    if (runtime->tables->registry != snapshot->registry) {
        return SCOPE_ERROR_WRONG_RUNTIME;
    }
    scope_t *created = scope_take_counted(runtime);
    if (!created) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    status = restore_state(runtime, created, snapshot);
    if (status != SCOPE_OK) {
        scope_recycle_counted(runtime, created);
        return status;
    }
    scope_internal_enlist(runtime, created);
    created->references = 1;
    *scope = created;
    return SCOPE_OK;
}
