#include "tenancy.h"

#include "../../engine/memory.h"

static scope_key_t key;

php_scope_tenancy *php_scope_tenancy_of(scope_t *scope)
{
    void *state = NULL;
    scope_get(scope, key, &state);
    return state;
}

php_scope_tenancy *php_scope_move_in(scope_t *scope, php_scope_record *record)
{
    void *state = NULL;
    if (!php_scope_check(scope_claim(scope, key, &state))) {
        return NULL;
    }
    php_scope_tenancy *tenancy = state;
    tenancy->record = record;
    if (record) {
        record->references++;
    }
    return tenancy;
}

bool php_scope_is_in_root_autoloader(void)
{
    return php_scope_records && php_scope_tenancy_of(php_scope_current())->asking_scope;
}

void php_scope_show_root_server(const php_scope_record *record)
{
    zval server;
    ZVAL_COPY(&server, &record->server);
    if (!Z_ISUNDEF(server)) {
        zend_hash_update(&EG(symbol_table), ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER), &server);
    }
}

/* Whatever still runs in an earlier request's scope must not meet the next user's values. */
static bool has_lost_its_turn(const php_scope_tenancy *tenancy)
{
    return tenancy->turn && tenancy->turn != tenancy->record->turn;
}

static zend_never_inline void make_stand_in(php_scope_tenancy *tenancy)
{
    php_scope_lift_memory_limit();
    tenancy->stand_in = php_scope_new_record();
    php_scope_restore_memory_limit();
    tenancy->stand_in->instance.is_throwaway = true;
    tenancy->needs_stand_in = false;
    tenancy->turn = 0;
}

static void swap_tenancies(void *out, void *in, void *context)
{
    (void)out, (void)context;
    php_scope_tenancy *tenancy = in;
    if (UNEXPECTED(php_scope_instances_are_over)) {
        return;
    }
    if (UNEXPECTED(tenancy->needs_stand_in || has_lost_its_turn(tenancy))) {
        make_stand_in(tenancy);
    }
    php_scope_switch_record(php_scope_record_of(tenancy));
}

static void destroy_tenancy(void *state, void *context)
{
    (void)context;
    const php_scope_tenancy *tenancy = state;
    php_scope_release_record(tenancy->stand_in);
    php_scope_release_record(tenancy->record);
}

static bool register_tenancy(void)
{
    static const scope_slot_t slot = {
        .struct_size = sizeof(slot),
        .name = "instance",
        .kind = SCOPE_SLOT_INHERITED,
        .state_size = sizeof(php_scope_tenancy),
        .swap = swap_tenancies,
        .destroy = destroy_tenancy,
    };
    return php_scope_add_slot(&slot, &key);
}

const php_scope_feature php_scope_tenancy_feature = {.startup = register_tenancy};
