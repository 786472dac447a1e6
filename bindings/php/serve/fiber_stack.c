/* A request runs in a fiber that the server made before it called serve(). So every fiber gets a
 * stack as large as the main one, unless fiber.stack_size is set. Only what it uses takes memory.
 */
#include "request.h"

#include <sys/resource.h>

enum { LARGEST = 64 << 20, FOR_THE_SERVER = 256 << 10 };

static ZEND_INI_MH((*engine_update_size));
static size_t default_size;

static ZEND_INI_MH(update_size)
{
    int result = engine_update_size(entry, new_value, mh_arg1, mh_arg2, mh_arg3, stage);
    if (!new_value) {
        EG(fiber_stack_size) = (__typeof__(EG(fiber_stack_size)))default_size;
    }
    return result;
}

static bool enlarge_default(void)
{
    struct rlimit main_stack;
    /* With 32 bits, a few hundred such stacks would take every address. */
    if (sizeof(void *) < sizeof(uint64_t) || getrlimit(RLIMIT_STACK, &main_stack) != 0) {
        return true;
    }
    default_size =
        MAX(MIN(main_stack.rlim_cur, LARGEST) + FOR_THE_SERVER, ZEND_FIBER_DEFAULT_C_STACK_SIZE);
    zend_ini_entry *entry = php_scope_ini_entry("fiber.stack_size");
    engine_update_size = entry->on_modify;
    entry->on_modify = update_size;
    return entry->value ||
           update_size(entry, NULL, NULL, NULL, NULL, ZEND_INI_STAGE_STARTUP) == SUCCESS;
}

static void restore_handler(void)
{
    if (engine_update_size) {
        php_scope_ini_entry("fiber.stack_size")->on_modify = engine_update_size;
    }
}

const php_scope_feature php_scope_fiber_stack_feature = {
    .startup = enlarge_default,
    .shutdown = restore_handler,
};
