/* Reading, comparing, copying and rewriting AST nodes. */
#include "frontend/walk.h"

#include "frontend/build.h"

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

bool expr_is_reference(const Expr *expr)
{
    return expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT || expr->kind == EXPR_WHOLE ||
           expr->kind == EXPR_SECTION;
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

bool expr_has(const Expr *expr, ExprKind kind)
{
    for (int i = 0; expr && i < expr->count; i++)
        if (expr_has(expr->operands[i], kind))
            return true;
    return expr && expr->kind == kind;
}

static bool integer_power(int64_t base, int64_t exponent, int64_t *value)
{
    *value = 1;
    if (exponent < 0 || exponent >= 64)
        return false;
    for (int64_t i = 0; i < exponent; i++)
        if (__builtin_mul_overflow(*value, base, value))
            return false;
    return true;
}

bool integer_operation(Operator op, int64_t a, int64_t b, int64_t *value)
{
    switch (op) {
    case OP_ADD:
        return !__builtin_add_overflow(a, b, value);
    case OP_SUBTRACT:
        return !__builtin_sub_overflow(a, b, value);
    case OP_MULTIPLY:
        return !__builtin_mul_overflow(a, b, value);
    case OP_DIVIDE:
        if (b == 0 || a == INT64_MIN)
            return false;
        *value = a / b;
        return true;
    case OP_POWER:
        return integer_power(a, b, value);
    default:
        *value = a < b   ? op == OP_LT || op == OP_LE || op == OP_NE
                 : a > b ? op == OP_GT || op == OP_GE || op == OP_NE
                         : op == OP_LE || op == OP_GE || op == OP_EQ;
        return operator_compares(op);
    }
}

static bool intrinsic_value(const Expr *expr, int64_t *value)
{
    int64_t next = 0;

    if (expr->count == 0 || !expr_integer_value(expr->operands[0], value) || *value == INT64_MIN)
        return false;
    if (expr->intrinsic == INTRINSIC_ABS) {
        *value = ABS(*value);
        return true;
    }
    for (int i = 1; i < expr->count; i++) {
        if (!expr_integer_value(expr->operands[i], &next))
            return false;
        if (expr->intrinsic == INTRINSIC_MAX)
            *value = MAX(*value, next);
        else if (expr->intrinsic == INTRINSIC_MIN)
            *value = MIN(*value, next);
        else if (expr->intrinsic == INTRINSIC_MOD && next != 0)
            *value %= next;
        else
            return false;
    }
    return expr->count > 1;
}

bool expr_integer_value(const Expr *expr, int64_t *value)
{
    int64_t a = 0, b = 0;

    if (!expr || expr->type.base != TYPE_INTEGER)
        return false;
    switch (expr->kind) {
    case EXPR_INTEGER:
        *value = expr->integer;
        return true;
    case EXPR_NAME:
        return expr->symbol->kind == SYMBOL_CONSTANT &&
               expr_integer_value(expr->symbol->value, value);
    case EXPR_PARENS:
    case EXPR_CONVERT:
        return expr_integer_value(expr->operands[0], value);
    case EXPR_UNARY:
        return expr_integer_value(expr->operands[0], &b) &&
               integer_operation(OP_SUBTRACT, 0, b, value);
    case EXPR_BINARY:
        return expr_integer_value(expr->operands[0], &a) &&
               expr_integer_value(expr->operands[1], &b) &&
               integer_operation(expr->op, a, b, value);
    case EXPR_INTRINSIC:
        if (!intrinsic_value(expr, &a))
            return false;
        *value = a;
        return true;
    default:
        return false;
    }
}

bool expr_is_integer_constant(const Expr *expr)
{
    return expr_integer_value(expr, &(int64_t){0});
}

bool expr_is_integer(const Expr *expr, int64_t value)
{
    int64_t actual = 0;

    return expr_integer_value(expr, &actual) && actual == value;
}

bool element_is_within_bounds(const Expr *element)
{
    for (int i = 0; i < element->count; i++) {
        Dimension bounds = element->symbol->dimensions[i];
        int64_t subscript = 0, lower = 0, upper = 0;

        if (!expr_integer_value(element->operands[i], &subscript) ||
            !expr_integer_value(bounds.lower, &lower) ||
            !expr_integer_value(bounds.upper, &upper) || subscript < lower || subscript > upper)
            return false;
    }
    return true;
}

void expr_walk(const Expr *expr, ExprVisitor *visit, void *data)
{
    if (expr && visit(expr, data))
        for (int i = 0; i < expr->count; i++)
            expr_walk(expr->operands[i], visit, data);
}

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

/* Where a statement keeps its expression number `index`, which may be NULL; NULL after the last. */
static const Expr **expression_place(Stmt *stmt, int index)
{
    switch (stmt->kind) {
    case STMT_ASSIGN:
    case STMT_ASSIGN_LABEL:
        return index == 0 ? &stmt->assign.target : index == 1 ? &stmt->assign.value : NULL;
    case STMT_IF:
        return index == 0 ? &stmt->branch.condition : NULL;
    case STMT_SELECT:
        return index == 0 ? &stmt->select.selector : NULL;
    case STMT_DO:
        return (const Expr **[]){&stmt->loop.first, &stmt->loop.last, &stmt->loop.step,
                                 NULL}[index];
    case STMT_WHILE:
        return index == 0 ? &stmt->repeat.condition : NULL;
    case STMT_COMPUTED_GOTO:
    case STMT_ASSIGNED_GOTO:
    case STMT_ARITHMETIC_IF:
        return index == 0 ? &stmt->jump.selector : NULL;
    case STMT_CALL:
    case STMT_RETURN:
    case STMT_STOP:
    case STMT_ERROR_STOP:
    case STMT_PAUSE:
        return index == 0 ? &stmt->value : NULL;
    case STMT_IO:
        if (index < stmt->io.specifier_count)
            return &stmt->io.specifiers[index].value;
        index -= stmt->io.specifier_count;
        return index < stmt->io.item_count ? &stmt->io.items[index] : NULL;
    case STMT_OPENMP:
        return (const Expr **[]){&stmt->openmp->condition, &stmt->openmp->count,
                                 &stmt->openmp->location, NULL}[index];
    case STMT_EXIT:
    case STMT_CYCLE:
    case STMT_GOTO:
    case STMT_ENTRY:
    case STMT_CONTINUE:
    case STMT_HELPER:
        break;
    }
    return NULL;
}

void stmt_walk_exprs(const Stmt *stmt, ExprVisitor *visit, void *data)
{
    for (int i = 0; expression_place((Stmt *)stmt, i); i++)
        expr_walk(*expression_place((Stmt *)stmt, i), visit, data);
}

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
