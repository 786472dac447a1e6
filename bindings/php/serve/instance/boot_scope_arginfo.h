/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 68614b52f567df55525e4e3b1562866b42181f8d */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Scope_boot_scope, 0, 0, Scope, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_boot_scope);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", boot_scope, Scope_boot_scope, arginfo_Scope_boot_scope)
	ZEND_FE_END
};
