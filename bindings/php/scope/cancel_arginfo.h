/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 1d406b2ca75284eb3a4f0e3cb8f99b5f8732fbd2 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_cancel, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, scope, Scope, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, reason, Throwable, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_is_cancelled, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO(0, scope, Scope, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_on_cancel, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, listener, Closure, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_cancel);
ZEND_FUNCTION(Scope_is_cancelled);
ZEND_FUNCTION(Scope_on_cancel);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", cancel, Scope_cancel, arginfo_Scope_cancel)
	ZEND_NS_FALIAS("Scope", is_cancelled, Scope_is_cancelled, arginfo_Scope_is_cancelled)
	ZEND_NS_FALIAS("Scope", on_cancel, Scope_on_cancel, arginfo_Scope_on_cancel)
	ZEND_FE_END
};


static const zend_function_entry class_Scope_Cancelled_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_Scope_Cancelled(zend_class_entry *class_entry_Error)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Scope", "Cancelled", class_Scope_Cancelled_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Error);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}
