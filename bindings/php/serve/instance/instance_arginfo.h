/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 0f5724ebc4e97cb2aec82647b9c7226ed709e011 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_share, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, prefix, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Scope_Instance___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Instance_run, 0, 1, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Instance_isReusable, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Instance_close, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_share);
ZEND_METHOD(Scope_Instance, __construct);
ZEND_METHOD(Scope_Instance, run);
ZEND_METHOD(Scope_Instance, isReusable);
ZEND_METHOD(Scope_Instance, close);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", share, Scope_share, arginfo_Scope_share)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_Instance_methods[] = {
	ZEND_ME(Scope_Instance, __construct, arginfo_class_Scope_Instance___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope_Instance, run, arginfo_class_Scope_Instance_run, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope_Instance, isReusable, arginfo_class_Scope_Instance_isReusable, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope_Instance, close, arginfo_class_Scope_Instance_close, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_Instance(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "Instance", class_Scope_Instance_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
