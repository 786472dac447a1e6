#include "code_end.h"

typedef struct notice {
    void (*notify)(zval *value);
    zval value;
} notice;

uint32_t php_scope_include_kind(void)
{
    const zend_execute_data *frame = EG(current_execute_data);
    bool is_including = frame && frame->func && ZEND_USER_CODE(frame->func->type) &&
                        frame->opline->opcode == ZEND_INCLUDE_OR_EVAL;
    return is_including ? frame->opline->extended_value : 0;
}

static void give_notice_or_free(zval *entry)
{
    if (Z_TYPE_P(entry) != IS_PTR) {
        zval_ptr_dtor(entry);
        return;
    }
    notice *due = Z_PTR_P(entry);
    due->notify(&due->value);
    efree(due);
}

/* However the code ends, zend_destroy_static_vars() is called on it. So the notices follow its
 * static variables, in a table that ZEND_BIND_STATIC would otherwise make. */
bool php_scope_notice_end_of(zend_op_array *code, void (*notify)(zval *value), const zval *value)
{
    if (!php_scope_include_kind() || EG(exception)) {
        return false;
    }
    HashTable *statics = ZEND_MAP_PTR(code->static_variables_ptr);
    if (!statics || ZEND_MAP_PTR_IS_OFFSET(code->static_variables_ptr)) {
        statics =
            code->static_variables ? zend_array_dup(code->static_variables) : zend_new_array(0);
        statics->pDestructor = give_notice_or_free;
        ZEND_MAP_PTR_INIT(code->static_variables_ptr, statics);
    }
    notice new = {notify, *value};
    zend_hash_next_index_insert_mem(statics, &new, sizeof(new));
    return true;
}
