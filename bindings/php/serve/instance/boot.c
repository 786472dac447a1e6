#include "boot.h"

#include "../../scope/cancel.h"
#include "../guard.h"
#include "../life_cycle.h"
#include "../sapi/sapi.h"
#include "../serve.h"
#include "../stop.h"
#include "destruction.h"
#include "tenancy.h"

/* A call of run() or close() that is in progress. */
typedef struct visit {
    php_scope_call call;
    struct visit *older;
    php_scope_record *record;
    const php_scope_request *boot;
    const zend_fiber_context *context;
    scope_t *caller;
    zend_object *callback;
    bool has_exited;
    int exit_status;
} visit;

static PHP_SCOPE_PER_THREAD visit *newest;
#define newest PHP_SCOPE_THREAD_COPY(newest)

/* ---- Output goes to whoever called ---- */

typedef struct output {
    const char *bytes;
    size_t length;
} output;

static void print(void *argument)
{
    const output *text = argument;
    php_output_write(text->bytes, text->length);
}

static scope_t *find_reader(void)
{
    for (const visit *current = newest; current; current = current->older) {
        if (current->boot == php_scope_current_request &&
            current->context == EG(current_fiber_context) &&
            php_scope_request_of(current->caller) != current->boot) {
            return current->caller;
        }
    }
    return php_scope_root();
}

static void write_to_caller(const char *bytes, size_t length)
{
    php_scope_run(find_reader(), print, &(output){bytes, length});
}

/* ---- Entering ---- */

static void unlist(const visit *done)
{
    visit **link = &newest;
    while (*link != done) {
        link = &(*link)->older;
    }
    *link = done->older;
    done->record->runs--;
}

static void enter(visit *own, void (*body)(void *visit))
{
    int error_level = EG(error_reporting);
    scope_t *scope = php_scope_of(own->record->boot_scope);
    own->boot = own->record->boot;
    own->context = EG(current_fiber_context);
    own->caller = php_scope_current();
    own->older = newest;
    newest = own;
    own->record->runs++;
    volatile bool is_fatal = false;
    zend_try
    {
        if (own->call.frame) {
            php_scope_run_call(scope, body, &own->call);
        } else {
            php_scope_run(scope, body, own);
        }
    }
    zend_catch
    {
        is_fatal = true;
    }
    zend_end_try();
    unlist(own);
    if (is_fatal) {
        zend_bailout();
    }
    EG(error_reporting) = error_level;
}

/* ---- Beginning ---- */

static void cancel_and_destruct(php_scope_request *boot)
{
    php_scope_cancel(boot->scope, &EG(uninitialized_zval));
    php_scope_settle(boot);
    php_scope_destruct_live_record();
}

static const php_scope_request_hooks boot_hooks = {.last_work = cancel_and_destruct,
                                                   .write = write_to_caller};

static void start(void *argument)
{
    php_scope_record *record = argument;
    php_scope_request *boot = record->boot;
    boot->frame = EG(current_execute_data);
    php_scope_start_request(boot);
    boot->frame = NULL;
    SG(request_info).no_headers = true;
    php_scope_show_root_server(record);
}

/* From the root, so that its scope is not part of the request that makes the instance. */
static void begin_from_root(void *argument)
{
    php_scope_record *record = argument;
    zend_object *scope = php_scope_ce->create_object(php_scope_ce);
    php_scope_request *boot = php_scope_new_request(php_scope_of(scope), NULL);
    zval *server = zend_hash_find(&EG(symbol_table), ZSTR_KNOWN(ZEND_STR_AUTOGLOBAL_SERVER));
    if (!boot || !php_scope_move_in(boot->scope, record)) {
        OBJ_RELEASE(scope);
        return;
    }
    if (server) {
        ZVAL_COPY_DEREF(&record->server, server);
    }
    boot->hooks = &boot_hooks;
    boot->variables = (zend_array *)&zend_empty_array;
    record->boot = boot;
    record->boot_scope = scope;
    php_scope_open_count++;
    php_scope_run(boot->scope, start, record);
}

bool php_scope_begin_boot(php_scope_record *record)
{
    int error_level = EG(error_reporting);
    php_scope_run(php_scope_root(), begin_from_root, record);
    EG(error_reporting) = error_level;
    return record->boot;
}

/* ---- Running ---- */

static void call_callback(void *argument)
{
    const visit *own = argument;
    zend_fcall_info_cache callback;
    own->callback->handlers->get_closure(own->callback, &callback.called_scope,
                                         &callback.function_handler, &callback.object, false);
    zend_call_known_function(callback.function_handler, callback.object, callback.called_scope,
                             own->call.result, 0, NULL, NULL);
}

/* The boundary would stop boot's exit, and run() would return as if all were well. */
static void run_callback(void *argument)
{
    visit *own = argument;
    EG(error_reporting) = php_scope_standing_error_level();
    /* An exit in one of its fibers has muted it, for a handler that boot does not have. */
    php_scope_set_muted(own->record->boot, false);
    php_scope_guard(call_callback, own);
    if (!EG(exception) || php_scope_request_of(own->caller) == own->boot) {
        return;
    }
    php_scope_attribute_exit(EG(exception), own->record->boot);
    if (php_scope_is_exit_of(EG(exception), own->boot)) {
        OBJ_RELEASE(php_scope_take_exception());
        php_scope_allow_calls_again();
        own->has_exited = true;
        own->exit_status = EG(exit_status);
    }
}

void php_scope_run_in_boot(php_scope_record *record, zend_object *callback,
                           INTERNAL_FUNCTION_PARAMETERS)
{
    visit own = {.call = {.frame = execute_data, .result = return_value},
                 .record = record,
                 .callback = callback};
    enter(&own, run_callback);
    if (Z_ISREF_P(return_value)) {
        zend_unwrap_reference(return_value);
    }
    if (!own.has_exited) {
        return;
    }
    php_scope_spoil_instance(&record->instance);
    if (own.boot->stop.reason == PHP_SCOPE_STOPPED_BY_FATAL_ERROR) {
        /* A server that boots instances as it needs them must be able to finish its requests. */
        zend_throw_error(NULL, "Scope\\Instance::run() was ended by a fatal error");
    } else {
        EG(exit_status) = own.exit_status;
        php_scope_throw_exit();
    }
}

/* ---- Ending ---- */

static void end(void *argument)
{
    php_scope_request *boot = ((visit *)argument)->record->boot;
    zend_execute_data bare;
    zend_execute_data *frame = EG(current_execute_data);
    php_scope_enter_bare_frame(&bare);
    bare.prev_execute_data = frame;
    boot->frame = &bare;
    boot->context = EG(current_fiber_context);
    EG(error_reporting) = php_scope_standing_error_level();
    php_scope_end_request(boot);
    EG(current_execute_data) = frame;
}

static bool is_in_dropped_fiber(void)
{
    return EG(active_fiber) && (EG(active_fiber)->flags & ZEND_FIBER_FLAG_DESTROYED);
}

void php_scope_end_boot(php_scope_record *record)
{
    bool was_dropped = is_in_dropped_fiber();
    php_scope_open_count--;
    enter(&(visit){.record = record}, end);
    /* The process is exiting, or this fiber was dropped while a shutdown function waited. */
    zend_object *failure = was_dropped ? NULL : record->boot->failure;
    if (failure) {
        record->boot->failure = NULL;
    }
    record->boot = NULL;
    php_scope_release_object(&record->boot_scope);
    php_scope_disconnect_instance(&record->instance);
    if (failure) {
        zend_throw_exception_internal(failure);
    }
}
