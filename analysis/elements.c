/* Which elements statements are sure to touch. */
#include "analysis/elements.h"

#include "analysis/affine.h"

#include <string.h>

bool same_element(Arena *arena, const Expr *a, const Expr *b)
{
    int64_t difference = 0;

    if (a->kind != EXPR_ELEMENT || b->kind != EXPR_ELEMENT || a->symbol != b->symbol)
        return false;
    for (int i = 0; i < a->count; i++)
        if (!affine_difference(arena, a->operands[i], b->operands[i], &difference) || difference)
            return false;
    return true;
}

bool element_is_fixed(const Expr *element, const GPtrArray *changing)
{
    for (int i = 0; i < element->count; i++)
        if (!expr_is_invariant(element->operands[i], changing))
            return false;
    return true;
}

/* "A" for A and for A(:,:), "A(2:N)" for that; NULL for an element. */
static const char *section_spelling(Arena *arena, const Access *access)
{
    const char *text = access_spelling(arena, access), *list = strrchr(text, '(');

    if (!g_str_has_suffix(text, ")"))
        return text;
    if (list[1 + strspn(list + 1, ":,")] == ')')
        return arena_strndup(arena, text, list - text);
    return strchr(text, ':') ? text : NULL;
}

bool same_section(Arena *arena, const Access *a, const Access *b)
{
    bool comparable =
        a->variable == b->variable && a->variable->rank > 0 && a->certain && b->certain;
    const char *text = comparable ? section_spelling(arena, a) : NULL;

    return text && g_strcmp0(text, section_spelling(arena, b)) == 0;
}

static bool always_evaluates(Arena *arena, const Expr *expr, const Expr *element)
{
    bool lazy = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);

    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_MERGE)
        return always_evaluates(arena, expr->operands[2], element);
    for (int i = 0; i < (lazy ? 1 : expr->count); i++)
        if (always_evaluates(arena, expr->operands[i], element))
            return true;
    return same_element(arena, expr, element);
}

bool block_always_accesses(Arena *arena, Block block, const Expr *element)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN && (always_evaluates(arena, stmt->assign.target, element) ||
                                          always_evaluates(arena, stmt->assign.value, element)))
            return true;
        if (stmt->kind == STMT_IF &&
            (always_evaluates(arena, stmt->branch.condition, element) ||
             (block_always_accesses(arena, stmt->branch.then, element) &&
              block_always_accesses(arena, stmt->branch.otherwise, element))))
            return true;
    }
    return false;
}
