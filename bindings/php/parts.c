/* The list of the extension's parts. Slots are registered, and so die in reverse, in this order. */
#include "binding.h"

#define PHP_SCOPE_PARTS(X)                                                                         \
    X(runtime)                                                                                     \
    X(recovery)                                                                                    \
    X(api)                                                                                         \
    X(root_object)                                                                                 \
    X(fibers)                                                                                      \
    X(generators)                                                                                  \
    X(delegation)                                                                                  \
    X(yield_from)                                                                                  \
    X(bound_closures)                                                                              \
    X(closure_methods)                                                                             \
    X(finalize)                                                                                    \
    X(superglobals)                                                                                \
    X(session)                                                                                     \
    X(filter)                                                                                      \
    X(timezone)                                                                                    \
    X(locale)                                                                                      \
    X(request)                                                                                     \
    X(serve)                                                                                       \
    X(variables)                                                                                   \
    X(input)                                                                                       \
    X(input_stream)                                                                                \
    X(response)                                                                                    \
    X(header_callback)                                                                             \
    X(pieces)                                                                                      \
    X(hidden_standard)                                                                             \
    X(hidden_streams)                                                                              \
    X(hidden_process)                                                                              \
    X(hidden_errors)                                                                               \
    X(hidden_libxml)                                                                               \
    X(hidden_mbstring)                                                                             \
    X(hidden_soap)                                                                                 \
    X(hidden_databases)                                                                            \
    X(connections)                                                                                 \
    X(compression)                                                                                 \
    X(exchange)                                                                                    \
    X(garbage)                                                                                     \
    X(exit)                                                                                        \
    X(ini)                                                                                         \
    X(ini_functions)                                                                               \
    X(fatal)

#define DECLARE_PART(name) extern const php_scope_part php_scope_##name##_part;
#define LIST_PART(name) &php_scope_##name##_part,
PHP_SCOPE_PARTS(DECLARE_PART)
static const php_scope_part *const parts[] = {PHP_SCOPE_PARTS(LIST_PART)};

enum { PART_COUNT = sizeof(parts) / sizeof(parts[0]) };

static enum { PART_OFF, PART_LACKS_MODULE, PART_ON } states[PART_COUNT];

static bool is_switched_on(const php_scope_part *part)
{
    for (size_t i = 0; i < sizeof(part->settings) / sizeof(part->settings[0]); i++) {
        const zend_ini_entry *entry = php_scope_ini_entry(part->settings[i]);
        if (entry && !zend_ini_parse_bool(entry->value)) {
            return false;
        }
    }
    return true;
}

static bool has_module(const php_scope_part *part)
{
    return !part->module || php_scope_module(part->module);
}

bool php_scope_parts_startup(void)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        if (!is_switched_on(parts[i])) {
            states[i] = PART_OFF;
        } else if (!has_module(parts[i])) {
            states[i] = PART_LACKS_MODULE;
        } else if (!parts[i]->startup || parts[i]->startup()) {
            states[i] = PART_ON;
        } else {
            return false;
        }
    }
    return true;
}

static void call_hook(size_t index, size_t hook)
{
    void (*function)(void) = *(void (*const *)(void))((const char *)parts[index] + hook);
    if (function && states[index] == PART_ON) {
        function();
    }
}

void php_scope_parts_call(size_t hook)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        call_hook(i, hook);
    }
}

void php_scope_parts_call_reversed(size_t hook)
{
    for (size_t i = PART_COUNT; i-- > 0;) {
        call_hook(i, hook);
    }
}

const char *php_scope_late_module(void)
{
    for (size_t i = 0; i < PART_COUNT; i++) {
        if (states[i] == PART_LACKS_MODULE && has_module(parts[i])) {
            return parts[i]->module;
        }
    }
    return NULL;
}
