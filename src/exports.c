/* For other languages: the inline calls as functions, and what only a C compiler could tell. */
#ifndef SCOPE_INTERNAL_EXPORTS
#define SCOPE_INTERNAL_EXPORTS
#endif
#include "internal.h"

static const struct type_layout {
    size_t size;
    size_t alignment;
} type_layouts[] = {
    [SCOPE_TYPE_RUNTIME] = {sizeof(scope_runtime_t), alignof(scope_runtime_t)},
    [SCOPE_TYPE_SCOPE] = {sizeof(scope_t), alignof(scope_t)},
    [SCOPE_TYPE_FRAME] = {sizeof(scope_frame_t), alignof(scope_frame_t)},
    [SCOPE_TYPE_MEMBER] = {sizeof(scope_member_t), alignof(scope_member_t)},
    [SCOPE_TYPE_MARK] = {sizeof(scope_mark_t), alignof(scope_mark_t)},
};

static struct type_layout layout_of(scope_type_t type)
{
    bool is_known = (size_t)type < sizeof(type_layouts) / sizeof(type_layouts[0]);
    return is_known ? type_layouts[type] : (struct type_layout){0, 0};
}

size_t scope_size_of(scope_type_t type)
{
    return layout_of(type).size;
}

size_t scope_alignment_of(scope_type_t type)
{
    return layout_of(type).alignment;
}

void scope_mark_into(const scope_runtime_t *runtime, scope_mark_t *mark)
{
    *mark = scope_mark(runtime);
}

scope_status_t scope_unwind_to(scope_runtime_t *runtime, const scope_mark_t *mark)
{
    return scope_unwind(runtime, *mark);
}

const char *scope_version(void)
{
    return SCOPE_VERSION;
}

int scope_version_number(void)
{
    return SCOPE_VERSION_NUMBER;
}
