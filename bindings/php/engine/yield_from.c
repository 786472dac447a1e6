/* Compiles `yield from X` as `yield from pass(X)`. Changing the syntax tree
 * leaves opcodes, the optimizer and the JIT to the engine. */
#include "yield_from.h"

#include "feature.h"
#include "modules.h"
#include "syntax_tree.h"

#include "zend_system_id.h"

#define PHP_SCOPE_YIELD_FROM "Scope\\{yield from}"

typedef struct rewrite {
    /* What the current namespace calls PHP's assert() without a backslash; NULL for nothing. */
    const zend_string *assert_alias;
    bool assert_is_shadowed;
} rewrite;

static zend_ast_process_t next_process;

static bool has_yield_from(zend_ast *ast)
{
    if (!ast || ast->kind == ZEND_AST_YIELD_FROM) {
        return ast != NULL;
    }
    uint32_t count = 0;
    zend_ast **children = php_scope_ast_children(ast, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (has_yield_from(children[i])) {
            return true;
        }
    }
    return false;
}

static zend_ast *string_node(const char *text)
{
    return zend_ast_create_zval_from_str(zend_string_init(text, strlen(text), false));
}

static void note_function_imports(zend_ast_list *imports, rewrite *state)
{
    for (uint32_t i = 0; i < imports->children; i++) {
        const zend_string *name = zend_ast_get_str(imports->child[i]->child[0]);
        zend_ast *alias = imports->child[i]->child[1];
        if (zend_string_equals_literal_ci(name, "assert")) {
            state->assert_alias = alias ? zend_ast_get_str(alias) : NULL;
            continue;
        }
        const char *last = zend_memrchr(ZSTR_VAL(name), '\\', ZSTR_LEN(name));
        const char *local = alias ? ZSTR_VAL(zend_ast_get_str(alias)) : last ? last + 1 : "";
        state->assert_is_shadowed |= strcasecmp(local, "assert") == 0;
    }
}

static bool calls_assert(zend_ast *call, const rewrite *state)
{
    zend_ast *name = call->child[0];
    if (name->kind != ZEND_AST_ZVAL || Z_TYPE_P(zend_ast_get_zval(name)) != IS_STRING) {
        return false;
    }
    const zend_string *text = zend_ast_get_str(name);
    if (zend_string_equals_literal_ci(text, "assert")) {
        return name->attr == ZEND_NAME_FQ || !state->assert_is_shadowed;
    }
    return name->attr == ZEND_NAME_NOT_FQ && state->assert_alias &&
           zend_string_equals_ci(text, state->assert_alias);
}

/* The compiler would make the default message from the rewritten tree. */
static void keep_assert_message(zend_ast *call)
{
    zend_ast *arguments = call->child[1];
    if (arguments->kind != ZEND_AST_ARG_LIST || zend_ast_get_list(arguments)->children != 1) {
        return;
    }
    zend_ast *condition = zend_ast_get_list(arguments)->child[0];
    if (condition->kind == ZEND_AST_UNPACK || !has_yield_from(condition)) {
        return;
    }
    zend_ast *message = zend_ast_create_zval_from_str(zend_ast_export("assert(", condition, ")"));
    if (condition->kind == ZEND_AST_NAMED_ARG) {
        message = zend_ast_create(ZEND_AST_NAMED_ARG, string_node("description"), message);
    }
    call->child[1] = zend_ast_list_add(arguments, message);
}

static void wrap_operand(zend_ast *yield_from)
{
    zend_ast *operand = yield_from->child[0];
    if (operand->kind == ZEND_AST_ZVAL) {
        return;
    }
    /* New nodes take their line from here. */
    int line = CG(zend_lineno);
    CG(zend_lineno) = (int)zend_ast_get_lineno(operand);
    zend_ast *name = string_node(PHP_SCOPE_YIELD_FROM);
    name->attr = ZEND_NAME_FQ;
    yield_from->child[0] =
        zend_ast_create(ZEND_AST_CALL, name, zend_ast_create_list(1, ZEND_AST_ARG_LIST, operand));
    CG(zend_lineno) = line;
}

static void rewrite_tree(zend_ast *ast, rewrite *state)
{
    if (ast->kind == ZEND_AST_CALL) {
        if (calls_assert(ast, state)) {
            keep_assert_message(ast);
        }
    } else if (ast->kind == ZEND_AST_NAMESPACE) {
        *state = (rewrite){0};
    } else if (ast->kind == ZEND_AST_USE && ast->attr == ZEND_SYMBOL_FUNCTION) {
        note_function_imports(zend_ast_get_list(ast), state);
    }
    uint32_t count = 0;
    zend_ast **children = php_scope_ast_children(ast, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (children[i] && children[i]->kind != ZEND_AST_ZVAL) {
            rewrite_tree(children[i], state);
        }
    }
    if (ast->kind == ZEND_AST_YIELD_FROM) {
        wrap_operand(ast);
    }
}

static void process_tree(zend_ast *ast)
{
    if (next_process) {
        next_process(ast);
    }
    /* Searching the source is much cheaper than walking its tree. */
    if (ast && zend_memnistr((const char *)LANG_SCNG(yy_start), ZEND_STRL("yield"),
                             (const char *)LANG_SCNG(yy_limit))) {
        rewrite state = {0};
        rewrite_tree(ast, &state);
    }
}

/* clang-format off */
ZEND_BEGIN_ARG_INFO_EX(operand_info, 0, 0, 1)
    ZEND_ARG_INFO(0, operand)
ZEND_END_ARG_INFO()
/* clang-format on */

bool php_scope_declare_yield_from(zif_handler handler,
                                  void (*frameless)(zval *return_value, zval *operand))
{
    zend_function_entry functions[] = {
        {.fname = PHP_SCOPE_YIELD_FROM,
         .handler = handler,
         .arg_info = operand_info,
         .num_args = 1},
        ZEND_FE_END,
    };
#if PHP_SCOPE_HAS_FRAMELESS_CALLS
    static zend_frameless_function_info infos[2];
    infos[0] = (zend_frameless_function_info){frameless, 1};
    functions[0].frameless_function_infos = infos;
#else
    (void)frameless;
#endif
    return php_scope_add_functions(NULL, functions);
}

static bool install_rewrite(void)
{
    next_process = zend_ast_process;
    zend_ast_process = process_tree;
    /* Keeps opcache's file cache from mixing scripts compiled with and without the rewrite. */
    zend_add_system_entropy("scope", "yield from", ZEND_STRL(PHP_SCOPE_YIELD_FROM));
    return true;
}

static void remove_rewrite(void)
{
    zend_ast_process = next_process;
}

const php_scope_feature php_scope_yield_from_feature = {
    .startup = install_rewrite,
    .shutdown = remove_rewrite,
};
