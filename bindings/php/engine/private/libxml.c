#include "libxml.h"

#include "../modules.h"

struct php_scope_libxml2 php_scope_libxml2;

const char *php_scope_probe_libxml(void)
{
    const zend_module_entry *module = php_scope_module("libxml");
    if (module->globals_size != sizeof(engine_libxml_globals)) {
        return "zend_libxml_globals";
    }
    struct php_scope_libxml2 *found = &php_scope_libxml2;
    bool has_all =
        php_scope_find_export(module, "__xmlLastError", (void *)&found->last_error) &&
        php_scope_find_export(module, "__xmlStructuredError", (void *)&found->error_handler) &&
        php_scope_find_export(module, "xmlResetError", (void *)&found->reset_error);
    return has_all ? NULL : "libxml2's error state";
}

void php_scope_addref_entity_loader(engine_entity_loader *loader)
{
#if PHP_VERSION_ID < 80300
    Z_TRY_ADDREF(loader->callback);
#else
    if (ZEND_FCC_INITIALIZED(loader->fcc)) {
        zend_fcall_info_cache theirs = loader->fcc;
        /* Otherwise both would free it. */
        if (theirs.function_handler->common.fn_flags & ZEND_ACC_CALL_VIA_TRAMPOLINE) {
            loader->fcc.function_handler = emalloc(sizeof(zend_function));
            *loader->fcc.function_handler = *theirs.function_handler;
            zend_string_addref(theirs.function_handler->common.function_name);
        }
        zend_fcc_addref(&loader->fcc);
    }
#endif
}

void php_scope_release_entity_loader(engine_entity_loader *loader)
{
#if PHP_VERSION_ID < 80300
    zval_ptr_dtor(&loader->callback);
#else
    if (ZEND_FCC_INITIALIZED(loader->fcc)) {
        zend_fcc_dtor(&loader->fcc);
    }
#endif
}
