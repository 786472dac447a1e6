/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: fcf9cacc5571cd9a36b5389097191793e3aad432 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_capture, 0, 1, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_capture);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", capture, Scope_capture, arginfo_Scope_capture)
	ZEND_FE_END
};
