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

static void give_notice(zval *entry)
{
    notice *due = Z_PTR_P(entry);
    due->notify(&due->value);
    efree(due);
}

/* However the code ends, zend_destroy_static_vars() is called on it. So the notices pose as its
 * static variables, unless it has some. */
bool php_scope_notice_end_of(zend_op_array *code, void (*notify)(zval *value), const zval *value)
{
    if (code->static_variables || !php_scope_include_kind() || EG(exception)) {
        return false;
    }
    HashTable *notices = ZEND_MAP_PTR(code->static_variables_ptr);
    if (!notices) {
        notices = zend_new_array(0);
        notices->pDestructor = give_notice;
        ZEND_MAP_PTR_INIT(code->static_variables_ptr, notices);
    }
    notice new = {notify, *value};
    zend_hash_next_index_insert_mem(notices, &new, sizeof(new));
    return true;
}
