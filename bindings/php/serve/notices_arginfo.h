/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: dc4bbf62afd05869cc4722ed8023453ada42a8de */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_is_retiring, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_on_retire, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, listener, Closure, 0)
ZEND_END_ARG_INFO()

#define arginfo_Scope_on_stop arginfo_Scope_on_retire


ZEND_FUNCTION(Scope_is_retiring);
ZEND_FUNCTION(Scope_on_retire);
ZEND_FUNCTION(Scope_on_stop);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", is_retiring, Scope_is_retiring, arginfo_Scope_is_retiring)
	ZEND_NS_FALIAS("Scope", on_retire, Scope_on_retire, arginfo_Scope_on_retire)
	ZEND_NS_FALIAS("Scope", on_stop, Scope_on_stop, arginfo_Scope_on_stop)
	ZEND_FE_END
};
