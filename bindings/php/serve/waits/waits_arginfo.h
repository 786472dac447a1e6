/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 73d7ac121f7b3f63c42c1232b9ba7f4403453bed */

ZEND_BEGIN_ARG_INFO_EX(arginfo_Scope_enable_waits, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, watch, Closure, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, ownsFiber, Closure, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_watch_socket, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_INFO(0, socket)
	ZEND_ARG_OBJ_INFO(0, listener, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_resume_waits, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_enable_waits);
ZEND_FUNCTION(Scope_watch_socket);
ZEND_FUNCTION(Scope_resume_waits);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", enable_waits, Scope_enable_waits, arginfo_Scope_enable_waits)
	ZEND_NS_FALIAS("Scope", watch_socket, Scope_watch_socket, arginfo_Scope_watch_socket)
	ZEND_NS_FALIAS("Scope", resume_waits, Scope_resume_waits, arginfo_Scope_resume_waits)
	ZEND_FE_END
};
