/* Static properties and static variables. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_STATICS_H
#define PHP_SCOPE_SERVE_INSTANCE_STATICS_H

#include "copy.h"
#include "list.h"

#pragma GCC visibility push(hidden)

/* One owner's values, in the order in which the statics were found. It gets the later ones when it
 * is next used. While `is_live`, the values are in the program, and those here are stale. */
typedef struct php_scope_statics {
    PHP_SCOPE_LIST(zval) values;
    uint32_t evaluations_seen;
    bool is_live;
    bool is_roots;
} php_scope_statics;

typedef struct php_scope_static {
    zval initial;
    zval published;               /* for those that get it later, if not `initial`; or undefined */
    zend_class_entry *ce;         /* NULL in a function */
    zend_string *function_name;   /* NULL for a property */
    zend_property_info *property; /* NULL for a variable */
    bool is_unlisted;             /* it became shared later */
} php_scope_static;

/* `address` has the live owner's value. The others get `details.initial`, which is copied. */
void php_scope_add_static(zval *address, php_scope_static details);
uint32_t php_scope_static_count(void);
const php_scope_static *php_scope_static_details(uint32_t index);
/* Gives the other owners the values of constant expressions that the live one has evaluated. */
void php_scope_share_evaluations(void);

void php_scope_swap_statics(php_scope_statics *out, php_scope_statics *in);
/* The value that every instance will get for a static that none has yet, for the caller to change.
 * NULL if one may have it. */
zval *php_scope_unclaimed_static(uint32_t index);
/* Where an owner's value is now. */
zval *php_scope_static_value(php_scope_statics *statics, uint32_t index);
/* Where the live owner's values are, by index, until the next static is added. */
zval *const *php_scope_live_statics(void);
void php_scope_copy_statics(php_scope_statics *to, php_scope_statics *from,
                            php_scope_copier *copier);
/* Stops moving the statics that Scope\share() has come to cover, and leaves the root's there. */
void php_scope_unlist_shared_statics(php_scope_statics *root);

/* Gives the live owner's statics their initial values again. */
void php_scope_reset_statics(void);
/* For an owner that is not live. */
void php_scope_free_statics(php_scope_statics *statics);
void php_scope_forget_statics(void);

#pragma GCC visibility pop

#endif
