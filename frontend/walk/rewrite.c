/* Copying and rewriting AST nodes. */
#include "frontend/build.h"
#include "frontend/walk.h"
#include "frontend/walk/place.h"

/* ---- Expressions ---- */

const Expr *expr_rewrite_operands(Arena *arena, const Expr *expr, ExprRewriter *rewrite, void *data)
{
    Expr *copy = NULL;

    for (int i = 0; i < expr->count; i++) {
        const Expr *operand = expr_rewrite(arena, expr->operands[i], rewrite, data);

        if (operand == expr->operands[i])
            continue;
        if (!copy) {
            copy = arena_copy(arena, expr, sizeof *expr);
            copy->operands = arena_copy(arena, expr->operands, sizeof(Expr *) * expr->count);
        }
        copy->operands[i] = operand;
    }
    return copy ? copy : expr;
}

const Expr *expr_rewrite(Arena *arena, const Expr *expr, ExprRewriter *rewrite, void *data)
{
    if (!expr || !rewrite)
        return expr;

    const Expr *replacement = rewrite(expr, data);

    return replacement ? replacement : expr_rewrite_operands(arena, expr, rewrite, data);
}

typedef struct {
    Arena *arena;
    const Symbol *scalar;
    const Expr *value;
} Substitution;

/* INTEGER arithmetic is built anew around the value, so that A(I-1) at I = 2 reads A(1). */
static const Expr *substitute(const Expr *expr, void *data)
{
    const Substitution *substitution = data;
    Arena *arena = substitution->arena;

    if (expr->kind == EXPR_NAME)
        return expr->symbol == substitution->scalar ? substitution->value : expr;

    const Expr *made = expr_rewrite_operands(arena, expr, substitute, data);

    if (made == expr || made->operands[0]->type.base != TYPE_INTEGER)
        return made;
    if (made->kind == EXPR_BINARY)
        return expr_binary(arena, made->op, made->operands[0], made->operands[1]);
    return made->kind == EXPR_UNARY ? expr_unary(arena, made->op, made->operands[0]) : made;
}

const Expr *expr_substitute(Arena *arena, const Expr *expr, const Symbol *scalar, const Expr *value)
{
    return expr_rewrite(arena, expr, substitute, &(Substitution){arena, scalar, value});
}

typedef struct {
    GPtrArray *dummies;
    const Expr **arguments;
} Application;

static const Expr *put_argument(const Expr *expr, void *data)
{
    const Application *application = data;
    guint index = 0;

    if (expr->kind == EXPR_NAME && g_ptr_array_find(application->dummies, expr->symbol, &index))
        return application->arguments[index];
    return NULL;
}

const Expr *statement_function_value(Arena *arena, const Symbol *function, const Expr **arguments)
{
    return expr_rewrite(arena, function->value, put_argument,
                        &(Application){function->members, arguments});
}

/* ---- Statements ---- */

Stmt *stmt_rewrite(Arena *arena, const Stmt *stmt, ExprRewriter *rewrite, void *data)
{
    Stmt *copy = arena_copy(arena, stmt, sizeof *stmt);

    copy->origin = stmt_source(stmt);
    if (stmt->kind == STMT_DO) {
        copy->loop.marks = NULL;
    } else if (stmt->kind == STMT_SELECT) {
        copy->select.cases =
            arena_copy(arena, stmt->select.cases, sizeof(Case) * stmt->select.count);
    } else if (stmt->kind == STMT_HELPER) {
        copy->helper = arena_copy(arena, stmt->helper, sizeof(Helper));
    } else if (stmt->kind == STMT_OPENMP) {
        copy->openmp = arena_copy(arena, stmt->openmp, sizeof(OpenMp));
    } else if (stmt->kind == STMT_IO) {
        copy->io.items = arena_copy(arena, stmt->io.items, sizeof(Expr *) * stmt->io.item_count);
        copy->io.specifiers =
            arena_copy(arena, stmt->io.specifiers, sizeof(IoSpecifier) * stmt->io.specifier_count);
    }
    for (int i = 0; expression_place(copy, i); i++)
        *expression_place(copy, i) = expr_rewrite(arena, *expression_place(copy, i), rewrite, data);
    return copy;
}

Stmt *stmt_copy(Arena *arena, const Stmt *stmt, ExprRewriter *rewrite, void *data)
{
    Stmt *copy = stmt_rewrite(arena, stmt, rewrite, data);

    for (int i = 0; stmt_block(copy, i); i++)
        *stmt_block(copy, i) = block_copy(arena, *stmt_block(copy, i), rewrite, data);
    return copy;
}

Block block_copy(Arena *arena, Block block, ExprRewriter *rewrite, void *data)
{
    Block copy = NO_STATEMENTS;

    for (int i = 0; i < block.count; i++)
        block_add(arena, &copy, stmt_copy(arena, block.items[i], rewrite, data));
    return copy;
}

Block block_substitute(Arena *arena, Block block, const Symbol *scalar, const Expr *value)
{
    return block_copy(arena, block, substitute, &(Substitution){arena, scalar, value});
}

/* The block gets new items, so that an earlier copy of it still shows the old statements. */
static bool replace_within(Arena *arena, Block *block, const Stmt *stmt, Block replacement)
{
    for (int i = 0; i < block->count; i++) {
        if (block->items[i] == stmt) {
            Block changed = NO_STATEMENTS;

            block_append(arena, &changed, block_slice(*block, 0, i));
            block_append(arena, &changed, replacement);
            block_append(arena, &changed, block_slice(*block, i + 1, block->count));
            *block = changed;
            return true;
        }
        for (int j = 0; stmt_block(block->items[i], j); j++)
            if (replace_within(arena, stmt_block(block->items[i], j), stmt, replacement))
                return true;
    }
    return false;
}

void block_replace(Arena *arena, Block *block, const Stmt *stmt, Block replacement)
{
    bool found = replace_within(arena, block, stmt, replacement);

    g_assert(found);
}
