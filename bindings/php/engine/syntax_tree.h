/* Walking the compiler's syntax tree. */
#ifndef PHP_SCOPE_ENGINE_SYNTAX_TREE_H
#define PHP_SCOPE_ENGINE_SYNTAX_TREE_H

#include "compat.h"

/* Some may be NULL. */
static inline zend_ast **php_scope_ast_children(zend_ast *ast, uint32_t *count)
{
    if (zend_ast_is_list(ast)) {
        *count = zend_ast_get_list(ast)->children;
        return zend_ast_get_list(ast)->child;
    }
    if (zend_ast_is_decl(ast)) {
        zend_ast_decl *declaration = (zend_ast_decl *)ast;
        *count = sizeof(declaration->child) / sizeof(declaration->child[0]);
        return declaration->child;
    }
    *count = zend_ast_is_special(ast) ? 0 : zend_ast_get_num_children(ast);
    return ast->child;
}

#endif
