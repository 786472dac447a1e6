/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 84a01af512142ff5af8ad3e2678755102c5957a6 */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Scope_locals, 0, 0, WeakMap, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_on_end, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_locals);
ZEND_FUNCTION(Scope_on_end);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", locals, Scope_locals, arginfo_Scope_locals)
	ZEND_NS_FALIAS("Scope", on_end, Scope_on_end, arginfo_Scope_on_end)
	ZEND_FE_END
};
