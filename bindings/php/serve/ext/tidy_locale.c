/* libtidy's tidyCreate() sets the process's locale from the environment. */
#include "../request_state.h"
#include "standard_process.h"

static zend_object *(*engine_create)(zend_class_entry *class);

static zend_object *create(zend_class_entry *class)
{
    php_scope_claim_c_locale();
    return engine_create(class);
}

#define REPAIRERS(X) X(file) X(string)
#define DEFINE_REPAIRER(name)                                                                      \
    static zif_handler engine_##name;                                                              \
    static ZEND_NAMED_FUNCTION(wrap_##name)                                                        \
    {                                                                                              \
        php_scope_claim_c_locale();                                                                \
        engine_##name(INTERNAL_FUNCTION_PARAM_PASSTHRU);                                           \
    }
REPAIRERS(DEFINE_REPAIRER)

static bool wrap_creators(void)
{
    zend_class_entry *class = php_scope_find_class("tidy");
    engine_create = class->create_object;
    class->create_object = create;
#define WRAP(name)                                                                                 \
    php_scope_wrap(NULL, "tidy_repair_" #name, wrap_##name, &engine_##name);                       \
    php_scope_wrap(class, "repair" #name, wrap_##name, &engine_##name);
    REPAIRERS(WRAP)
    return true;
}

const php_scope_feature php_scope_ext_tidy_locale_feature = {.module = "tidy",
                                                             .startup = wrap_creators};
