/* Making AST nodes, with the folding that keeps made-up subscripts and bounds readable. */
#include "frontend/build.h"

#include "frontend/taken.h"
#include "frontend/walk.h"

#include <string.h>

/* ---- Types ---- */

/* Two units may each define a type, or read the module that does. */
static bool record_equal(const Record *a, const Record *b)
{
    if (a == b || !a || !b)
        return a == b;
    if (strcmp(a->name, b->name) != 0 || a->size != b->size ||
        a->components->len != b->components->len)
        return false;
    if (a->module && g_strcmp0(a->module, b->module) == 0)
        return true;
    for (guint i = 0; i < a->components->len; i++) {
        const Symbol *one = a->components->pdata[i], *other = b->components->pdata[i];

        if (strcmp(one->name, other->name) != 0 || one->offset != other->offset ||
            one->rank != other->rank || one->type.base != other->type.base ||
            one->type.kind != other->type.kind)
            return false;
    }
    return (a->sequence && b->sequence) || (a->interoperable && b->interoperable);
}

bool type_equal(Type a, Type b)
{
    if (a.base != b.base || a.kind != b.kind)
        return false;
    if (a.base == TYPE_DERIVED)
        return record_equal(a.record, b.record);
    if (a.base != TYPE_CHARACTER || expr_equal(a.length, b.length))
        return true;
    return type_size(a) >= 0 && type_size(a) == type_size(b);
}

int64_t type_size(Type type)
{
    int64_t length = 0;

    if (type.base == TYPE_DERIVED)
        return type.record->size;
    if (type.base == TYPE_CHARACTER)
        return type.length && expr_integer_value(type.length, &length) ? MAX(length, 0) : -1;
    return type.base == TYPE_COMPLEX ? 2 * type.kind : type.kind;
}

Type type_common(Type a, Type b)
{
    if (a.base == TYPE_INTEGER && b.base != TYPE_INTEGER)
        return b;
    if (b.base == TYPE_INTEGER && a.base != TYPE_INTEGER)
        return a;
    return (Type){.base = MAX(a.base, b.base), .kind = MAX(a.kind, b.kind)};
}

Type type_part(Type type)
{
    return type.base == TYPE_COMPLEX ? (Type){.base = TYPE_REAL, .kind = type.kind} : type;
}

Type record_type(const Record *record)
{
    return (Type){.base = TYPE_DERIVED, .kind = 1, .record = record};
}

bool type_owns_memory(Type type)
{
    return type.record && type.record->owns_memory;
}

int64_t type_largest(Type type)
{
    return INT64_MAX >> (64 - 8 * type.kind);
}

bool type_holds(Type type, int64_t value)
{
    return value >= -type_largest(type) && value <= type_largest(type);
}

/* ---- Expressions ---- */

Expr *expr_new(Arena *arena, ExprKind kind, Type type, int count, const Expr *const *operands)
{
    Expr *expr = NEW(arena, Expr);

    expr->kind = kind;
    expr->type = type;
    expr->count = count;
    if (count > 0)
        expr->operands = arena_copy(arena, operands, sizeof(Expr *) * (size_t)count);
    for (int i = 0; i < count; i++) {
        Span span = operands[i] ? operands[i]->span : (Span){0};

        if (!expr->span.file)
            expr->span = span;
        else if (span.file == expr->span.file && span.end > expr->span.end)
            expr->span.end = span.end;
    }
    return expr;
}

const Expr *expr_integer(Arena *arena, Type type, int64_t value)
{
    Expr *expr = expr_new(arena, EXPR_INTEGER, type, 0, NULL);

    expr->integer = value;
    return expr;
}

const Expr *expr_real(Arena *arena, Type type, double value)
{
    Expr *expr = expr_new(arena, EXPR_REAL, type, 0, NULL);

    expr->real = type.kind == 4 ? (float)value : value;
    return expr;
}

const Expr *expr_logical(Arena *arena, bool value)
{
    Expr *expr = expr_new(arena, EXPR_LOGICAL, LOGICAL_TYPE, 0, NULL);

    expr->logical = value;
    return expr;
}

const Expr *expr_name(Arena *arena, const Symbol *symbol)
{
    Expr *expr = expr_new(arena, EXPR_NAME, symbol->type, 0, NULL);

    expr->symbol = symbol;
    return expr;
}

const Expr *expr_element(Arena *arena, const Symbol *array, const Expr *const *subscripts)
{
    Expr *expr = expr_new(arena, EXPR_ELEMENT, array->type, array->rank, subscripts);

    expr->symbol = array;
    return expr;
}

const Expr *expr_parens(Arena *arena, const Expr *inner)
{
    return expr_new(arena, EXPR_PARENS, inner->type, 1, &inner);
}

const Expr *expr_convert(Arena *arena, Type type, const Expr *value)
{
    if (type_equal(type, value->type) || type.base == TYPE_CHARACTER)
        return value;
    if (value->kind == EXPR_INTEGER && type.base == TYPE_INTEGER &&
        type_holds(type, value->integer)) {
        Expr *constant = arena_copy(arena, value, sizeof *value);

        constant->type = type;
        return constant;
    }
    return expr_new(arena, EXPR_CONVERT, type, 1, &value);
}

const Expr *expr_intrinsic(Arena *arena, Intrinsic intrinsic, Type type, int count,
                           const Expr *const *arguments)
{
    Expr *expr = expr_new(arena, EXPR_INTRINSIC, type, count, arguments);

    expr->intrinsic = intrinsic;
    return expr;
}

Operator operator_opposite(Operator comparison)
{
    static const Operator opposites[] = {[OP_LT] = OP_GE, [OP_LE] = OP_GT, [OP_EQ] = OP_NE,
                                         [OP_NE] = OP_EQ, [OP_GE] = OP_LT, [OP_GT] = OP_LE};

    return opposites[comparison];
}

static const Expr *operation(Arena *arena, Operator op, const Expr *left, const Expr *right)
{
    Type type = operator_compares(op) ? LOGICAL_TYPE : left->type;
    Expr *expr = expr_new(arena, right ? EXPR_BINARY : EXPR_UNARY, type, right ? 2 : 1,
                          (const Expr *[]){left, right});

    expr->op = op;
    if (op == OP_CONCATENATE && right) {
        const Expr *head = left->type.length, *tail = right->type.length;

        expr->type.length = head && tail ? expr_binary(arena, OP_ADD, head, tail) : NULL;
    }
    return expr;
}

const Expr *expr_unary(Arena *arena, Operator op, const Expr *operand)
{
    const Expr *bare = expr_bare(operand);
    bool exact = operand->type.base == TYPE_INTEGER || operand->type.base == TYPE_LOGICAL;

    if (bare->kind == EXPR_INTEGER && type_holds(bare->type, bare->integer))
        return expr_integer(arena, bare->type, -bare->integer);
    if (bare->kind == EXPR_LOGICAL)
        return expr_convert(arena, bare->type, expr_logical(arena, !bare->logical));
    if (bare->kind == EXPR_UNARY && exact)
        return bare->operands[0];
    /* An ordering of REALs has no opposite: a NaN fails both. */
    if (bare->kind == EXPR_BINARY && operator_compares(bare->op) &&
        (bare->operands[0]->type.base != TYPE_REAL || bare->op == OP_EQ || bare->op == OP_NE))
        return operation(arena, operator_opposite(bare->op), bare->operands[0], bare->operands[1]);
    return operation(arena, op, operand, NULL);
}

/* Splits `N - 1` into N, which it returns, and -1. A constant leaves NULL. */
static const Expr *without_offset(const Expr *expr, int64_t *offset)
{
    const Expr *bare = expr_bare(expr);

    *offset = 0;
    if (bare->kind == EXPR_INTEGER) {
        *offset = bare->integer;
        return NULL;
    }
    if (bare->kind != EXPR_BINARY || (bare->op != OP_ADD && bare->op != OP_SUBTRACT))
        return expr;

    const Expr *left = bare->operands[0], *right = bare->operands[1];

    if (right->kind == EXPR_INTEGER && type_holds(right->type, right->integer)) {
        *offset = bare->op == OP_ADD ? right->integer : -right->integer;
        return left;
    }
    if (left->kind == EXPR_INTEGER && bare->op == OP_ADD) {
        *offset = left->integer;
        return right;
    }
    return expr;
}

/* Gathers the constants of an INTEGER sum or difference. NULL if they would overflow. */
static const Expr *fold_sum(Arena *arena, Operator op, const Expr *left, const Expr *right)
{
    Type type = left->type;
    int64_t first = 0, second = 0, offset = 0;
    const Expr *a = without_offset(left, &first), *b = without_offset(right, &second);

    if (!integer_operation(op, first, second, &offset) || !type_holds(type, offset))
        return NULL;
    if (op == OP_SUBTRACT && expr_equal(a, b) && (!a || a->kind == EXPR_NAME))
        return expr_integer(arena, type, offset);
    if (!a && b && op == OP_SUBTRACT)
        return offset == 0 ? expr_unary(arena, OP_NEGATE, b)
                           : operation(arena, op, expr_integer(arena, type, offset), b);

    const Expr *rest = a && b ? operation(arena, op, a, b) : a ? a : b;

    if (!rest)
        return expr_integer(arena, type, offset);
    if (offset == 0)
        return rest;
    return operation(arena, offset > 0 ? OP_ADD : OP_SUBTRACT, rest,
                     expr_integer(arena, type, ABS(offset)));
}

static bool is_literal(const Expr *expr, int64_t value)
{
    return expr->kind == EXPR_INTEGER && expr->integer == value;
}

static const Expr *fold_integers(Arena *arena, Operator op, const Expr *left, const Expr *right)
{
    const Expr *a = expr_bare(left), *b = expr_bare(right);
    int64_t value = 0;

    if (a->kind == EXPR_INTEGER && b->kind == EXPR_INTEGER) {
        if (!integer_operation(op, a->integer, b->integer, &value) || !type_holds(a->type, value))
            return NULL;
        return operator_compares(op) ? expr_logical(arena, value != 0)
                                     : expr_integer(arena, a->type, value);
    }
    if (op == OP_ADD || op == OP_SUBTRACT)
        return fold_sum(arena, op, left, right);
    if (op == OP_MULTIPLY && a->kind == EXPR_INTEGER && a->integer >= -1 && a->integer <= 1)
        return fold_integers(arena, op, right, left);
    if (op == OP_MULTIPLY && is_literal(b, 0) && !expr_has(a, EXPR_CALL))
        return b;
    if ((op == OP_MULTIPLY || op == OP_DIVIDE) && (is_literal(b, 1) || is_literal(b, -1)))
        return b->integer > 0 ? left : expr_unary(arena, OP_NEGATE, left);
    return NULL;
}

static const Expr *fold_logicals(Operator op, const Expr *left, const Expr *right)
{
    const Expr *constant = left->kind == EXPR_LOGICAL ? left : right;
    const Expr *other = constant == left ? right : left;

    if (constant->kind != EXPR_LOGICAL || (op != OP_AND && op != OP_OR))
        return NULL;
    if (constant->logical == (op == OP_AND))
        return other;
    return expr_has(other, EXPR_CALL) ? NULL : constant;
}

const Expr *expr_binary(Arena *arena, Operator op, const Expr *left, const Expr *right)
{
    Type type = type_common(left->type, right->type);
    const Expr *folded = NULL;

    left = expr_convert(arena, type, left);
    if (op != OP_POWER || right->type.base != TYPE_INTEGER)
        right = expr_convert(arena, type, right);
    if (type.base == TYPE_INTEGER)
        folded = fold_integers(arena, op, left, right);
    else if (type.base == TYPE_LOGICAL)
        folded = fold_logicals(op, left, right);
    return folded ? folded : operation(arena, op, left, right);
}

const Expr *expr_plus(Arena *arena, const Expr *value, int64_t offset)
{
    return expr_binary(arena, OP_ADD, value, expr_integer(arena, value->type, offset));
}

static const Expr *extremum(Arena *arena, Intrinsic which, const Expr *a, const Expr *b)
{
    Type type = type_common(a->type, b->type);
    int64_t first = 0, second = 0;

    a = expr_convert(arena, type, a);
    b = expr_convert(arena, type, b);
    if (type.base == TYPE_INTEGER &&
        expr_equal(without_offset(a, &first), without_offset(b, &second)))
        return (first < second) == (which == INTRINSIC_MIN) ? a : b;
    return expr_intrinsic(arena, which, type, 2, (const Expr *[]){a, b});
}

const Expr *expr_min(Arena *arena, const Expr *a, const Expr *b)
{
    return extremum(arena, INTRINSIC_MIN, a, b);
}

const Expr *expr_max(Arena *arena, const Expr *a, const Expr *b)
{
    return extremum(arena, INTRINSIC_MAX, a, b);
}

/* A CHARACTER or LOGICAL selector is compared as it stands. */
static const Expr *case_comparison(Arena *arena, Operator op, const Expr *selector, const Expr *end)
{
    if (!end)
        return expr_logical(arena, true);
    return (selector->type.base == TYPE_INTEGER ? expr_binary : operation)(arena, op, selector,
                                                                           end);
}

const Expr *case_test(Arena *arena, const Expr *selector, const Case *arm)
{
    const Expr *any = expr_logical(arena, false);

    for (guint i = 0; i < arm->ranges->len; i += 2) {
        const Expr *low = arm->ranges->pdata[i], *high = arm->ranges->pdata[i + 1];
        const Expr *within =
            expr_equal(low, high)
                ? case_comparison(arena, OP_EQ, selector, low)
                : expr_binary(arena, OP_AND, case_comparison(arena, OP_GE, selector, low),
                              case_comparison(arena, OP_LE, selector, high));

        any = expr_binary(arena, OP_OR, any, within);
    }
    return any;
}

const Expr *loop_trips(Arena *arena, const Loop *loop)
{
    int64_t step = 0;

    if (expr_integer_value(loop->step, &step) && step < 0 && type_holds(loop->step->type, step)) {
        const Expr *range = expr_binary(arena, OP_SUBTRACT, loop->first, loop->last);

        return expr_binary(arena, OP_DIVIDE, expr_plus(arena, range, -step),
                           expr_integer(arena, range->type, -step));
    }

    const Expr *range = expr_binary(arena, OP_SUBTRACT, loop->last, loop->first);

    return expr_binary(arena, OP_DIVIDE, expr_binary(arena, OP_ADD, range, loop->step), loop->step);
}

/* ---- Statements ---- */

Stmt *stmt_new(Arena *arena, StmtKind kind, const Stmt *from)
{
    Stmt *stmt = NEW(arena, Stmt);

    stmt->kind = kind;
    if (from) {
        stmt->span = from->span;
        stmt->origin = stmt_source(from);
    }
    return stmt;
}

Stmt *stmt_assign(Arena *arena, const Stmt *from, const Expr *target, const Expr *value)
{
    Stmt *stmt = stmt_new(arena, STMT_ASSIGN, from);

    stmt->assign.target = target;
    stmt->assign.value = expr_convert(arena, target->type, value);
    return stmt;
}

Stmt *stmt_set(Arena *arena, const Stmt *from, const Symbol *scalar, const Expr *value)
{
    return stmt_assign(arena, from, expr_name(arena, scalar), value);
}

Stmt *stmt_if(Arena *arena, const Stmt *from, const Expr *condition, Block then, Block otherwise)
{
    Stmt *stmt = stmt_new(arena, STMT_IF, from);

    stmt->branch.condition = condition;
    stmt->branch.then = then;
    stmt->branch.otherwise = otherwise;
    return stmt;
}

Stmt *stmt_do(Arena *arena, const Stmt *from, Loop loop)
{
    Stmt *stmt = stmt_new(arena, STMT_DO, from);
    Type type = loop.variable->type;

    stmt->loop = loop;
    stmt->loop.first = expr_convert(arena, type, loop.first);
    stmt->loop.last = expr_convert(arena, type, loop.last);
    stmt->loop.step = expr_convert(arena, type, loop.step);
    return stmt;
}

Stmt *stmt_openmp(Arena *arena, OpenMpKind kind, Block body)
{
    Stmt *stmt = stmt_new(arena, STMT_OPENMP, NULL);

    stmt->openmp = NEW(arena, OpenMp);
    *stmt->openmp = (OpenMp){kind, "", .privates = arena_list(arena), .body = body};
    return stmt;
}

const Stmt *stmt_source(const Stmt *stmt)
{
    return stmt->origin ? stmt->origin : stmt;
}

Block block_of(Arena *arena, Stmt *stmt)
{
    Block block = NO_STATEMENTS;

    block_add(arena, &block, stmt);
    return block;
}

void block_add(Arena *arena, Block *block, Stmt *stmt)
{
    /* Blocks are passed by value, so another copy may have taken the next place already. */
    if (block->count >= block->capacity || block->items[block->count]) {
        int capacity = 2 * block->count + 2;
        Stmt **items = NEW_ARRAY(arena, Stmt *, capacity);

        for (int i = 0; i < block->count; i++)
            items[i] = block->items[i];
        block->items = items;
        block->capacity = capacity;
    }
    block->items[block->count++] = stmt;
}

void block_append(Arena *arena, Block *block, Block more)
{
    for (int i = 0; i < more.count; i++)
        block_add(arena, block, more.items[i]);
}

/* ---- Symbols ---- */

const char *plain_name(Arena *arena, const char *text)
{
    enum { LONGEST = 50 };

    if (!strpbrk(text, "%("))
        return text;

    const char *last = strrchr(text, '%');
    char *name = arena_printf(arena, "%.*s", LONGEST, last && !strchr(text, '(') ? last + 1 : text);

    return g_strdelimit(name, "%(,)", '_');
}

Symbol *unit_temporary(Arena *arena, Unit *unit, const char *stem, Type type)
{
    stem = plain_name(arena, stem);

    g_autofree char *upper = g_ascii_strup(stem, -1);
    Symbol *symbol = NEW(arena, Symbol);

    symbol->kind = SYMBOL_VARIABLE;
    symbol->name = unit_free_name(arena, unit, upper);
    symbol->type = type;
    symbol->temporary = true;
    g_ptr_array_add(unit->symbols, symbol);
    return symbol;
}

int64_t symbol_elements(const Symbol *symbol)
{
    int64_t count = 1;

    for (int i = 0; i < symbol->rank; i++) {
        int64_t lower = 0, upper = 0;

        if (!expr_integer_value(symbol->dimensions[i].lower, &lower) ||
            !expr_integer_value(symbol->dimensions[i].upper, &upper) ||
            __builtin_mul_overflow(count, MAX(upper - lower + 1, 0), &count))
            return -1;
    }
    return count;
}

bool symbol_in_common(const Symbol *symbol)
{
    return symbol->storage && symbol->storage->common;
}
