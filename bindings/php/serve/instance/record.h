/* All that an instance owns. The root has such a record too. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_RECORD_H
#define PHP_SCOPE_SERVE_INSTANCE_RECORD_H

#include "globals.h"
#include "instance.h"
#include "statics.h"
#include "streams.h"

#pragma GCC visibility push(hidden)

/* Callables, as spl_autoload_functions() would list them. Each array may be NULL. */
typedef struct php_scope_loaders {
    zend_array *prepended; /* the last one is tried first */
    zend_array *appended;
    zend_array *hidden; /* the root's that it has unregistered */
} php_scope_loaders;

typedef struct php_scope_record {
    php_scope_instance instance;
    php_scope_statics statics;
    php_scope_symbols symbols;
    php_scope_streams streams;
    php_scope_loaders loaders;
    /* Its boot: the request in which run() calls, and its scope. NULL once it is closed. */
    php_scope_request *boot;
    zend_object *boot_scope;
    uint32_t runs;   /* the calls of run() and close() that are in progress */
    zval server;     /* the root's $_SERVER, for boot and for the root's autoloaders */
    zend_ulong turn; /* how many requests it has begun */
    uint32_t references;
    struct php_scope_record *next;
    struct php_scope_record **link; /* what points to it in the list */
} php_scope_record;

/* The list of all but the root's. */
extern PHP_SCOPE_PER_THREAD php_scope_record *php_scope_records_template;
#define php_scope_records PHP_SCOPE_THREAD_COPY(php_scope_records_template)
/* How many instances are not closed, throwaway ones aside. */
extern PHP_SCOPE_PER_THREAD uint32_t php_scope_open_count_template;
#define php_scope_open_count PHP_SCOPE_THREAD_COPY(php_scope_open_count_template)
/* Once set, late in shutdown, there are only the root's values. */
extern PHP_SCOPE_PER_THREAD bool php_scope_instances_are_over_template;
#define php_scope_instances_are_over PHP_SCOPE_THREAD_COPY(php_scope_instances_are_over_template)

/* NULL while the root's values are live. */
static zend_always_inline php_scope_record *php_scope_live_record(void)
{
    return (php_scope_record *)php_scope_current_instance;
}

/* With copies of the root's values, and one reference. It runs no PHP code. */
php_scope_record *php_scope_new_record(void);
void php_scope_release_record(php_scope_record *record);
/* Makes a record's values the live ones; for NULL, the root's. */
void php_scope_switch_record(php_scope_record *record);
php_scope_record *php_scope_root_record(void);
/* For the collector. */
void php_scope_report_record(php_scope_record *record, zend_get_gc_buffer *buffer);
/* Releases what the live record holds. Destructors run with what is left of it. */
void php_scope_empty_live_record(void);

#pragma GCC visibility pop

#endif
