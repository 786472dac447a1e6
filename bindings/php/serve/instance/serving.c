#include "serving.h"

#include "../../state/inherit.h"
#include "../makers.h"
#include "leftovers.h"
#include "pacing.h"
#include "tenancy.h"

/* A stop skips whatever the application does to get ready for the next user. */
static bool was_cut_short(const php_scope_request *request)
{
    return request && (request->stop.reason != PHP_SCOPE_NOT_STOPPED || request->failure);
}

bool php_scope_is_reusable(php_scope_record *record)
{
    if (was_cut_short(record->boot) || was_cut_short(record->instance.request)) {
        php_scope_spoil_instance(&record->instance);
    }
    return !record->instance.is_spoiled && !record->instance.is_closed;
}

php_scope_request *php_scope_origin_in(php_scope_record *record)
{
    const char *obstacle = NULL;
    if (record->instance.is_closed) {
        obstacle = "closed";
    } else if (record->instance.request) {
        obstacle = "already serving a request";
    } else if (!php_scope_is_reusable(record)) {
        obstacle = "spoiled: a request or a run() of it did not end cleanly";
    }
    if (obstacle) {
        zend_throw_error(NULL, "Cannot serve in an instance that is %s", obstacle);
    }
    return obstacle ? NULL : record->boot;
}

/* What is a scope's, and not a request's. */
static void inherit_from_boot(php_scope_request *request)
{
    scope_t *boot = php_scope_tenancy_of(request->scope)->record->boot->scope;
    php_scope_inherit_timezone(boot);
    php_scope_inherit_locale(boot);
    php_scope_session_take_handler_of(boot);
}

static void get_ready_for_next(php_scope_request *request)
{
    php_scope_record *record = php_scope_tenancy_of(request->scope)->record;
    php_scope_instance *instance = &record->instance;
    if (!php_scope_is_reusable(record)) {
        php_scope_disconnect_instance(instance);
    }
    if (!php_scope_unwind_leftovers(request)) {
        php_scope_spoil_instance(instance);
    }
    if (php_scope_instance_hook.request_ended) {
        php_scope_instance_hook.request_ended(instance);
    }
}

void php_scope_admit_to(php_scope_record *record, php_scope_request *request)
{
    static const php_scope_request_hooks hooks = {.first_work = inherit_from_boot,
                                                  .last_work = get_ready_for_next};
    /* It cannot fail where claiming the request's own slot did not. */
    php_scope_move_in(request->scope, record)->turn = ++record->turn;
    record->instance.request = request;
    request->hooks = &hooks;
}

void php_scope_dismiss_from(php_scope_record *record)
{
    bool is_reusable = php_scope_is_reusable(record);
    record->instance.request = NULL;
    if (!is_reusable) {
        php_scope_disconnect_instance(&record->instance);
    }
    php_scope_collect_if_due();
}

/* It is the one that dropped the object, or that started the collection. */
static php_scope_record *find_record(zend_ulong instance)
{
    const scope_t *scopes[] = {php_scope_current(), php_scope_interrupted};
    for (size_t i = 0; i < sizeof(scopes) / sizeof(scopes[0]) && scopes[i]; i++) {
        php_scope_record *record = php_scope_record_of(php_scope_tenancy_of((scope_t *)scopes[i]));
        if (record && (php_scope_maker){.instance = record->instance.number}.instance == instance) {
            return record;
        }
    }
    return NULL;
}

void php_scope_set_apart(scope_t *scope, zend_ulong instance)
{
    php_scope_record *record = instance ? find_record(instance) : NULL;
    php_scope_tenancy *tenancy = php_scope_records ? php_scope_move_in(scope, record) : NULL;
    if (tenancy) {
        tenancy->needs_stand_in = !record;
        tenancy->turn = record ? record->turn : 0;
    }
}
