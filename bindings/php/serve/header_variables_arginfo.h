/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 516feea5daa090050fc8b747d2fb7c90b43a043b */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_with_headers, 0, 2, IS_ARRAY, 1)
	ZEND_ARG_TYPE_INFO(0, variables, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, headers, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_with_headers);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", with_headers, Scope_with_headers, arginfo_Scope_with_headers)
	ZEND_FE_END
};
