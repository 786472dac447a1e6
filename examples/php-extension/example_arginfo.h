/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 6bf7df89eb4f8ae2e6dd833abee0728b41e81e5f */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_ScopeExample_increment, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_ScopeExample_request_tag, 0, 0, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, value, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_ScopeExample_Coroutine___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, body, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_ScopeExample_Coroutine_resume, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_ScopeExample_Coroutine_pause arginfo_class_ScopeExample_Coroutine_resume

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_ScopeExample_Task___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_ScopeExample_Task_run, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(ScopeExample_increment);
ZEND_FUNCTION(ScopeExample_request_tag);
ZEND_METHOD(ScopeExample_Coroutine, __construct);
ZEND_METHOD(ScopeExample_Coroutine, resume);
ZEND_METHOD(ScopeExample_Coroutine, pause);
ZEND_METHOD(ScopeExample_Task, __construct);
ZEND_METHOD(ScopeExample_Task, run);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("ScopeExample", increment, ScopeExample_increment, arginfo_ScopeExample_increment)
	ZEND_NS_FALIAS("ScopeExample", request_tag, ScopeExample_request_tag, arginfo_ScopeExample_request_tag)
	ZEND_FE_END
};


static const zend_function_entry class_ScopeExample_Coroutine_methods[] = {
	ZEND_ME(ScopeExample_Coroutine, __construct, arginfo_class_ScopeExample_Coroutine___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(ScopeExample_Coroutine, resume, arginfo_class_ScopeExample_Coroutine_resume, ZEND_ACC_PUBLIC)
	ZEND_ME(ScopeExample_Coroutine, pause, arginfo_class_ScopeExample_Coroutine_pause, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};


static const zend_function_entry class_ScopeExample_Task_methods[] = {
	ZEND_ME(ScopeExample_Task, __construct, arginfo_class_ScopeExample_Task___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(ScopeExample_Task, run, arginfo_class_ScopeExample_Task_run, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_ScopeExample_Coroutine(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "ScopeExample", "Coroutine", class_ScopeExample_Coroutine_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}

static zend_class_entry *register_class_ScopeExample_Task(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "ScopeExample", "Task", class_ScopeExample_Task_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
