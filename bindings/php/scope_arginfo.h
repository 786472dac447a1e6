/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 15ab4e4e98b0346c456d3a212d04107bbc764c6a */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_members, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO(0, scope, Scope, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_serve, 0, 3, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, handler, Closure, 0)
	ZEND_ARG_TYPE_INFO(0, server, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO(0, exchange, Scope\\Exchange, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Scope___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_run, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, callback, IS_CALLABLE, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Scope_bind, 0, 1, Closure, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Scope_getCurrent, 0, 0, Scope, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Scope_getRootScope arginfo_class_Scope_getCurrent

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


ZEND_FUNCTION(Scope_members);
ZEND_FUNCTION(Scope_serve);
ZEND_METHOD(Scope, __construct);
ZEND_METHOD(Scope, run);
ZEND_METHOD(Scope, bind);
ZEND_METHOD(Scope, getCurrent);
ZEND_METHOD(Scope, getRootScope);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", members, Scope_members, arginfo_Scope_members)
	ZEND_NS_FALIAS("Scope", serve, Scope_serve, arginfo_Scope_serve)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_methods[] = {
	ZEND_ME(Scope, __construct, arginfo_class_Scope___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope, run, arginfo_class_Scope_run, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope, bind, arginfo_class_Scope_bind, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope, getCurrent, arginfo_class_Scope_getCurrent, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Scope, getRootScope, arginfo_class_Scope_getRootScope, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_Exchange_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, read, arginfo_class_Scope_Exchange_read, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, start, arginfo_class_Scope_Exchange_start, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, write, arginfo_class_Scope_Exchange_write, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_Exchange, sleep, arginfo_class_Scope_Exchange_sleep, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope(void)
{
	zend_class_entry ce, *class_entry;

	INIT_CLASS_ENTRY(ce, "Scope", class_Scope_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}

static zend_class_entry *register_class_Scope_Exchange(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "Exchange", class_Scope_Exchange_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}
