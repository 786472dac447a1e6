#include "internal.h"

#include <string.h>

/* Keeps every sum of sizes inside a size_t. */
#define SCOPE_MAX_STATE_SIZE (SIZE_MAX / 4)
enum { FIRST_REGISTRY_CAPACITY = 8 };

scope_status_t scope_registry_new(const scope_allocator_t *allocator, scope_registry_t **registry)
{
    scope_registry_t empty = {0};
    scope_status_t status = scope_allocator_choose(allocator, &empty.allocator);
    if (status != SCOPE_OK) {
        return status;
    }
    scope_registry_t *created = scope_allocate(&empty.allocator, sizeof(empty));
    if (!created) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    *created = empty;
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

void scope_registry_free(scope_registry_t *registry)
{
    if (registry) {
        free_slots(registry);
        scope_deallocate(&registry->allocator, registry, sizeof(*registry));
    }
}

static bool is_valid_slot(const scope_slot_t *slot)
{
    if ((slot->pending && !slot->finalize) || !slot->name || !slot->name[0] ||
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
    if (slot->struct_size < offsetof(scope_slot_t, finalize_order) ||
        slot->struct_size > sizeof(*slot)) {
        return SCOPE_ERROR_INVALID;
    }
    /* The fields that an older host does not know stay zero. */
    scope_slot_t whole = {0};
    slot = memcpy(&whole, slot, slot->struct_size);
    whole.struct_size = sizeof(whole);
    if (!is_valid_slot(slot)) {
        return SCOPE_ERROR_INVALID;
    }
    size_t total_size = slot->state_size;
    for (uint32_t i = 0; i < registry->count; i++) {
        if (strcmp(registry->slots[i].name, slot->name) == 0) {
            return SCOPE_ERROR_DUPLICATE;
        }
        total_size += registry->slots[i].state_size;
    }
    if (total_size > SCOPE_MAX_STATE_SIZE) {
        return SCOPE_ERROR_INVALID;
    }
    if (registry->count == registry->capacity && !grow_registry(registry)) {
        return SCOPE_ERROR_NO_MEMORY;
    }
    registry->slots[registry->count++] = *slot;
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
