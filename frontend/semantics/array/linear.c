/* Sums of terms. A term is a constant times whatever is not itself a sum. */
#include "frontend/semantics/array/linear.h"

#include "frontend/walk.h"

enum { MOST_TERMS = 12 };

typedef struct {
    const Expr *atom;
    int64_t factor;
} Term;

typedef struct {
    bool keeps_names; /* a PARAMETER is a term, not a part of the constant */
    int64_t constant;
    int count;
    Term terms[MOST_TERMS];
} Sum;

static bool is_widening(const Expr *expr)
{
    return expr->kind == EXPR_CONVERT && expr->operands[0]->type.base == TYPE_INTEGER &&
           expr->operands[0]->type.kind < expr->type.kind;
}

static bool is_number(const Sum *sum, const Expr *expr, int64_t *value)
{
    return (!sum->keeps_names || expr_bare(expr)->kind == EXPR_INTEGER) &&
           expr_integer_value(expr, value);
}

static bool add_atom(Sum *sum, const Expr *atom, int64_t factor)
{
    for (Term *term = sum->terms; term < sum->terms + sum->count; term++)
        if (expr_equal(term->atom, atom) && !expr_has(atom, EXPR_CALL))
            return !__builtin_add_overflow(term->factor, factor, &term->factor);
    if (sum->count == MOST_TERMS)
        return false;
    sum->terms[sum->count++] = (Term){atom, factor};
    return true;
}

/* Adds `factor*expr`. False if that is too much to keep track of. */
static bool add(Sum *sum, const Expr *expr, int64_t factor)
{
    int64_t value;

    if (is_number(sum, expr, &value))
        return !__builtin_mul_overflow(value, factor, &value) &&
               !__builtin_add_overflow(sum->constant, value, &sum->constant);
    if (expr->kind == EXPR_PARENS || is_widening(expr))
        return add(sum, expr->operands[0], factor);
    if (expr->kind == EXPR_UNARY)
        return add(sum, expr->operands[0], -factor);
    if (expr->kind == EXPR_BINARY && (expr->op == OP_ADD || expr->op == OP_SUBTRACT))
        return add(sum, expr->operands[0], factor) &&
               add(sum, expr->operands[1], expr->op == OP_ADD ? factor : -factor);
    for (int i = 0; expr->kind == EXPR_BINARY && expr->op == OP_MULTIPLY && i < 2; i++)
        if (is_number(sum, expr->operands[i], &value))
            return !__builtin_mul_overflow(value, factor, &value) && value != INT64_MIN &&
                   add(sum, expr->operands[1 - i], value);
    return add_atom(sum, expr, factor);
}

/* The terms that are added come first, so that few sums start with a sign. */
static const Expr *written_out(Arena *arena, const Sum *sum, Type type)
{
    const Expr *total = NULL;
    int64_t constant = sum->constant;

    for (int sign = 1; sign >= -1; sign -= 2) {
        for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
            if (term->factor * sign <= 0)
                continue;
            const Expr *part =
                expr_binary(arena, OP_MULTIPLY, expr_integer(arena, type, term->factor * sign),
                            expr_convert(arena, type, term->atom));

            total = total ? expr_binary(arena, sign > 0 ? OP_ADD : OP_SUBTRACT, total, part) : part;
        }
        if (!total) {
            total = expr_integer(arena, type, constant);
            constant = 0;
        }
    }
    return expr_plus(arena, total, constant);
}

const Expr *simplified(Scope *scope, const Expr *expr)
{
    Sum sum = {.keeps_names = true};
    bool fits = add(&sum, expr, 1) && type_holds(expr->type, sum.constant);

    for (int i = 0; i < sum.count; i++)
        fits = fits && type_holds(expr->type, sum.terms[i].factor);
    return fits ? written_out(scope->arena, &sum, expr->type) : expr;
}

const Expr *sum_of(Scope *scope, const Expr *a, const Expr *b)
{
    return simplified(scope, expr_binary(scope->arena, OP_ADD, a, b));
}

const Expr *difference_of(Scope *scope, const Expr *a, const Expr *b)
{
    return simplified(scope, expr_binary(scope->arena, OP_SUBTRACT, a, b));
}

bool constant_difference(const Expr *a, const Expr *b, int64_t *difference)
{
    Sum sum = {0};

    if (!add(&sum, a, 1) || !add(&sum, b, -1))
        return false;
    for (int i = 0; i < sum.count; i++)
        if (sum.terms[i].factor != 0)
            return false;
    *difference = sum.constant;
    return true;
}

bool same_value(const Expr *a, const Expr *b)
{
    int64_t difference;

    return constant_difference(a, b, &difference) && difference == 0;
}

bool linear_in(const Expr *expr, const Symbol *variable, int64_t *factor)
{
    Sum sum = {0};

    *factor = 0;
    if (!add(&sum, expr, 1))
        return false;
    for (const Term *term = sum.terms; term < sum.terms + sum.count; term++) {
        if (term->atom->kind == EXPR_NAME && term->atom->symbol == variable)
            *factor = term->factor;
        else if (expr_mentions(term->atom, variable))
            return false;
    }
    return true;
}

/* ---- Substitution ---- */

typedef struct {
    Scope *scope;
    int count;
    const Symbol *const *variables;
    const Expr *const *values;
} Substitution;

static const Expr *value_for(const Substitution *substitution, const Expr *expr)
{
    for (int i = 0; expr->kind == EXPR_NAME && i < substitution->count; i++)
        if (expr->symbol == substitution->variables[i])
            return expr_convert(substitution->scope->arena, expr->type, substitution->values[i]);
    return NULL;
}

static bool is_arithmetic(const Expr *expr)
{
    return expr->type.base == TYPE_INTEGER &&
           (expr->kind == EXPR_PARENS || expr->kind == EXPR_UNARY || is_widening(expr) ||
            (expr->kind == EXPR_BINARY && expr->op <= OP_MULTIPLY));
}

static bool adds_variable(const Substitution *substitution, const Expr *expr)
{
    for (int i = 0; is_arithmetic(expr) && i < expr->count; i++)
        if (adds_variable(substitution, expr->operands[i]))
            return true;
    return value_for(substitution, expr) != NULL;
}

static const Expr *substitute(const Expr *expr, void *data)
{
    const Substitution *substitution = data;

    if (!is_arithmetic(expr) || !adds_variable(substitution, expr))
        return value_for(substitution, expr);
    return simplified(substitution->scope,
                      expr_rewrite_operands(substitution->scope->arena, expr, substitute, data));
}

const Expr *substituted(Scope *scope, const Expr *expr, int count, const Symbol *const *variables,
                        const Expr *const *values)
{
    return expr_rewrite(scope->arena, expr, substitute,
                        &(Substitution){scope, count, variables, values});
}
