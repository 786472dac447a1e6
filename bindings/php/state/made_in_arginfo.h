/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: a17852ffa91e43dceae65f6529f51183e7d48cfa */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Scope_track_objects, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, class, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Scope_made_in, 0, 1, Scope, 1)
	ZEND_ARG_TYPE_INFO(0, object, IS_OBJECT, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Scope_track_objects);
ZEND_FUNCTION(Scope_made_in);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Scope", track_objects, Scope_track_objects, arginfo_Scope_track_objects)
	ZEND_NS_FALIAS("Scope", made_in, Scope_made_in, arginfo_Scope_made_in)
	ZEND_FE_END
};
