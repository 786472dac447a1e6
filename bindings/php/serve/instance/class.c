/* Scope\Instance and Scope\share(). */
#include "../serve.h"
#include "../tracking.h"
#include "boot.h"
#include "discovery.h"
#include "pacing.h"
#include "root_files.h"
#include "serving.h"
#include "shared.h"
#include "tenancy.h"

#include "zend_closures.h"

#include "instance_arginfo.h"

typedef struct instance_object {
    php_scope_record *record; /* NULL until it is constructed */
    php_scope_skipped note;
    zend_object std;
} instance_object;

static zend_object_handlers handlers;
static PHP_SCOPE_PER_THREAD bool has_made_any;
static PHP_SCOPE_PER_THREAD zval closed_by_shutdown; /* a list, or undefined */
#define has_made_any PHP_SCOPE_THREAD_COPY(has_made_any)
#define closed_by_shutdown PHP_SCOPE_THREAD_COPY(closed_by_shutdown)

static instance_object *instance_of(zend_object *object)
{
    return (instance_object *)((char *)object - offsetof(instance_object, std));
}

static php_scope_record *checked_record(zend_object *object)
{
    php_scope_record *record = instance_of(object)->record;
    if (!record) {
        zend_throw_error(NULL, "The instance was not constructed");
    }
    return record;
}

static bool is_in_use(const php_scope_record *record)
{
    return record->instance.request || record->runs;
}

/* ---- The object ---- */

static zend_object *create_object(zend_class_entry *ce)
{
    instance_object *own = zend_object_alloc(sizeof(*own), ce);
    zend_object_std_init(&own->std, ce);
    own->std.handlers = &handlers;
    return &own->std;
}

static void close_record(void *argument)
{
    php_scope_record *record = argument;
    record->instance.is_closed = true;
    php_scope_end_boot(record);
}

/* zend_objects_store_call_destructors() does not free an object whose destructor drops the last
 * reference to it, and an instance's own values may hold that. */
static void hold_through_shutdown(zend_object *object)
{
    if (Z_ISUNDEF(closed_by_shutdown)) {
        array_init(&closed_by_shutdown);
    }
    GC_ADDREF(object);
    add_next_index_object(&closed_by_shutdown, object);
}

static void destruct(zend_object *object)
{
    php_scope_record *record = instance_of(object)->record;
    if (record && !record->instance.is_closed && !is_in_use(record)) {
        if ((EG(flags) & EG_FLAGS_OBJECT_STORE_NO_REUSE) && !php_scope_instances_are_over) {
            hold_through_shutdown(object);
        }
        php_scope_despite_exception(close_record, record);
    }
}

static void free_object(zend_object *object)
{
    php_scope_record *record = instance_of(object)->record;
    php_scope_list_remove(&instance_of(object)->note.in_skipped);
    zend_object_std_dtor(object);
    if (record) {
        record->instance.is_closed = true;
        record->boot = NULL;
        php_scope_release_object(&record->boot_scope);
        php_scope_release_record(record);
    }
}

/* Values that running code may be in the middle of freeing are not shown. */
static bool is_at_rest(const php_scope_record *record)
{
    return !is_in_use(record) && !record->instance.is_closed && record != php_scope_live_record() &&
           !(php_scope_interrupted &&
             php_scope_tenancy_of((scope_t *)php_scope_interrupted)->record == record);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    php_scope_record *record = instance_of(object)->record;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    if (record && is_at_rest(record) && !php_scope_is_skipped(&instance_of(object)->note, object)) {
        zend_get_gc_buffer_add_obj(buffer, record->boot_scope);
        php_scope_report_record(record, buffer);
    }
    zend_get_gc_buffer_use(buffer, table, count);
    return NULL;
}

/* ---- Its methods ---- */

static zend_ulong current_number(void)
{
    return php_scope_current_instance ? php_scope_current_instance->number : 0;
}

static void begin_use(void)
{
    has_made_any = true;
    /* The first Scope prepares the superglobals, which the new symbol table needs entries for. */
    OBJ_RELEASE(php_scope_ce->create_object(php_scope_ce));
    php_scope_hook_compiler();
    php_scope_track_instances(current_number);
    if (php_scope_instance_hook.first_made) {
        php_scope_instance_hook.first_made();
    }
}

ZEND_METHOD(Scope_Instance, __construct)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    instance_object *own = instance_of(Z_OBJ_P(ZEND_THIS));
    if (own->record || php_scope_instances_are_over) {
        zend_throw_error(NULL, own->record ? "Cannot construct an instance twice"
                                           : "Cannot make an instance this late in shutdown");
        RETURN_THROWS();
    }
    if (!php_scope_can_keep_requests_apart()) {
        RETURN_THROWS();
    }
    if (!has_made_any) {
        begin_use();
    }
    own->record = php_scope_new_record();
    own->record->runs++;
    own->record->instance.is_closed = !php_scope_begin_boot(own->record);
    own->record->runs--;
}

ZEND_METHOD(Scope_Instance, run)
{
    zend_object *callback = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_OBJ_OF_CLASS(callback, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    php_scope_record *record = checked_record(Z_OBJ_P(ZEND_THIS));
    if (record && record->instance.is_closed) {
        zend_throw_error(NULL, "Cannot run in an instance that is closed");
    } else if (record) {
        php_scope_run_in_boot(record, callback, INTERNAL_FUNCTION_PARAM_PASSTHRU);
    }
}

ZEND_METHOD(Scope_Instance, isReusable)
{
    ZEND_PARSE_PARAMETERS_NONE();
    php_scope_record *record = instance_of(Z_OBJ_P(ZEND_THIS))->record;
    RETURN_BOOL(record && php_scope_is_reusable(record));
}

ZEND_METHOD(Scope_Instance, close)
{
    (void)return_value;
    ZEND_PARSE_PARAMETERS_NONE();
    php_scope_record *record = instance_of(Z_OBJ_P(ZEND_THIS))->record;
    if (!record || record->instance.is_closed) {
        return;
    }
    if (is_in_use(record)) {
        zend_throw_error(NULL, "Cannot close an instance while it is %s",
                         record->instance.request ? "serving a request" : "in run()");
        RETURN_THROWS();
    }
    close_record(record);
}

ZEND_FUNCTION(Scope_share)
{
    (void)return_value;
    char *prefix = NULL;
    size_t length = 0;
    ZEND_PARSE_PARAMETERS_START(1, 1)
    Z_PARAM_PATH(prefix, length)
    ZEND_PARSE_PARAMETERS_END();
    size_t skipped = strspn(prefix, "\\");
    if (skipped == length) {
        zend_argument_value_error(1, "must name a namespace or a class");
        RETURN_THROWS();
    }
    /* What the running instance has set so far is its own, and gives way to the root's. */
    if (php_scope_records) {
        php_scope_find_new_statics();
    }
    if (php_scope_add_shared(prefix + skipped, length - skipped)) {
        php_scope_unlist_shared_statics(&php_scope_root_record()->statics);
    }
}

/* ---- For serve() ---- */

static php_scope_request *find_origin(zend_object *object)
{
    php_scope_record *record = checked_record(object);
    return record ? php_scope_origin_in(record) : NULL;
}

static void admit(zend_object *object, php_scope_request *request)
{
    php_scope_admit_to(instance_of(object)->record, request);
}

static void dismiss(zend_object *object)
{
    php_scope_dismiss_from(instance_of(object)->record);
}

static bool declare(void)
{
    zend_class_entry *ce = register_class_Scope_Instance();
    ce->create_object = create_object;
    handlers = std_object_handlers;
    handlers.offset = offsetof(instance_object, std);
    handlers.clone_obj = NULL;
    handlers.compare = php_scope_compare_identities;
    handlers.dtor_obj = destruct;
    handlers.free_obj = free_object;
    handlers.get_gc = get_gc;
    php_scope_host = (php_scope_host_hook){ce, find_origin, admit, dismiss, php_scope_set_apart};
    return php_scope_add_functions(NULL, ext_functions);
}

static void release_closed(void)
{
    zval closed = closed_by_shutdown;
    ZVAL_UNDEF(&closed_by_shutdown);
    zval_ptr_dtor(&closed);
}

static void forget_use(void)
{
    has_made_any = false;
}

const php_scope_feature php_scope_instance_class_feature = {
    .startup = declare, .deactivate = release_closed, .post_deactivate = forget_use};
