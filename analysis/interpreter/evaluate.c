/* Evaluates expressions. Each operation goes to the front end's constant folding with literals in
 * the places of its operands. */
#include "analysis/interpreter/step.h"

#include "frontend/print.h"
#include "frontend/semantics/fold.h"
#include "frontend/walk.h"

#include <complex.h>
#include <math.h>

bool interpreter_refuse(Interpreter *run, Span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    run->refusal = arena_vprintf(run->arena, format, arguments);
    va_end(arguments);
    run->refusal_span = span.file || !run->stmt ? span : run->stmt->span;
    return false;
}

/* ---- Operations ---- */

typedef struct {
    Expr whole, parts[2];
    const Expr *operands[2];
} Operand;

static const Expr *literal_of(Constant value, Operand *literal)
{
    Expr *whole = &literal->whole;

    *whole = (Expr){.kind = EXPR_INTEGER, .type = value.type, .integer = value.integer};
    if (value.type.base == TYPE_REAL)
        *whole = (Expr){.kind = EXPR_REAL, .type = value.type, .real = creal(value.number)};
    if (value.type.base != TYPE_COMPLEX)
        return whole;
    for (int i = 0; i < 2; i++) {
        literal->parts[i] = (Expr){.kind = EXPR_REAL,
                                   .type = type_part(value.type),
                                   .real = i == 0 ? creal(value.number) : cimag(value.number)};
        literal->operands[i] = &literal->parts[i];
    }
    *whole =
        (Expr){.kind = EXPR_COMPLEX, .type = value.type, .count = 2, .operands = literal->operands};
    return whole;
}

typedef struct {
    Expr node;
    Constant *value;
    enum { FOLD_FAILED, FOLD_UNKNOWN, FOLD_DONE } outcome;
} Folding;

static void fold_node(Scope *scope, void *data)
{
    Folding *folding = data;

    folding->outcome =
        evaluate_constant(scope, &folding->node, folding->value) ? FOLD_DONE : FOLD_UNKNOWN;
}

static bool has_nan(const Constant *operands, int count)
{
    for (int i = 0; i < count; i++)
        if (isnan(creal(operands[i].number)) || isnan(cimag(operands[i].number)))
            return true;
    return false;
}

bool interpret_operation(Interpreter *run, const Expr *expr, const Constant *operands,
                         Constant *value)
{
    Operand *literals = g_newa(Operand, expr->count + 1);
    Folding folding = {*expr, value, FOLD_FAILED};

    /* No constant is a NaN, so folding does not know that one is unordered. */
    if (expr->kind == EXPR_BINARY && operator_compares(expr->op) && has_nan(operands, 2)) {
        *value = value_of_number(expr->type, expr->op == OP_NE);
        return true;
    }
    folding.node.operands = g_newa(const Expr *, expr->count + 1);
    for (int i = 0; i < expr->count; i++)
        folding.node.operands[i] = literal_of(operands[i], &literals[i]);
    attempt(run->folding, fold_node, &folding);
    if (folding.outcome == FOLD_DONE)
        return true;

    const char *text = fortran_expr(run->arena, expr);

    if (folding.outcome == FOLD_UNKNOWN)
        return interpreter_refuse(run, expr->span, "%s cannot be evaluated on small data", text);
    return interpreter_refuse(run, expr->span, "on this data, %s %s", text,
                              expr_divides(expr) ? "divides by zero" : "has no INTEGER value");
}

bool interpret_arithmetic(Interpreter *run, Span span, Operator op, Constant a, Constant b,
                          Constant *value)
{
    Operand left, right;
    const Expr *operands[] = {literal_of(a, &left), literal_of(b, &right)};
    Expr node = {EXPR_BINARY, 2, a.type, span, operands, .op = op};

    return interpret_operation(run, &node, (Constant[]){a, b}, value);
}

/* ---- References ---- */

static Constant transfer(Interpreter *run, Event event)
{
    event.stmt = run->stmt;
    event.iteration = run->iteration;
    event.step = run->steps;
    if (!run->intercept || !run->intercept(&event, run->context)) {
        if (event.write)
            memory_write(run->memory, &event.cell, event.value);
        else
            event.value = memory_read(run->memory, &event.cell);
    }
    if (run->events)
        g_array_append_val(run->events, event);
    return event.value;
}

void interpreter_store(Interpreter *run, const Expr *reference, const Cell *cell, Constant value)
{
    transfer(run, (Event){.write = true, .cell = *cell, .value = value, .reference = reference});
}

/* Why the reference has no cell, or NULL. */
static const char *obstacle(const Expr *reference)
{
    if (reference->type.base == TYPE_CHARACTER)
        return "it is a string";
    if (reference->type.base == TYPE_DERIVED)
        return "it is a whole structure";
    if (reference->kind != EXPR_NAME && reference->kind != EXPR_ELEMENT)
        return "it is neither a scalar nor an element of an array";

    const Symbol *symbol = reference->symbol;

    if (symbol->kind != SYMBOL_VARIABLE || reference->count != symbol->rank)
        return "it is neither a scalar nor an element of an array";
    if (symbol->rank > CELL_RANK)
        return "it has more than 7 subscripts";
    return symbol->storage && symbol->storage->overlaid ? "EQUIVALENCE overlays its storage" : NULL;
}

bool interpret_cell(Interpreter *run, const Expr *reference, Cell *cell)
{
    const char *why = obstacle(reference);

    if (why)
        return interpreter_refuse(run, reference->span, "%s cannot be run on small data: %s",
                                  fortran_expr(run->arena, reference), why);
    *cell = (Cell){.symbol = reference->symbol};
    for (int i = 0; i < reference->count; i++) {
        Constant subscript = {0};

        if (!interpret_expr(run, reference->operands[i], &subscript))
            return false;
        if (!type_holds(INTEGER_TYPE, subscript.integer))
            return interpreter_refuse(run, reference->span,
                                      "on this data, a subscript of %s is too large",
                                      reference->symbol->name);
        cell->subscripts[i] = (int)subscript.integer;
    }
    return true;
}

static bool read_reference(Interpreter *run, const Expr *reference, Constant *value)
{
    Event event = {.reference = reference};

    for (const Iteration *at = run->iteration; at && reference->count == 0; at = at->outer) {
        if (at->loop->loop.variable == reference->symbol) {
            *value = at->value;
            return true;
        }
    }
    if (!interpret_cell(run, reference, &event.cell))
        return false;
    *value = transfer(run, event);
    return true;
}

/* ---- Expressions ---- */

static bool operate(Interpreter *run, const Expr *expr, Constant *value)
{
    Constant *operands = g_newa0(Constant, expr->count + 1);

    for (int i = 0; i < expr->count; i++)
        if (!interpret_expr(run, expr->operands[i], &operands[i]))
            return false;
    return interpret_operation(run, expr, operands, value);
}

static bool evaluate(Interpreter *run, const Expr *expr, Constant *value)
{
    if (expr->type.base == TYPE_CHARACTER)
        return interpreter_refuse(run, expr->span, "strings cannot be run on small data");
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_LOGICAL:
        return evaluate_constant(run->folding, expr, value);
    case EXPR_NAME:
        if (expr->symbol->kind == SYMBOL_CONSTANT && expr->symbol->rank == 0)
            return interpret_expr(run, expr->symbol->value, value);
        return read_reference(run, expr, value);
    case EXPR_ELEMENT:
        return read_reference(run, expr, value);
    case EXPR_PARENS:
        return interpret_expr(run, expr->operands[0], value);
    case EXPR_CALL:
        if (expr->symbol->kind != SYMBOL_STATEMENT_FUNCTION)
            return interpreter_refuse(run, expr->span, "the call of %s cannot be run on small data",
                                      expr->symbol->name);
        return interpret_expr(
            run, statement_function_value(run->arena, expr->symbol, expr->operands), value);
    default:
        return operate(run, expr, value);
    }
}

bool interpret_expr(Interpreter *run, const Expr *expr, Constant *value)
{
    if (!evaluate(run, expr, value))
        return false;
    if (run->computed)
        run->computed(run, expr, *value);
    return true;
}
