#include "root_files.h"

#include "../../engine/code_end.h"
#include "../../engine/once.h"
#include "changes.h"
#include "discovery.h"
#include "record.h"

/* One call of the root's autoloaders. */
typedef struct load {
    struct load *older;
    const zend_fiber_context *context;
    zend_string *lower_case_name;
    uint32_t first_static;
    zend_long file; /* the number of the one that is running, or 0 */
} load;

static PHP_SCOPE_PER_THREAD load *newest;
static PHP_SCOPE_PER_THREAD zend_long file_count;
#define newest PHP_SCOPE_THREAD_COPY(newest)
#define file_count PHP_SCOPE_THREAD_COPY(file_count)
static zend_op_array *(*next_compile_file)(zend_file_handle *file, int type);
static zend_op_array *(*next_compile_string)(zend_string *source, const char *name,
                                             zend_compile_position position);

static void watch(const load *current)
{
    if (current->file) {
        php_scope_watch_root();
    } else {
        php_scope_watch_class(current->lower_case_name, current->first_static);
    }
}

static void change_file(load *current, zend_long file)
{
    php_scope_publish_changes();
    current->file = file;
    watch(current);
}

static void end_file(zval *number)
{
    for (load *current = newest; current; current = current->older) {
        if (current->file == Z_LVAL_P(number) && !php_scope_live_record()) {
            change_file(current, 0);
            return;
        }
    }
}

static zend_op_array *begin_file(zend_op_array *code)
{
    load *current = newest;
    while (current && current->context != EG(current_fiber_context)) {
        current = current->older;
    }
    if (code && current && !current->file && !php_scope_live_record()) {
        change_file(current, ++file_count);
        zval number;
        ZVAL_LONG(&number, current->file);
        /* Failing that, the watch lasts until the loader returns. */
        php_scope_notice_end_of(code, end_file, &number);
    }
    return code;
}

static zend_op_array *compile_file_and_watch(zend_file_handle *file, int type)
{
    return begin_file(next_compile_file(file, type));
}

static zend_op_array *compile_string_and_watch(zend_string *source, const char *name,
                                               zend_compile_position position)
{
    return begin_file(next_compile_string(source, name, position));
}

static void unlist(const load *done)
{
    load **link = &newest;
    while (*link != done) {
        link = &(*link)->older;
    }
    *link = done->older;
}

void php_scope_load_for_all(zend_string *lower_case_name, void (*body)(void *argument),
                            void *argument)
{
    php_scope_publish_changes();
    php_scope_find_new_statics();
    load own = {newest, EG(current_fiber_context), lower_case_name, php_scope_static_count(), 0};
    newest = &own;
    zend_try
    {
        watch(&own);
        body(argument);
        php_scope_publish_changes();
    }
    zend_catch
    {
        unlist(&own);
        zend_bailout();
    }
    zend_end_try();
    unlist(&own);
    if (newest) {
        watch(newest);
    }
}

static bool is_hooked;

void php_scope_hook_compiler(void)
{
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_compile_file, compile_file_and_watch, next_compile_file);
        PHP_SCOPE_CHAIN(zend_compile_string, compile_string_and_watch, next_compile_string);
    }
}

static void forget_loads(void)
{
    newest = NULL;
    php_scope_stop_watching();
}

const php_scope_feature php_scope_root_files_feature = {.deactivate = forget_loads};
