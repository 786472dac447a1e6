/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: caa38bffa74a2d6e8cf0b3b8516fd36f2b8ab42f */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleWaker_schedule, 0, 0, IS_VOID, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, news, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleWaker_wake, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Scope_SwooleWaker, schedule);
ZEND_METHOD(Scope_SwooleWaker, wake);


static const zend_function_entry class_Scope_SwooleWaker_methods[] = {
	ZEND_ME(Scope_SwooleWaker, schedule, arginfo_class_Scope_SwooleWaker_schedule, ZEND_ACC_PRIVATE|ZEND_ACC_STATIC)
	ZEND_ME(Scope_SwooleWaker, wake, arginfo_class_Scope_SwooleWaker_wake, ZEND_ACC_PRIVATE|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_SwooleWaker(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "SwooleWaker", class_Scope_SwooleWaker_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
