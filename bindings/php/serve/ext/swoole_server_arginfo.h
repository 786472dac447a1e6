/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: b4dc59ee70984e4a5de4d00f32e70af2b5911e85 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleRequestCallback___invoke, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, request, IS_OBJECT, 0)
	ZEND_ARG_TYPE_INFO(0, response, IS_OBJECT, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Scope_SwooleRequestCallback_answer arginfo_class_Scope_SwooleRequestCallback___invoke


ZEND_METHOD(Scope_SwooleRequestCallback, __invoke);


static const zend_function_entry class_Scope_SwooleRequestCallback_methods[] = {
	ZEND_ME(Scope_SwooleRequestCallback, __invoke, arginfo_class_Scope_SwooleRequestCallback___invoke, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_SwooleRequestCallback, answer, arginfo_class_Scope_SwooleRequestCallback_answer, ZEND_ACC_PROTECTED|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_SwooleRequestCallback(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "SwooleRequestCallback", class_Scope_SwooleRequestCallback_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_ABSTRACT|ZEND_ACC_NOT_SERIALIZABLE;

	zend_string *property_handler_class_Closure = zend_string_init("Closure", sizeof("Closure")-1, 1);
	zval property_handler_default_value;
	ZVAL_NULL(&property_handler_default_value);
	zend_string *property_handler_name = zend_string_init("handler", sizeof("handler") - 1, 1);
	zend_declare_typed_property(class_entry, property_handler_name, &property_handler_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_handler_class_Closure, 0, MAY_BE_NULL));
	zend_string_release(property_handler_name);

	zval property_exchange_default_value;
	ZVAL_EMPTY_STRING(&property_exchange_default_value);
	zend_string *property_exchange_name = zend_string_init("exchange", sizeof("exchange") - 1, 1);
	zend_declare_typed_property(class_entry, property_exchange_name, &property_exchange_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_exchange_name);

	zval property_variables_default_value;
	ZVAL_EMPTY_ARRAY(&property_variables_default_value);
	zend_string *property_variables_name = zend_string_init("variables", sizeof("variables") - 1, 1);
	zend_declare_typed_property(class_entry, property_variables_name, &property_variables_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_variables_name);

	zval property_server_default_value;
	ZVAL_UNDEF(&property_server_default_value);
	zend_string *property_server_name = zend_string_init("server", sizeof("server") - 1, 1);
	zend_declare_typed_property(class_entry, property_server_name, &property_server_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_OBJECT));
	zend_string_release(property_server_name);

	return class_entry;
}
