/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: bed7ec29df9947eaab5f59ffd5b5137b9e8ec3a6 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_Scope_enable_waits, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, watch, Closure, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, ownsFiber, Closure, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_resume_waits, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_enable_waits);
ZEND_FUNCTION(Scope_resume_waits);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", enable_waits, Scope_enable_waits, arginfo_Scope_enable_waits)
	ZEND_NS_FALIAS("Scope", resume_waits, Scope_resume_waits, arginfo_Scope_resume_waits)
	ZEND_FE_END
};
