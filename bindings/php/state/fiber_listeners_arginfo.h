/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 96a66d3ac085c14d274fb780a13091c1458081c5 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_on_fiber, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, listener, Closure, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_on_fiber);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", on_fiber, Scope_on_fiber, arginfo_Scope_on_fiber)
	ZEND_FE_END
};
