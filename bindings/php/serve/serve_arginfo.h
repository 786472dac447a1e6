/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 9249d5447fa3460dc088f7c543c41d491f3de427 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_serve, 0, 3, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, handler, Closure, 0)
	ZEND_ARG_TYPE_INFO(0, server, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO(0, exchange, Scope\\Exchange, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, instance, Scope\\Instance, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Exchange_read, 0, 1, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, length, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Exchange_start, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, status, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, headers, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Exchange_write, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, bytes, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_Exchange_sleep, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, seconds, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_FlushableExchange_flush, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Scope_FinishableExchange_finish arginfo_class_Scope_FlushableExchange_flush

#define arginfo_class_Scope_AbortableExchange_abort arginfo_class_Scope_FlushableExchange_flush


ZEND_FUNCTION(Scope_serve);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", serve, Scope_serve, arginfo_Scope_serve)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_Exchange_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, read, arginfo_class_Scope_Exchange_read, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, start, arginfo_class_Scope_Exchange_start, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, write, arginfo_class_Scope_Exchange_write, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, sleep, arginfo_class_Scope_Exchange_sleep, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_StreamingExchange_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Scope_FlushableExchange_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_FlushableExchange, flush, arginfo_class_Scope_FlushableExchange_flush, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_FinishableExchange_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_FinishableExchange, finish, arginfo_class_Scope_FinishableExchange_finish, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_AbortableExchange_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_AbortableExchange, abort, arginfo_class_Scope_AbortableExchange_abort, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_Exchange(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "Exchange", class_Scope_Exchange_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Scope_StreamingExchange(zend_class_entry *class_entry_Scope_Exchange)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "StreamingExchange", class_Scope_StreamingExchange_methods);
	class_entry = zend_register_internal_interface(&ce);
	zend_class_implements(class_entry, 1, class_entry_Scope_Exchange);

	return class_entry;
}

static zend_class_entry *register_class_Scope_FlushableExchange(zend_class_entry *class_entry_Scope_Exchange)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "FlushableExchange", class_Scope_FlushableExchange_methods);
	class_entry = zend_register_internal_interface(&ce);
	zend_class_implements(class_entry, 1, class_entry_Scope_Exchange);

	return class_entry;
}

static zend_class_entry *register_class_Scope_FinishableExchange(zend_class_entry *class_entry_Scope_Exchange)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "FinishableExchange", class_Scope_FinishableExchange_methods);
	class_entry = zend_register_internal_interface(&ce);
	zend_class_implements(class_entry, 1, class_entry_Scope_Exchange);

	return class_entry;
}

static zend_class_entry *register_class_Scope_AbortableExchange(zend_class_entry *class_entry_Scope_Exchange)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "AbortableExchange", class_Scope_AbortableExchange_methods);
	class_entry = zend_register_internal_interface(&ce);
	zend_class_implements(class_entry, 1, class_entry_Scope_Exchange);

	return class_entry;
}
