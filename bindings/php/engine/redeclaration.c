#include "redeclaration.h"

#include "once.h"
#include "syntax_tree.h"

#include "php_main.h"

static zend_ast_process_t next_process;

static bool has_declared(const zend_string *file, zend_string *name, bool is_class)
{
    const void *found =
        zend_hash_find_ptr_lc(is_class ? EG(class_table) : EG(function_table), name);
    const zend_class_entry *class = found;
    const zend_function *function = found;
    if (is_class) {
        return class && class->type == ZEND_USER_CLASS &&
               zend_string_equals(class->info.user.filename, file);
    }
    return function && function->type == ZEND_USER_FUNCTION &&
           zend_string_equals(function->op_array.filename, file);
}

bool php_scope_would_redeclare(const zend_op_array *code)
{
    for (const zend_op *opline = code->opcodes; opline < code->opcodes + code->last; opline++) {
        bool is_class = opline->opcode == ZEND_DECLARE_CLASS;
        if ((is_class || opline->opcode == ZEND_DECLARE_FUNCTION) &&
            has_declared(code->filename, Z_STR_P(RT_CONSTANT(opline, opline->op1)), is_class)) {
            return true;
        }
    }
    return false;
}

static bool is_declared(const zend_ast *ast, const zend_string *namespace)
{
    const zend_ast_decl *declaration = (const zend_ast_decl *)ast;
    if ((ast->kind != ZEND_AST_CLASS && ast->kind != ZEND_AST_FUNC_DECL) || !declaration->name) {
        return false;
    }
    zend_string *name = zend_strpprintf(0, "%s%s%s", namespace ? ZSTR_VAL(namespace) : "",
                                        namespace ? "\\" : "", ZSTR_VAL(declaration->name));
    bool is_found = has_declared(CG(compiled_filename), name, ast->kind == ZEND_AST_CLASS);
    zend_string_release(name);
    return is_found;
}

/* Not the bodies of functions and classes, which do not run with the file. */
static void prune(zend_ast *ast, const zend_string **namespace)
{
    if (ast->kind == ZEND_AST_NAMESPACE) {
        *namespace = ast->child[0] ? zend_ast_get_str(ast->child[0]) : NULL;
    }
    uint32_t count = 0;
    zend_ast **children = php_scope_ast_children(ast, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (children[i] && is_declared(children[i], *namespace)) {
            zend_ast_destroy(children[i]);
            children[i] = NULL;
        } else if (children[i] && !zend_ast_is_decl(children[i])) {
            prune(children[i], namespace);
        }
    }
}

/* Marks the handle of a file to prune. zend_stream_fixup() has read it, and so nothing calls this.
 */
static ssize_t read_no_more(void *handle, char *buffer,
                            size_t length) /* NOLINT(readability-non-const-parameter) */
{
    (void)handle, (void)buffer, (void)length;
    return 0;
}

/* An output handler may compile others meanwhile: zend_save_lexical_state() keeps them apart.
 */
static void process_tree(zend_ast *ast)
{
    const zend_file_handle *file = LANG_SCNG(yy_in);
    if (ast && file && file->type == ZEND_HANDLE_STREAM &&
        file->handle.stream.reader == read_no_more) {
        prune(ast, &(const zend_string *){NULL});
    }
    if (next_process) {
        next_process(ast);
    }
}

zend_op_array *php_scope_compile_undeclared(zend_string *path)
{
    static bool is_hooked;
    if (php_scope_is_first_time(&is_hooked)) {
        PHP_SCOPE_CHAIN(zend_ast_process, process_tree, next_process);
    }
    /* Not the engine's handle, which persistent_stream_open_function() only pretends to open. */
    zend_file_handle file;
    zend_stream_init_filename_ex(&file, path);
    /* Read first, as a stream wrapper may compile other files. */
    char *source = NULL;
    size_t length = 0;
    zend_op_array *code = NULL;
    if (php_stream_open_for_zend_ex(&file, REPORT_ERRORS | STREAM_OPEN_FOR_INCLUDE) == SUCCESS &&
        zend_stream_fixup(&file, &source, &length) == SUCCESS) {
        file.handle.stream.reader = read_no_more;
        code = compile_file(&file, ZEND_REQUIRE);
    } else if (!EG(exception)) {
        zend_throw_error(NULL, "Failed opening '%s' to run it again", ZSTR_VAL(path));
    }
    zend_destroy_file_handle(&file);
    return code;
}
