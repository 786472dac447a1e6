/* Stream wrappers and filters. */
#ifndef PHP_SCOPE_SERVE_INSTANCE_STREAMS_H
#define PHP_SCOPE_SERVE_INSTANCE_STREAMS_H

#include "../../engine/compat.h"

#include "ext/standard/basic_functions.h"
#include "ext/standard/file.h"

#pragma GCC visibility push(hidden)

/* One owner's tables, each NULL until PHP code registers something. Stale while it is live. */
typedef struct php_scope_streams {
    HashTable *wrappers;
    HashTable *filters;
    HashTable *filter_classes;
} php_scope_streams;

static zend_always_inline php_scope_streams php_scope_live_streams(void)
{
    return (php_scope_streams){FG(stream_wrappers), FG(stream_filters), BG(user_filter_map)};
}

static zend_always_inline void php_scope_swap_streams(php_scope_streams *out,
                                                      const php_scope_streams *in)
{
    *out = php_scope_live_streams();
    FG(stream_wrappers) = in->wrappers;
    FG(stream_filters) = in->filters;
    BG(user_filter_map) = in->filter_classes;
}

/* Gives `to` what the root has and `except` has not, unless the name is taken. */
void php_scope_add_streams(php_scope_streams *to, const php_scope_streams *root,
                           const php_scope_streams *except);
void php_scope_free_streams(php_scope_streams *streams, const php_scope_streams *root);

#pragma GCC visibility pop

#endif
