#include "internal.h"

#include <string.h>

/* Keeps every sum of sizes inside a size_t. */
#define SCOPE_MAX_STATE_SIZE (SIZE_MAX / 4)
enum { FIRST_REGISTRY_CAPACITY = 8 };

scope_status_t scope_registry_new(const scope_allocator_t *allocator, scope_registry_t **registry)
{
    scope_allocator_t chosen;
    scope_status_t status = scope_allocator_choose(allocator, &chosen);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_registry_t *created = scope_allocate(&chosen, sizeof(*created));
    if (!created) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    *created = (scope_registry_t){.allocator = chosen, .references = 1};
    *registry = created;
    return SCOPE_OK;
}

static void free_slots(scope_registry_t *registry)
{
    if (registry->slots) {
        scope_deallocate(&registry->allocator, registry->slots,
                         registry->capacity * sizeof(scope_slot_t));
    }
}

scope_registry_t *scope_registry_retain(scope_registry_t *registry)
{
    atomic_fetch_add_explicit(&registry->references, 1, memory_order_relaxed);
    return registry;
}

void scope_registry_free(scope_registry_t *registry)
{
    if (registry &&
        atomic_fetch_sub_explicit(&registry->references, 1, memory_order_acq_rel) == 1) {
        free_slots(registry);
        scope_deallocate(&registry->allocator, registry, sizeof(*registry));
    }
}

bool scope_read_sized(void *whole, size_t whole_size, const void *given)
{
    size_t size = *(const size_t *)given;
    if (!size || size > whole_size || size % sizeof(void *)) {
        return false;
    }
    memcpy(whole, given, size);
    *(size_t *)whole = whole_size;
    return true;
}

static bool can_cross(const scope_slot_t *slot)
{
    switch (slot->crossing) {
    case SCOPE_CROSSING_STAYS:
        return true;
    case SCOPE_CROSSING_COPIED:
        return slot->copy || (!slot->swap && !slot->destroy);
    case SCOPE_CROSSING_SHARED:
        return !slot->swap;
    }
    return false;
}

static bool is_valid_slot(const scope_slot_t *slot)
{
    if ((slot->pending && !slot->finalize) || !can_cross(slot) || !slot->name || !slot->name[0] ||
        slot->state_size > SCOPE_MAX_STATE_SIZE || (slot->deferred && !slot->swap)) {
        return false;
    }
    switch (slot->kind) {
    case SCOPE_SLOT_LOCAL:
        return slot->deferred || !slot->swap;
    case SCOPE_SLOT_SWAPPED:
        return slot->swap && !slot->deferred;
    case SCOPE_SLOT_CLAIMED:
    case SCOPE_SLOT_INHERITED:
        return true;
    }
    return false;
}

static bool grow_registry(scope_registry_t *registry)
{
    uint32_t capacity = registry->capacity ? registry->capacity * 2 : FIRST_REGISTRY_CAPACITY;
    scope_slot_t *slots =
        capacity ? scope_allocate(&registry->allocator, capacity * sizeof(*slots)) : NULL;
    if (!slots) {
        return false;
    }
    for (uint32_t i = 0; i < registry->count; i++) {
        slots[i] = registry->slots[i];
    }
    free_slots(registry);
    registry->slots = slots;
    registry->capacity = capacity;
    return true;
}

scope_status_t scope_registry_add(scope_registry_t *registry, const scope_slot_t *slot,
                                  scope_key_t *key)
{
    if (registry->sealed) {
        return SCOPE_ERROR_SEALED;
    }
    scope_slot_t whole = {0};
    if (!scope_read_sized(&whole, sizeof(whole), slot) || !is_valid_slot(&whole)) {
        return SCOPE_ERROR_INVALID;
    }
    if (scope_registry_find(registry, whole.name)) {
        return SCOPE_ERROR_DUPLICATE;
    }
    size_t total_size = whole.state_size;
    for (uint32_t i = 0; i < registry->count; i++) {
        total_size += registry->slots[i].state_size;
    }
    if (total_size > SCOPE_MAX_STATE_SIZE) {
        return SCOPE_ERROR_INVALID;
    }
    if (registry->count == registry->capacity && !grow_registry(registry)) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    registry->slots[registry->count++] = whole;
    *key = registry->count;
    return SCOPE_OK;
}

void scope_registry_seal(scope_registry_t *registry)
{
    /* No write once sealed: every thread's runtime comes through here. */
    if (!registry->sealed) {
        registry->sealed = true;
    }
}

const scope_slot_t *scope_registry_slot(const scope_registry_t *registry, scope_key_t key)
{
    return key >= 1 && key <= registry->count ? &registry->slots[key - 1] : NULL;
}

scope_key_t scope_registry_find(const scope_registry_t *registry, const char *name)
{
    for (uint32_t i = 0; i < registry->count; i++) {
        if (strcmp(registry->slots[i].name, name) == 0) {
            return i + 1;
        }
    }
    return 0;
}
