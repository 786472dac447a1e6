/* The start of zend_pgsql_globals and of pgsql_link_handle, of ext/pgsql/php_pgsql.h. */
#ifndef PHP_SCOPE_ENGINE_PRIVATE_PGSQL_H
#define PHP_SCOPE_ENGINE_PRIVATE_PGSQL_H

#include "../compat.h"

#pragma GCC visibility push(hidden)

typedef struct engine_pgsql_globals {
    zend_long counts[4];
#if PHP_VERSION_ID < 80500
    int before[2];
#endif
    zend_long resets_persistent;
#if PHP_VERSION_ID < 80500
    int logs_notices;
#endif
    zend_object *default_link;
} engine_pgsql_globals;

/* By OID, for pg_field_type() and pg_field_table(). Builds differ in what comes before them. */
typedef struct engine_pgsql_names {
    HashTable types;
    HashTable tables;
} engine_pgsql_names;

typedef struct engine_pgsql_link {
    void *connection;
} engine_pgsql_link;

/* Functions of libpq, which the probe finds. */
extern struct php_scope_libpq {
    int (*transaction_status)(const void *connection);
    void *(*set_notice_handler)(void *connection, void (*handler)(void *, const char *), void *);
    void *(*execute)(void *connection, const char *query);
    int (*consume_input)(void *connection);
    void (*free_result)(void *result);
} php_scope_libpq;

const char *php_scope_probe_pgsql(void);
/* Call in a script. NULL if they are not there. */
engine_pgsql_names *php_scope_probe_pgsql_names(void);

/* PGG(connections), which follows them: the open links by name. */
static zend_always_inline HashTable *php_scope_pgsql_links(engine_pgsql_names *names)
{
    return (HashTable *)(names + 1);
}

#pragma GCC visibility pop

#endif
