/* The life of a runtime. */
#include "storage.h"

static void start_main(scope_runtime_t *runtime)
{
    runtime->main.scope = &runtime->root;
    scope_internal_park_empty(&runtime->main);
    runtime->main.parked.scope = NULL;
    runtime->running = &runtime->main;
}

static scope_place_t outermost_place(scope_runtime_t *runtime)
{
    return (scope_place_t){&runtime->root, &runtime->main.bottom.before};
}

static scope_status_t build_base_cells(scope_runtime_t *runtime)
{
    for (uint32_t i = 0; i < runtime->slot_count; i++) {
        scope_slot_use_t *use = &runtime->uses[i];
        const scope_slot_t *slot = use->slot;
        if (use->is_absent || slot->kind == SCOPE_SLOT_SWAPPED ||
            (slot->kind == SCOPE_SLOT_LOCAL && !slot->swap)) {
            continue;
        }
        scope_cell_t *cell = scope_cell_allocate(runtime, use);
        if (!cell) {
            return SCOPE_ERROR_NO_MEMORY;
        }
        /* With `swap`, the cell only parks what the globals hold now. */
        if (!slot->swap && slot->init && !slot->init(cell->state, use->context)) {
            scope_cell_end(runtime, cell, false);
            return SCOPE_ERROR_INIT_FAILED;
        }
        use->base = cell;
        use->loaded = slot->deferred ? use->base : NULL;
    }
    return SCOPE_OK;
}

static void give_globals_back(scope_runtime_t *runtime)
{
    for (uint32_t i = 0; i < runtime->slot_count; i++) {
        scope_slot_use_t *use = &runtime->uses[i];
        scope_cell_t *claimed = scope_store_find(&runtime->root, use->key);
        if (use->loaded) {
            scope_load_cell(runtime, use->base);
            use->loaded = NULL;
        } else if (claimed && use->swap_cells) {
            scope_move_cell(runtime, claimed, use->base);
        }
    }
}

/* The callbacks that run here find the runtime closed: they can build nothing more. */
static void close_runtime(scope_runtime_t *runtime)
{
    scope_tables_t *tables = runtime->tables;
    give_globals_back(runtime);
    runtime->root.runtime = NULL;
    runtime->root.cache_mask = SCOPE_FIRST_CAPACITY - 1;
    runtime->root.cache = SCOPE_NO_CELLS;
    SCOPE_SIGNAL_FENCE();
    scope_free_dead_scopes(runtime);
    scope_storage_destroy(runtime, &runtime->root, runtime->moves);
    for (uint32_t i = runtime->slot_count; i-- > 0;) {
        const scope_slot_use_t *use = &runtime->uses[i];
        if (use->base) {
            scope_cell_end(runtime, use->base, !use->slot->swap);
        }
    }
    scope_free_spare_state(runtime);
    scope_forget_members(&runtime->root);
    scope_registry_t *registry = tables->registry;
    scope_deallocate(&runtime->allocator, tables, tables->size);
    scope_registry_free(registry);
}

static scope_status_t open_runtime(scope_runtime_t *runtime)
{
    bool has_memory = !runtime->moves->swap || scope_take_swapped(runtime, &runtime->root);
    scope_status_t status = has_memory ? build_base_cells(runtime) : SCOPE_ERROR_NO_MEMORY;
    if (status == SCOPE_OK) {
        runtime->root.cache = runtime->shared_cache;
        runtime->root.runtime = runtime;
    } else {
        close_runtime(runtime);
    }
    return status;
}

scope_status_t scope_runtime_start(scope_runtime_t *runtime, scope_registry_t *registry,
                                   const scope_runtime_options_t *options, bool is_lent)
{
    scope_runtime_options_t whole = {0};
    if (options && !scope_read_sized(&whole, sizeof(whole), options)) {
        return SCOPE_ERROR_INVALID;
    }
    scope_allocator_t allocator;
    scope_status_t status = scope_allocator_choose(whole.allocator, &allocator);
    if (status != SCOPE_OK) {
        return status;
    }
    *runtime = (scope_runtime_t){.allocator = allocator,
                                 .vacant_cache = SCOPE_NO_CELLS,
                                 .place = outermost_place(runtime),
                                 .reuses_memory = !scope_checker_is_present()};
    scope_cache_clear(runtime->shared_cache, SCOPE_FIRST_CAPACITY);
    scope_list_init(&runtime->scopes);
    scope_prepare(&runtime->root);
    start_main(runtime);
    status = scope_tables_build(runtime, registry, whole.host, is_lent);
    if (status != SCOPE_OK) {
        return status;
    }
    /* Sealed before any callback runs: the tables point into the registry. */
    bool was_sealed = registry->sealed;
    scope_registry_seal(registry);
    status = open_runtime(runtime);
    if (status != SCOPE_OK && !was_sealed) {
        registry->sealed = false;
    }
    return status;
}

scope_status_t scope_runtime_init(scope_runtime_t *runtime, scope_registry_t *registry,
                                  const scope_runtime_options_t *options)
{
    return scope_runtime_start(runtime, registry, options, false);
}

/* Counted scopes go to `ended` unfreed, as state that dies later may still release them. */
static void end_scopes(scope_runtime_t *runtime, scope_link_t *ended)
{
    while (!scope_list_is_empty(&runtime->scopes)) {
        scope_t *scope = (scope_t *)runtime->scopes.previous;
        bool counted = scope->references;
        scope_end(scope);
        if (counted) {
            scope_internal_append(ended, &scope->link);
        }
    }
}

scope_status_t scope_runtime_destroy(scope_runtime_t *runtime)
{
    scope_t *root = &runtime->root;
    scope_status_t status = scope_check_runtime(root->runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    if (runtime->place.scope != root || runtime->place.outer != &runtime->main.bottom.before ||
        runtime->running != &runtime->main) {
        return SCOPE_ERROR_IN_USE;
    }
    /* No member may wake up on top of a scope that has ended. */
    (void)scope_runtime_abandon(runtime);

    scope_link_t ended;
    scope_list_init(&ended);
    /* Destroying state may run host code that makes more scopes. */
    do {
        end_scopes(runtime, &ended);
        for (scope_key_t key = runtime->slot_count; key && scope_cell_count(root); key--) {
            (void)scope_drop(root, key);
        }
    } while (!scope_list_is_empty(&runtime->scopes));
    close_runtime(runtime);
    while (!scope_list_is_empty(&ended)) {
        scope_link_t *link = ended.next;
        scope_internal_remove(link);
        scope_deallocate_counted(runtime, (scope_t *)link);
    }
    return SCOPE_OK;
}

scope_status_t scope_runtime_abandon(scope_runtime_t *runtime)
{
    scope_status_t status = scope_check_runtime(runtime->root.runtime);
    if (status != SCOPE_OK) {
        return status;
    }
    for (scope_t *scope = &runtime->root; scope; scope = scope_next(scope)) {
        scope->entries = 0;
        for (scope_member_t *member = NULL; (member = scope_member_next(scope, member));) {
            scope_internal_park_empty(member);
        }
    }
    start_main(runtime);
    return SCOPE_INTERNAL_BY_MODE(scope_internal_go, runtime, outermost_place(runtime));
}
