/* Stream wrappers and filters that are written in PHP. */
#ifndef PHP_SCOPE_SERVE_USER_STREAMS_H
#define PHP_SCOPE_SERVE_USER_STREAMS_H

#include "../engine/compat.h"

#pragma GCC visibility push(hidden)

/* In place of php_stream_is(), which fails for a stream that has got operations of its own. */
static inline bool php_scope_is_user_stream(const php_stream *stream)
{
    return stream->ops->label == php_stream_userspace_ops.label;
}

/* A wrapper of PHP code is a resource, which stream_wrapper_unregister() releases. Otherwise NULL.
 */
zend_resource *php_scope_resource_of_wrapper(const php_stream_wrapper *wrapper);

#pragma GCC visibility pop

#endif
