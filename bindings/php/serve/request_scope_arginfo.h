/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 814b0a5b2ebaccc33d82b30c14849667baaa5391 */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Scope_request_scope, 0, 0, Scope, 1)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_request_scope);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", request_scope, Scope_request_scope, arginfo_Scope_request_scope)
	ZEND_FE_END
};
