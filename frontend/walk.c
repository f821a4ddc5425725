/* Reading and comparing AST nodes. */
#include "frontend/walk.h"

#include "frontend/walk/place.h"

#include <math.h>
#include <string.h>

/* ---- Expressions ---- */

const Expr *expr_bare(const Expr *expr)
{
    while (expr->kind == EXPR_PARENS)
        expr = expr->operands[0];
    return expr;
}

static bool same_node(const Expr *a, const Expr *b)
{
    switch (a->kind) {
    case EXPR_INTEGER:
        return a->integer == b->integer;
    case EXPR_REAL:
        return a->real == b->real && !signbit(a->real) == !signbit(b->real);
    case EXPR_LOGICAL:
        return a->logical == b->logical;
    case EXPR_STRING:
        return a->string.length == b->string.length &&
               memcmp(a->string.bytes, b->string.bytes, (size_t)a->string.length) == 0;
    case EXPR_NAME:
    case EXPR_ELEMENT:
    case EXPR_CALL:
    case EXPR_IMPLIED_DO:
    case EXPR_WHOLE:
    case EXPR_SECTION:
        return a->symbol == b->symbol;
    case EXPR_STRUCTURE:
        return a->values == b->values;
    case EXPR_UNARY:
    case EXPR_BINARY:
        return a->op == b->op;
    case EXPR_INTRINSIC:
        return a->intrinsic == b->intrinsic;
    case EXPR_LABEL:
        return a->label == b->label;
    case EXPR_COMPLEX:
    case EXPR_SUBSTRING:
    case EXPR_PARENS:
    case EXPR_CONVERT:
    case EXPR_RANGE:
        break;
    }
    return true;
}

bool expr_equal(const Expr *a, const Expr *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (a->kind != b->kind || a->count != b->count || a->type.base != b->type.base ||
        a->type.kind != b->type.kind || !same_node(a, b))
        return false;
    for (int i = 0; i < a->count; i++)
        if (!expr_equal(a->operands[i], b->operands[i]))
            return false;
    return true;
}

static bool has_symbol(const Expr *expr)
{
    return expr_is_reference(expr) || expr->kind == EXPR_CALL || expr->kind == EXPR_IMPLIED_DO;
}

bool expr_mentions(const Expr *expr, const Symbol *symbol)
{
    if (!expr)
        return false;
    if (has_symbol(expr) && expr->symbol == symbol)
        return true;
    if (expr->kind == EXPR_CALL && expr->symbol->kind == SYMBOL_STATEMENT_FUNCTION &&
        expr_mentions(expr->symbol->value, symbol))
        return true;
    for (int i = 0; i < expr->count; i++)
        if (expr_mentions(expr->operands[i], symbol))
            return true;
    return false;
}

static bool spend_node(const Expr *expr, void *data)
{
    int *left = data;

    if (--*left >= 0 && expr->kind == EXPR_CALL && expr->symbol->kind == SYMBOL_STATEMENT_FUNCTION)
        expr_walk(expr->symbol->value, spend_node, left);
    return *left >= 0;
}

bool expr_is_larger(const Expr *expr, int nodes)
{
    expr_walk(expr, spend_node, &nodes);
    return nodes < 0;
}

bool expr_divides(const Expr *expr)
{
    if (expr->kind == EXPR_INTRINSIC)
        return expr->intrinsic == INTRINSIC_MOD || expr->intrinsic == INTRINSIC_MODULO;
    return expr->kind == EXPR_BINARY && expr->op == OP_DIVIDE;
}

bool expr_is_zero(const Expr *expr)
{
    expr = expr_bare(expr);
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_CONSTANT)
        return expr_is_zero(expr->symbol->value);
    if (expr->kind == EXPR_CONVERT)
        return expr_is_zero(expr->operands[0]);
    return expr->kind == EXPR_REAL ? expr->real == 0 && !signbit(expr->real)
                                   : expr_is_integer(expr, 0);
}

static bool has_no_negative_zero(const Expr *expr)
{
    if (expr->kind == EXPR_INTRINSIC)
        return expr->intrinsic == INTRINSIC_ABS && expr->operands[0]->type.base == TYPE_REAL;
    return expr->kind == EXPR_CONVERT && expr->operands[0]->type.base == TYPE_INTEGER &&
           !expr_is_integer_constant(expr->operands[0]);
}

const Expr *expr_taken_from_zero(const Expr *expr)
{
    if (expr->kind != EXPR_BINARY || expr->type.base != TYPE_REAL)
        return NULL;

    const Expr *left = expr->operands[0], *right = expr->operands[1];

    if (expr->op == OP_SUBTRACT && expr_is_zero(left) && has_no_negative_zero(right))
        return right;
    if (expr->op == OP_ADD && expr_is_zero(right) && left->kind == EXPR_UNARY &&
        has_no_negative_zero(left->operands[0]))
        return left->operands[0];
    return NULL;
}

bool expr_has(const Expr *expr, ExprKind kind)
{
    for (int i = 0; expr && i < expr->count; i++)
        if (expr_has(expr->operands[i], kind))
            return true;
    return expr && expr->kind == kind;
}

void expr_walk(const Expr *expr, ExprVisitor *visit, void *data)
{
    if (expr && visit(expr, data))
        for (int i = 0; i < expr->count; i++)
            expr_walk(expr->operands[i], visit, data);
}

/* ---- Statements ---- */

Block *stmt_block(const Stmt *stmt, int index)
{
    Stmt *owner = (Stmt *)stmt;

    switch (stmt->kind) {
    case STMT_IF:
        return index == 0 ? &owner->branch.then : index == 1 ? &owner->branch.otherwise : NULL;
    case STMT_SELECT:
        return index < stmt->select.count ? &owner->select.cases[index].body : NULL;
    case STMT_DO:
        return index == 0 ? &owner->loop.body : NULL;
    case STMT_WHILE:
        return index == 0 ? &owner->repeat.body : NULL;
    case STMT_HELPER:
        return index == 0 ? &owner->helper->body : NULL;
    case STMT_OPENMP:
        return index == 0 ? &owner->openmp->body : NULL;
    default:
        return NULL;
    }
}

Block block_slice(Block block, int start, int end)
{
    return start < end ? (Block){block.items + start, end - start, end - start} : (Block){0};
}

const IoSpecifier *stmt_specifier(const Stmt *stmt, const char *keyword)
{
    for (int i = 0; i < stmt->io.specifier_count; i++)
        if (strcmp(stmt->io.specifiers[i].keyword, keyword) == 0)
            return &stmt->io.specifiers[i];
    return NULL;
}

void block_walk(Block block, StmtVisitor *visit, void *data)
{
    for (int i = 0; i < block.count; i++) {
        if (!visit(block.items[i], data))
            continue;
        for (int j = 0; stmt_block(block.items[i], j); j++)
            block_walk(*stmt_block(block.items[i], j), visit, data);
    }
}

void stmt_walk_exprs(const Stmt *stmt, ExprVisitor *visit, void *data)
{
    for (int i = 0; expression_place((Stmt *)stmt, i); i++)
        expr_walk(*expression_place((Stmt *)stmt, i), visit, data);
}

bool block_has(Block block, StmtKind kind)
{
    for (int i = 0; i < block.count; i++) {
        if (block.items[i]->kind == kind)
            return true;
        for (int j = 0; stmt_block(block.items[i], j); j++)
            if (block_has(*stmt_block(block.items[i], j), kind))
                return true;
    }
    return false;
}

const Stmt *block_find(Block block, bool (*matches)(const Stmt *stmt))
{
    const Stmt *found = NULL;

    for (int i = 0; i < block.count && !found; i++) {
        if (matches(block.items[i]))
            return block.items[i];
        for (int j = 0; stmt_block(block.items[i], j) && !found; j++)
            found = block_find(*stmt_block(block.items[i], j), matches);
    }
    return found;
}

static bool cross_out(Stmt *stmt, void *data)
{
    const Stmt **sought = data;

    if (stmt == *sought)
        *sought = NULL;
    return *sought != NULL;
}

bool block_contains(Block block, const Stmt *stmt)
{
    block_walk(block, cross_out, (void *)&stmt);
    return !stmt;
}

int block_place(Block block, const Stmt *stmt)
{
    for (int i = 0; i < block.count; i++)
        if (block_contains(block_slice(block, i, i + 1), stmt))
            return i;
    return -1;
}

static bool find_path(Block block, const Stmt *wanted, GPtrArray *path)
{
    for (int i = 0; i < block.count; i++) {
        if (block.items[i] == wanted)
            return true;
        for (int j = 0; stmt_block(block.items[i], j); j++) {
            if (find_path(*stmt_block(block.items[i], j), wanted, path)) {
                g_ptr_array_insert(path, 0, block.items[i]);
                return true;
            }
        }
    }
    return false;
}

GPtrArray *block_ancestors(Arena *arena, Block block, const Stmt *stmt)
{
    GPtrArray *path = arena_list(arena);

    find_path(block, stmt, path);
    return path;
}

static bool list_counter(Stmt *stmt, void *counters)
{
    if (stmt->kind == STMT_DO)
        list_include(counters, stmt->loop.variable);
    return true;
}

GPtrArray *block_counters(Arena *arena, Block block)
{
    GPtrArray *counters = arena_list(arena);

    block_walk(block, list_counter, counters);
    return counters;
}

int block_depth(Block block)
{
    int deepest = 0;

    for (int i = 0; i < block.count; i++)
        for (int j = 0; stmt_block(block.items[i], j); j++) {
            int depth =
                block_depth(*stmt_block(block.items[i], j)) + (block.items[i]->kind == STMT_DO);

            deepest = MAX(deepest, depth);
        }
    return deepest;
}
