/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 8464e88c86324182324408fa1cdeef4929bf92f3 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Scope_SwooleResponse___construct, 0, 0, 3)
	ZEND_ARG_TYPE_INFO(0, server, IS_OBJECT, 0)
	ZEND_ARG_TYPE_INFO(0, request, IS_OBJECT, 0)
	ZEND_ARG_TYPE_INFO(0, response, IS_OBJECT, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleResponse_answer, 0, 5, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, handler, Closure, 0)
	ZEND_ARG_TYPE_INFO(0, variables, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, server, IS_OBJECT, 0)
	ZEND_ARG_TYPE_INFO(0, request, IS_OBJECT, 0)
	ZEND_ARG_TYPE_INFO(0, response, IS_OBJECT, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, instance, Scope\\Instance, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleResponse_conclude, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, error, Throwable, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Scope_SwooleResponse_start, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, status, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, headers, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Scope_SwooleResponse, __construct);
ZEND_METHOD(Scope_SwooleResponse, answer);
ZEND_METHOD(Scope_SwooleResponse, start);


static const zend_function_entry class_Scope_SwooleResponse_methods[] = {
	ZEND_ME(Scope_SwooleResponse, __construct, arginfo_class_Scope_SwooleResponse___construct, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_ME(Scope_SwooleResponse, answer, arginfo_class_Scope_SwooleResponse_answer, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC|ZEND_ACC_FINAL)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Scope_SwooleResponse, conclude, arginfo_class_Scope_SwooleResponse_conclude, ZEND_ACC_PROTECTED|ZEND_ACC_ABSTRACT)
	ZEND_ME(Scope_SwooleResponse, start, arginfo_class_Scope_SwooleResponse_start, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_SwooleResponse(zend_class_entry *class_entry_Scope_Exchange)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "SwooleResponse", class_Scope_SwooleResponse_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_ABSTRACT|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_Scope_Exchange);

	zval property_server_default_value;
	ZVAL_UNDEF(&property_server_default_value);
	zend_string *property_server_name = zend_string_init("server", sizeof("server") - 1, 1);
	zend_declare_typed_property(class_entry, property_server_name, &property_server_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_OBJECT));
	zend_string_release(property_server_name);

	zval property_request_default_value;
	ZVAL_UNDEF(&property_request_default_value);
	zend_string *property_request_name = zend_string_init("request", sizeof("request") - 1, 1);
	zend_declare_typed_property(class_entry, property_request_name, &property_request_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_OBJECT));
	zend_string_release(property_request_name);

	zval property_response_default_value;
	ZVAL_UNDEF(&property_response_default_value);
	zend_string *property_response_name = zend_string_init("response", sizeof("response") - 1, 1);
	zend_declare_typed_property(class_entry, property_response_name, &property_response_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_OBJECT));
	zend_string_release(property_response_name);

	zval property_status_default_value;
	ZVAL_LONG(&property_status_default_value, 200);
	zend_string *property_status_name = zend_string_init("status", sizeof("status") - 1, 1);
	zend_declare_typed_property(class_entry, property_status_name, &property_status_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_status_name);

	zval property_held_default_value;
	ZVAL_EMPTY_STRING(&property_held_default_value);
	zend_string *property_held_name = zend_string_init("held", sizeof("held") - 1, 1);
	zend_declare_typed_property(class_entry, property_held_name, &property_held_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_held_name);

	zval property_isStreaming_default_value;
	ZVAL_FALSE(&property_isStreaming_default_value);
	zend_string *property_isStreaming_name = zend_string_init("isStreaming", sizeof("isStreaming") - 1, 1);
	zend_declare_typed_property(class_entry, property_isStreaming_name, &property_isStreaming_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_isStreaming_name);

	zval property_isOver_default_value;
	ZVAL_FALSE(&property_isOver_default_value);
	zend_string *property_isOver_name = zend_string_init("isOver", sizeof("isOver") - 1, 1);
	zend_declare_typed_property(class_entry, property_isOver_name, &property_isOver_default_value, ZEND_ACC_PROTECTED, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_BOOL));
	zend_string_release(property_isOver_name);

	return class_entry;
}
