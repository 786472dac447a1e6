/* What the RFC's part declares to PHP code. */
#include "../engine/modules.h"
#include "fiber.h"
#include "finalize.h"

#include "members_arginfo.h"
#include "scope_arginfo.h"

static bool declare(void)
{
    php_scope_init_class(register_class_Scope(), php_scope_finalize_object);
    return php_scope_add_functions(NULL, ext_functions) &&
           php_scope_add_functions(zend_ce_generator, class_Generator_methods) &&
           (!php_scope_fibers_join_at_construction ||
            php_scope_add_functions(zend_ce_fiber, class_Fiber_methods));
}

const php_scope_feature php_scope_declarations_feature = {.startup = declare};
