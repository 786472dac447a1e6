/* Which descriptors a forked child keeps. */
#ifndef PHP_SCOPE_SERVE_EXT_PCNTL_DESCRIPTORS_H
#define PHP_SCOPE_SERVE_EXT_PCNTL_DESCRIPTORS_H

#include "../request.h"

#pragma GCC visibility push(hidden)

/* In the child. Lets go of the locked files, and the streams on sockets and pipes, to which no
 * variable of the request's running functions leads. */
void php_scope_drop_others_descriptors(void);

#pragma GCC visibility pop

#endif
