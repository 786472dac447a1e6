/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 41d04f7a01a48da4a140fc23e5b97e4d74d5dd3d */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Fiber_getScope, 0, 0, Scope, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Generator_getScope arginfo_class_Fiber_getScope


ZEND_METHOD(Fiber, getScope);


static const zend_function_entry class_Fiber_methods[] = {
	ZEND_ME(Fiber, getScope, arginfo_class_Fiber_getScope, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Generator_methods[] = {
	ZEND_MALIAS(Fiber, getScope, getScope, arginfo_class_Generator_getScope, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};
