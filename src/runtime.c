/* The life of a runtime. */
#include "cells.h"

static void start_main(scope_runtime_t *runtime)
{
    runtime->main.scope = &runtime->root;
    scope_internal_park_empty(&runtime->main);
    runtime->main.parked.scope = NULL;
    runtime->running = &runtime->main;
}

static scope_place_t outermost_place(scope_runtime_t *runtime)
{
    return (scope_place_t){&runtime->root, &runtime->main.resumer};
}

static scope_status_t build_base_cells(scope_runtime_t *runtime)
{
    for (uint32_t i = 0; i < runtime->tables->count; i++) {
        scope_slot_use_t *use = &runtime->tables->uses[i];
        const scope_slot_t *slot = use->slot;
        if (slot->kind == SCOPE_SLOT_SWAPPED || (slot->kind == SCOPE_SLOT_LOCAL && !slot->swap)) {
            continue;
        }
        /* With `swap`, the cell only parks what the globals hold now. */
        scope_status_t status = scope_cell_new(runtime, use, !slot->swap, &use->base);
        if (status != SCOPE_OK) {
            return status;
        }
        use->loaded = slot->deferred ? use->base : NULL;
    }
    return SCOPE_OK;
}

static void give_globals_back(scope_runtime_t *runtime)
{
    for (uint32_t i = 0; i < runtime->tables->count; i++) {
        const scope_slot_use_t *use = &runtime->tables->uses[i];
        scope_cell_t *claimed = scope_cells_find(&runtime->root, use->key);
        if (use->loaded) {
            scope_load_cell(runtime, use->base);
        } else if (claimed && use->claim_bit) {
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
    if (runtime->spare) {
        scope_deallocate(&runtime->allocator, runtime->spare, sizeof(scope_t));
        runtime->spare = NULL;
    }
    scope_storage_destroy(runtime, &runtime->root, 0);
    if (tables->spare_swapped) {
        scope_deallocate(&runtime->allocator, tables->spare_swapped, tables->swapped_size);
    }
    for (uint32_t i = tables->count; i-- > 0;) {
        scope_slot_use_t *use = &tables->uses[i];
        if (use->base) {
            scope_cell_free(runtime, use->base, !use->slot->swap);
        }
        if (use->spare) {
            scope_deallocate(&runtime->allocator, use->spare, scope_cell_size(use));
        }
    }
    scope_forget_members(&runtime->root);
    scope_deallocate(&runtime->allocator, tables, tables->size);
}

static scope_status_t open_runtime(scope_runtime_t *runtime)
{
    scope_status_t status = scope_storage_build(runtime, &runtime->root);
    if (status == SCOPE_OK) {
        status = build_base_cells(runtime);
    }
    if (status == SCOPE_OK) {
        runtime->root.runtime = runtime;
    } else {
        close_runtime(runtime);
    }
    return status;
}

scope_status_t scope_runtime_init(scope_runtime_t *runtime, scope_registry_t *registry,
                                  const scope_runtime_options_t *options)
{
    if (options && options->struct_size != sizeof(*options)) {
        return SCOPE_ERROR_INVALID;
    }
    scope_allocator_t allocator;
    scope_status_t status = scope_allocator_choose(options ? options->allocator : NULL, &allocator);
    if (status != SCOPE_OK) {
        return status;
    }
    *runtime = (scope_runtime_t){.allocator = allocator, .place = outermost_place(runtime)};
    scope_list_init(&runtime->scopes);
    scope_prepare(&runtime->root);
    start_main(runtime);
    status = scope_tables_build(runtime, registry, options ? options->host : NULL);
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
    if (runtime->place.scope != root || runtime->place.outer != &runtime->main.resumer ||
        runtime->running != &runtime->main) {
        return SCOPE_ERROR_IN_USE;
    }
    /* No member may wake up on top of a scope that has ended. */
    scope_runtime_abandon(runtime);

    scope_link_t ended;
    scope_list_init(&ended);
    /* Destroying state may run host code that makes more scopes. */
    do {
        end_scopes(runtime, &ended);
        for (scope_key_t key = runtime->tables->count; key && root->first_entry; key--) {
            scope_drop(root, key);
        }
    } while (!scope_list_is_empty(&runtime->scopes));
    close_runtime(runtime);
    while (!scope_list_is_empty(&ended)) {
        scope_link_t *link = ended.next;
        scope_internal_remove(link);
        scope_deallocate(&runtime->allocator, link, sizeof(scope_t));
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
