/* For bindings that cannot read C's layouts. The library exports every call of its headers, the
 * inline ones too. */
#ifndef SCOPE_FFI_H
#define SCOPE_FFI_H

#include "scope.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The types whose memory the host provides. */
typedef enum scope_type {
    SCOPE_TYPE_RUNTIME = 0,
    SCOPE_TYPE_SCOPE = 1,
    SCOPE_TYPE_FRAME = 2,
    SCOPE_TYPE_MEMBER = 3,
    SCOPE_TYPE_MARK = 4,
} scope_type_t;

/* Both return 0 for an unknown type. */
SCOPE_API size_t scope_size_of(scope_type_t type);
SCOPE_API size_t scope_alignment_of(scope_type_t type);

/* scope_mark() and scope_unwind(), without passing a structure by value. */
SCOPE_API void scope_mark_into(const scope_runtime_t *runtime, scope_mark_t *mark);
SCOPE_API scope_status_t scope_unwind_to(scope_runtime_t *runtime, const scope_mark_t *mark);

#ifdef __cplusplus
}
#endif

#endif
