/* The slot that says whose values a scope runs with. Scopes inherit it. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_TENANCY_H
#define PHP_SCOPE_SERVE_INSTANCE_TENANCY_H

#include "record.h"

#pragma GCC visibility push(hidden)

/* Zeroes stand for the root's values. */
typedef struct php_scope_tenancy {
    php_scope_record *record; /* counted */
    zend_ulong turn;          /* the record's, if this is a request's */
    bool needs_stand_in;
    php_scope_record *stand_in; /* a throwaway one that is used in place of `record`; counted */
    scope_t *asking_scope;      /* while the root's autoloaders run here: the scope that waits */
} php_scope_tenancy;

php_scope_tenancy *php_scope_tenancy_of(scope_t *scope);
/* For a scope that is not current. `record` may be NULL. Returns NULL after throwing. */
php_scope_tenancy *php_scope_move_in(scope_t *scope, php_scope_record *record);

static zend_always_inline php_scope_record *php_scope_record_of(const php_scope_tenancy *tenancy)
{
    return tenancy->stand_in ? tenancy->stand_in : tenancy->record;
}

/* Gives the current scope the $_SERVER that the root had when `record` was made. */
void php_scope_show_root_server(const php_scope_record *record);

#pragma GCC visibility pop

#endif
