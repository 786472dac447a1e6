#include "stdin_constant.h"

#include "../../engine/syntax_tree.h"

static bool is_text(zend_ast *ast, const char *text, int (*compare)(const char *, const char *))
{
    const zval *value = ast->kind == ZEND_AST_ZVAL ? zend_ast_get_zval(ast) : NULL;
    return value && Z_TYPE_P(value) == IS_STRING && compare(Z_STRVAL_P(value), text) == 0;
}

static bool calls_about_stdin(zend_ast *ast, const char *function)
{
    const zend_ast_list *arguments =
        ast->kind == ZEND_AST_CALL && ast->child[1]->kind == ZEND_AST_ARG_LIST
            ? zend_ast_get_list(ast->child[1])
            : NULL;
    return arguments && arguments->children && is_text(arguments->child[0], "STDIN", strcmp) &&
           is_text(ast->child[0], function, strcasecmp);
}

static zend_ast *text_node(const char *text)
{
    return zend_ast_create_zval_from_str(zend_string_init(text, strlen(text), false));
}

/* Gives `PHP_SAPI comparison 'scope' junction call`. */
static zend_ast *guard_call(zend_ast *call, zend_ast_attr comparison, zend_ast_kind junction)
{
    /* New nodes take their line from here. */
    int line = CG(zend_lineno);
    CG(zend_lineno) = (int)zend_ast_get_lineno(call);
    zend_ast *name = text_node("PHP_SAPI");
    name->attr = ZEND_NAME_FQ;
    zend_ast *test = zend_ast_create_binary_op(comparison, zend_ast_create(ZEND_AST_CONST, name),
                                               text_node("scope"));
    CG(zend_lineno) = line;
    return zend_ast_create(junction, test, call);
}

void php_scope_rewrite_stdin_tests(zend_ast **place)
{
    uint32_t count = 0;
    zend_ast **children = php_scope_ast_children(*place, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (children[i]) {
            php_scope_rewrite_stdin_tests(&children[i]);
        }
    }
    if (calls_about_stdin(*place, "defined")) {
        *place = guard_call(*place, ZEND_IS_NOT_IDENTICAL, ZEND_AST_AND);
    } else if (calls_about_stdin(*place, "define")) {
        /* Code that finds it missing goes on to define it, and must get no warning. */
        *place = guard_call(*place, ZEND_IS_IDENTICAL, ZEND_AST_OR);
    }
}
