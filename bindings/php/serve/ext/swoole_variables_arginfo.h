/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: d202fa7841379df06b0a18811a056de1e059fec4 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_swoole_variables, 0, 3, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, server, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, header, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, fixed, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_swoole_variables);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", swoole_variables, Scope_swoole_variables, arginfo_Scope_swoole_variables)
	ZEND_FE_END
};
