/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 908ab51194d86eefcef5666da98c65ef138a704e */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Scope_SwooleCallback___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Scope_SwooleCallback___destruct arginfo_class_Scope_SwooleCallback___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleCallback___invoke, 0, 0, IS_VOID, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Scope_SwooleCallback, __construct);
ZEND_METHOD(Scope_SwooleCallback, __destruct);
ZEND_METHOD(Scope_SwooleCallback, __invoke);


static const zend_function_entry class_Scope_SwooleCallback_methods[] = {
	ZEND_ME(Scope_SwooleCallback, __construct, arginfo_class_Scope_SwooleCallback___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(Scope_SwooleCallback, __destruct, arginfo_class_Scope_SwooleCallback___destruct, ZEND_ACC_PUBLIC)
	ZEND_ME(Scope_SwooleCallback, __invoke, arginfo_class_Scope_SwooleCallback___invoke, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_SwooleCallback(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "SwooleCallback", class_Scope_SwooleCallback_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zend_string *property_carrier_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_carrier_default_value;
	ZVAL_NULL(&property_carrier_default_value);
	zend_string *property_carrier_name = zend_string_init("carrier", sizeof("carrier") - 1, 1);
	zend_declare_typed_property(class_entry, property_carrier_name, &property_carrier_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_carrier_class_Closure, 0, MAY_BE_NULL));
	zend_string_release(property_carrier_name);

	zend_string *property_scope_class_Scope = zend_string_init("Scope", sizeof("Scope")-1, 1);
	zval property_scope_default_value;
	ZVAL_UNDEF(&property_scope_default_value);
	zend_string *property_scope_name = zend_string_init("scope", sizeof("scope") - 1, 1);
	zend_declare_typed_property(class_entry, property_scope_name, &property_scope_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_scope_class_Scope, 0, 0));
	zend_string_release(property_scope_name);

	zend_string *property_callback_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_callback_default_value;
	ZVAL_UNDEF(&property_callback_default_value);
	zend_string *property_callback_name = zend_string_init("callback", sizeof("callback") - 1, 1);
	zend_declare_typed_property(class_entry, property_callback_name, &property_callback_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_callback_class_Closure, 0, 0));
	zend_string_release(property_callback_name);

	zval property_kind_default_value;
	ZVAL_UNDEF(&property_kind_default_value);
	zend_string *property_kind_name = zend_string_init("kind", sizeof("kind") - 1, 1);
	zend_declare_typed_property(class_entry, property_kind_name, &property_kind_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_kind_name);

	return class_entry;
}
