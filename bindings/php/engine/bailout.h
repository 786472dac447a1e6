/* Going on after zend_bailout(), which PHP itself only does in order to shut down. */
#ifndef PHP_SCOPE_ENGINE_BAILOUT_H
#define PHP_SCOPE_ENGINE_BAILOUT_H

#include "compat.h"

#pragma GCC visibility push(hidden)

/* The executor as it was where a jump will be caught. */
typedef struct php_scope_engine_mark {
    zend_execute_data *frame;
    zend_vm_stack stack;
    zval *stack_top;
    zend_fiber *fiber;
    const zend_class_entry *fake_scope;
    uint32_t jit_trace;
    uint32_t switch_blocks;
    int error_reporting;
} php_scope_engine_mark;

/* The compiler cannot be put back to the middle of its work. */
static zend_always_inline bool php_scope_is_compiling(void)
{
    return CG(active_op_array) || CG(current_linking_class) || CG(in_compilation);
}

/* Call once, outside the compiler, before the first jump. */
void php_scope_prepare_for_bailouts(void);
void php_scope_expect_leaks(void);
/* Call as the script is shut down, and afterwards. */
void php_scope_finish_with_bailouts(void);

uint32_t php_scope_count_switch_blocks(void);
void php_scope_mark_engine(php_scope_engine_mark *mark);
/* Call before the jump: it forgets the frames. `has_sound_values` is false if the running
 * instruction may have left a variable half written. */
void php_scope_note_frames(bool has_sound_values);
void php_scope_forget_frames(void);
/* Whether frames were pushed since the mark, and never returned. */
bool php_scope_has_lost_frames(const php_scope_engine_mark *mark);
/* Switches on again what _zend_bailout() switched off. */
void php_scope_undo_bailout_flags(void);
/* What shutdown_compiler() and init_compiler() would do. Neither is exported. */
void php_scope_reset_compiler(void);
/* Puts the executor back to `mark`, and the compiler to rest. Returns the variables of the frames
 * that were noted and lost, for the caller to release. */
zend_array *php_scope_undo_bailout(const php_scope_engine_mark *mark);

#pragma GCC visibility pop

#endif
