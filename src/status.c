#include "internal.h"

#define SCOPE_STATUS_TEXT(name, message) {#name, message},
static const struct status_text {
    const char *name;
    const char *message;
} status_texts[] = {SCOPE_STATUS_MAP(SCOPE_STATUS_TEXT)};

static const struct status_text *status_text(scope_status_t status)
{
    static const struct status_text unknown = {"SCOPE_ERROR_UNKNOWN", "unknown error"};
    size_t index = (size_t)status;
    return index < sizeof(status_texts) / sizeof(status_texts[0]) ? &status_texts[index] : &unknown;
}

const char *scope_status_name(scope_status_t status)
{
    return status_text(status)->name;
}

const char *scope_status_message(scope_status_t status)
{
    return status_text(status)->message;
}
