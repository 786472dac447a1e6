/* When the collector runs, while there are instances. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_PACING_H
#define PHP_SCOPE_SERVE_INSTANCE_PACING_H

#include "../../engine/compat.h"
#include "../../engine/list.h"

#pragma GCC visibility push(hidden)

/* Call between requests. It collects if the heap has grown enough for that to pay. */
void php_scope_collect_if_due(void);
/* Whether an instance that is being closed should be collected now, and not with later ones. */
bool php_scope_should_collect_closed(void);
/* Collects for an instance that is being closed, without walking through the others. */
void php_scope_collect_closed(void);

/* In the object of an instance. Take it out of its list as that is freed. */
typedef struct php_scope_skipped {
    php_scope_link in_skipped;
    zend_object *object;
} php_scope_skipped;

/* For get_gc: whether this collection leaves the object's values out. A later one then looks. */
bool php_scope_is_skipped(php_scope_skipped *note, zend_object *object);

#pragma GCC visibility pop

#endif
