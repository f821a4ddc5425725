/* Makes up data. A value is a hash of its cell and the seed, brought into the range that suits the
 * variable's use, so arrays need neither bounds nor storage. */
#include "analysis/interpreter/data.h"

#include "frontend/part.h"
#include "frontend/semantics/constant.h"
#include "frontend/walk.h"

typedef enum {
    USE_START = 1,     /* the low end of a loop */
    USE_END = 2,       /* its high end, or a limit in a condition */
    USE_STEP = 4,      /* of a loop, or added to a subscript on each trip */
    USE_SUBSCRIPT = 8, /* anywhere in one */
    USE_FACTOR = 16,   /* of a product in a subscript */
    USE_SMALL = 32,    /* by data_keep_small */
} Use;

struct Data {
    Arena *arena;
    int size, seed;
    GHashTable *uses;   /* from a name to its Use bits */
    GHashTable *given;  /* from a Cell to its Constant */
    GHashTable *filled; /* from a name to its Constant */
    bool fractions;
};

/* ---- How each INTEGER is used ---- */

static unsigned uses_of(const Data *data, const Symbol *symbol)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(data->uses, symbol->name));
}

static void note_use(Data *data, const Expr *expr, unsigned use)
{
    if (expr->kind == EXPR_NAME || expr->kind == EXPR_ELEMENT) {
        g_hash_table_insert(data->uses, (void *)expr->symbol->name,
                            GUINT_TO_POINTER(uses_of(data, expr->symbol) | use));
        return;
    }
    for (int i = 0; i < expr->count; i++) {
        bool binary = expr->kind == EXPR_BINARY;
        bool factor = binary && expr->op == OP_MULTIPLY && (use & USE_SUBSCRIPT) &&
                      expr->operands[i]->kind == EXPR_NAME &&
                      !expr_is_integer_constant(expr->operands[1 - i]);

        /* N - K leaves room for trips only if K is small. */
        if (binary && i == 1 && (expr->op == OP_SUBTRACT || expr->op == OP_DIVIDE) &&
            use == USE_END)
            note_use(data, expr->operands[i], USE_SUBSCRIPT);
        else
            note_use(data, expr->operands[i], factor ? use | USE_FACTOR : use);
    }
}

static bool note_subscripts(const Expr *expr, void *data)
{
    for (int i = 0; expr->kind == EXPR_ELEMENT && i < expr->count; i++)
        note_use(data, expr->operands[i], USE_SUBSCRIPT);
    return true;
}

static bool note_limits(const Expr *expr, void *data)
{
    if (expr->kind == EXPR_BINARY && (expr->op == OP_LT || expr->op == OP_LE))
        note_use(data, expr->operands[1], USE_END);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_GT || expr->op == OP_GE))
        note_use(data, expr->operands[0], USE_END);
    return true;
}

static bool note_statement(Stmt *stmt, void *data)
{
    stmt_walk_exprs(stmt, note_subscripts, data);
    if (stmt->kind == STMT_WHILE)
        stmt_walk_exprs(stmt, note_limits, data);
    if (stmt->kind == STMT_DO) {
        int64_t step;
        bool falls = expr_integer_value(stmt->loop.step, &step) && step < 0;

        note_use(data, stmt->loop.first, falls ? USE_END : USE_START);
        note_use(data, stmt->loop.last, falls ? USE_START : USE_END);
        note_use(data, stmt->loop.step, USE_STEP);
    }
    return true;
}

/* What goes into a bound or a subscript by way of a scalar is used as that scalar is. */
static bool note_assignment(Stmt *stmt, void *data)
{
    if (stmt->kind != STMT_ASSIGN || stmt->assign.target->kind != EXPR_NAME)
        return true;

    const Symbol *target = stmt->assign.target->symbol;
    const Expr *value = stmt->assign.value;
    unsigned use = uses_of(data, target);

    if (use && !expr_mentions(value, target))
        note_use(data, value, use);
    else if (use && value->kind == EXPR_BINARY && !expr_mentions(value->operands[1], target))
        note_use(data, value->operands[1], USE_STEP);
    return true;
}

Data *data_new(Arena *arena, Block block, int size, int seed)
{
    Data *data = NEW(arena, Data);

    *data = (Data){arena, size, seed, arena_text_map(arena), cell_map(arena), arena_text_map(arena),
                   false};
    block_walk(block, note_statement, data);
    block_walk(block, note_assignment, data);
    return data;
}

Duty data_duty(const Data *data, const Symbol *integer)
{
    unsigned use = uses_of(data, integer);

    if (use & USE_STEP)
        return DUTY_STEP;
    return !use ? DUTY_NONE : (use & (USE_START | USE_END)) == USE_END ? DUTY_SIZE : DUTY_OTHER;
}

/* ---- Values ---- */

void data_give(Data *data, const Cell *cell, Constant value)
{
    g_hash_table_insert(data->given, arena_copy(data->arena, cell, sizeof *cell),
                        arena_copy(data->arena, &value, sizeof value));
}

void data_fill(Data *data, const Symbol *array, Constant value)
{
    g_hash_table_insert(data->filled, (void *)array->name,
                        arena_copy(data->arena, &value, sizeof value));
}

void data_keep_small(Data *data, const Expr *expr)
{
    note_use(data, expr, USE_SMALL);
}

void data_use_fractions(Data *data)
{
    data->fractions = true;
}

/* The literal that DATA gives the cell, or NULL. */
static const Expr *initial_value(const Cell *cell)
{
    const Symbol *symbol = cell->symbol;
    int64_t offset = 0, lower, upper;

    for (int i = symbol->rank - 1; symbol->initial && i >= 0; i--) {
        if (!expr_integer_value(symbol->dimensions[i].lower, &lower) ||
            !expr_integer_value(symbol->dimensions[i].upper, &upper))
            return NULL;
        offset = offset * (upper - lower + 1) + cell->subscripts[i] - lower;
    }
    for (guint i = 0; symbol->initial && i < symbol->initial->len; i++) {
        const Initializer *run = &g_array_index(symbol->initial, Initializer, i);

        if (offset >= run->offset && offset < run->offset + run->count)
            return run->value;
    }
    return NULL;
}

static Constant literal_value(const Expr *literal)
{
    if (literal->kind == EXPR_COMPLEX)
        return (Constant){literal->type, .number = complex_of(literal->operands[0]->real,
                                                              literal->operands[1]->real)};
    if (literal->kind == EXPR_INTEGER)
        return (Constant){literal->type, .integer = literal->integer};
    return value_of_number(literal->type,
                           literal->kind == EXPR_REAL ? literal->real : literal->logical);
}

/* From 0 to `count` - 1, by the finalizer of SplitMix64. */
static int draw(const Data *data, const Cell *cell, int count)
{
    uint64_t bits = ((uint64_t)data->seed << 32 | cell_hash(cell)) * 0x9E3779B97F4A7C15U;

    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (int)((bits ^ bits >> 31) % (uint64_t)MAX(count, 1));
}

static int index_value(const Data *data, const Cell *cell, unsigned use)
{
    bool starts = use & USE_START, ends = use & USE_END;

    if (cell->symbol->rank > 0 && starts && ends)
        return 2 * MIN(cell->subscripts[0], 1 << 20) - 1 + draw(data, cell, 2);
    if (cell->symbol->rank > 0)
        return 1 + draw(data, cell, data->size);
    if (ends)
        return starts ? data->size / 2 + 1 : data->size;
    if ((use & USE_FACTOR) && !(use & USE_STEP))
        return data->size + 1;
    return data->seed == 0 ? 1 : 1 + draw(data, cell, 3);
}

/* Neighbours are never equal, so that a trace shows which of them was read. */
static int digit(const Data *data, const Cell *cell)
{
    Cell array = {.symbol = cell->symbol};
    unsigned place = draw(data, &array, 2);

    for (int i = 0; i < cell->symbol->rank; i++)
        place += cell->subscripts[i];
    return place % 2 ? 1 + 2 * draw(data, cell, 5) : 2 + 2 * draw(data, cell, 4);
}

static Constant made_up_value(const Data *data, const Cell *cell)
{
    Type type = cell->symbol->type;
    unsigned use = uses_of(data, cell->symbol);

    if (symbol_is_bound(cell->symbol))
        return value_of_number(type, cell->symbol->part->kind == PART_UPPER ? data->size : 1);
    if (type.base == TYPE_LOGICAL)
        return value_of_number(type, draw(data, cell, 2));
    if (type.base == TYPE_INTEGER && (use & ~USE_SMALL))
        return value_of_number(type, index_value(data, cell, use));

    /* The counts share no factor, so the draws are independent. */
    double number = use & USE_SMALL ? 1 + draw(data, cell, 3) : digit(data, cell);
    bool negative = data->seed != 0 && draw(data, cell, 7) < 2;

    number += data->fractions ? (1 + draw(data, cell, 3)) / 4.0 : 0;

    Constant value = value_of_number(type, negative ? -number : number);

    if (type.base == TYPE_COMPLEX)
        value.number = complex_of(value_number(value), 1 + draw(data, cell, 5));
    return value;
}

Constant data_value(const Data *data, const Cell *cell)
{
    const Constant *given = g_hash_table_lookup(data->given, cell);
    const Expr *initial = initial_value(cell);

    if (!given)
        given = g_hash_table_lookup(data->filled, cell->symbol->name);
    return given ? *given : initial ? literal_value(initial) : made_up_value(data, cell);
}
