/* INTEGER expressions as linear forms. */
#include "analysis/affine.h"

#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"

#include <string.h>

/* A product of sums is left alone if multiplying it out would give more terms than this. */
enum { MOST_PRODUCTS = 32 };

/* Without parentheses and widening conversions, neither of which changes a value. */
static const Expr *essence(const Expr *expr)
{
    while (expr->kind == EXPR_PARENS ||
           (expr->kind == EXPR_CONVERT && expr->operands[0]->type.base == TYPE_INTEGER &&
            expr->operands[0]->type.kind <= expr->type.kind))
        expr = expr->operands[0];
    return expr;
}

/* An order that depends on the text alone. Different terms may tie. */
static int compare_terms(const Expr *a, const Expr *b)
{
    int order = a->kind != b->kind ? (int)a->kind - (int)b->kind : a->count - b->count;

    if (order == 0 && (a->kind == EXPR_NAME || a->kind == EXPR_ELEMENT))
        order = strcmp(a->symbol->name, b->symbol->name);
    else if (order == 0 && a->kind == EXPR_INTEGER)
        order = (a->integer > b->integer) - (a->integer < b->integer);
    else if (order == 0 && a->kind == EXPR_BINARY)
        order = (int)a->op - (int)b->op;
    else if (order == 0 && a->kind == EXPR_INTRINSIC)
        order = (int)a->intrinsic - (int)b->intrinsic;
    for (int i = 0; order == 0 && i < a->count; i++)
        order = compare_terms(a->operands[i], b->operands[i]);
    return order;
}

static bool gather_factors(const Expr *term, const Expr **factors, int *count)
{
    term = essence(term);
    if (term->kind == EXPR_BINARY && term->op == OP_MULTIPLY)
        return gather_factors(term->operands[0], factors, count) &&
               gather_factors(term->operands[1], factors, count);
    if (*count == AFFINE_DEGREE || term->kind == EXPR_INTEGER)
        return false;
    factors[(*count)++] = term;
    return true;
}

int affine_factors(const Expr *term, const Expr *factors[AFFINE_DEGREE])
{
    int count = 0;

    if (gather_factors(term, factors, &count))
        return count;
    factors[0] = term;
    return 1;
}

/* ---- Gathering a form ---- */

typedef struct {
    Arena *arena;
    int64_t constant;
    int count, capacity;
    AffineTerm *terms;
    bool failed;       /* a number or a product grew too large */
    AffineTerm few[8]; /* the first place of the terms: most sums are looked at and forgotten */
} Sum;

static void accumulate(Sum *sum, int64_t *total, int64_t a, int64_t b)
{
    int64_t product = 0;

    if (__builtin_mul_overflow(a, b, &product) || __builtin_add_overflow(*total, product, total))
        sum->failed = true;
}

/* Adds a*b*term, or just a*b if `term` is NULL. Two calls of one function are two terms. */
static void add_term(Sum *sum, int64_t a, int64_t b, const Expr *term)
{
    int place = 0;

    if (!term) {
        accumulate(sum, &sum->constant, a, b);
        return;
    }
    for (int i = 0; i < sum->count; i++) {
        if (expr_equal(sum->terms[i].term, term) && expr_is_pure(term)) {
            accumulate(sum, &sum->terms[i].factor, a, b);
            return;
        }
    }
    if (sum->capacity == 0) {
        sum->terms = sum->few;
        sum->capacity = G_N_ELEMENTS(sum->few);
    } else if (sum->count == sum->capacity) {
        AffineTerm *larger = NEW_ARRAY(sum->arena, AffineTerm, sum->capacity *= 2);

        for (int i = 0; i < sum->count; i++)
            larger[i] = sum->terms[i];
        sum->terms = larger;
    }
    for (place = sum->count++; place > 0 && compare_terms(sum->terms[place - 1].term, term) > 0;
         place--)
        sum->terms[place] = sum->terms[place - 1];
    sum->terms[place] = (AffineTerm){0, term};
    accumulate(sum, &sum->terms[place].factor, a, b);
}

/* `scale` times the factors, leaving out number `skipped`, computed in `type`. */
static const Expr *product_expr(Arena *arena, int64_t scale, const Expr *const *factors, int count,
                                int skipped, Type type)
{
    const Expr *product = scale == 1 ? NULL : expr_integer(arena, type, scale);

    for (int i = 0; i < count; i++) {
        if (i == skipped)
            continue;

        const Expr *factor = expr_convert(arena, type, factors[i]);

        product = product ? expr_binary(arena, OP_MULTIPLY, product, factor) : factor;
    }
    return product ? product : expr_integer(arena, type, 1);
}

/* The product of two terms with its factors in order. NULL stands for 1. */
static const Expr *multiply_terms(Sum *sum, const Expr *a, const Expr *b)
{
    const Expr *factors[AFFINE_DEGREE];
    int count = 0;

    if (!a || !b)
        return a ? a : b;
    if (!gather_factors(a, factors, &count) || !gather_factors(b, factors, &count)) {
        sum->failed = true;
        return a;
    }
    for (int i = 1; i < count; i++) {
        for (int j = i; j > 0 && compare_terms(factors[j - 1], factors[j]) > 0; j--) {
            const Expr *earlier = factors[j - 1];

            factors[j - 1] = factors[j];
            factors[j] = earlier;
        }
    }
    return product_expr(sum->arena, 1, factors, count, -1, type_common(a->type, b->type));
}

/* Term number `index` of a form, whose constant counts as one more term after the last. */
static AffineTerm term_at(Affine form, int index)
{
    return index < form.count ? form.terms[index] : (AffineTerm){form.constant, NULL};
}

static Affine form_in(Sum *sum, const Expr *expr);

static bool add_product(Sum *sum, int64_t scale, const Expr *left, const Expr *right)
{
    Affine a = form_in(&(Sum){.arena = sum->arena}, left),
           b = form_in(&(Sum){.arena = sum->arena}, right);

    if (a.count > 0 && b.count > 0 &&
        ((a.count + 1) * (b.count + 1) > MOST_PRODUCTS || !expr_is_pure(left) ||
         !expr_is_pure(right)))
        return false;
    for (int i = 0; i <= a.count; i++) {
        for (int j = 0; j <= b.count; j++) {
            AffineTerm x = term_at(a, i), y = term_at(b, j);
            int64_t factor = 0;

            accumulate(sum, &factor, x.factor, y.factor);
            if (factor != 0)
                add_term(sum, scale, factor, multiply_terms(sum, x.term, y.term));
        }
    }
    return true;
}

static void add_expr(Sum *sum, int64_t scale, const Expr *expr)
{
    int64_t value = 0;

    expr = essence(expr);

    bool binary = expr->kind == EXPR_BINARY;

    if (binary && (expr->op == OP_ADD || expr->op == OP_SUBTRACT)) {
        add_expr(sum, scale, expr->operands[0]);
        add_expr(sum, expr->op == OP_ADD ? scale : -scale, expr->operands[1]);
    } else if (expr->kind == EXPR_UNARY && expr->op == OP_NEGATE) {
        add_expr(sum, -scale, expr->operands[0]);
    } else if (expr_integer_value(expr, &value)) {
        add_term(sum, scale, value, NULL);
    } else if (!binary || expr->op != OP_MULTIPLY ||
               !add_product(sum, scale, expr->operands[0], expr->operands[1])) {
        add_term(sum, scale, 1, expr);
    }
}

/* Drops the terms that cancelled. False if the form cannot be written in `type`. */
static bool finish(Sum *sum, Type type, Affine *form)
{
    bool sound = !sum->failed && type_holds(type, sum->constant);
    int kept = 0;

    for (int i = 0; i < sum->count; i++) {
        sound = sound && type_holds(type, sum->terms[i].factor);
        if (sum->terms[i].factor != 0)
            sum->terms[kept++] = sum->terms[i];
    }
    *form = (Affine){sum->constant, kept, sum->terms};
    return sound;
}

/* The form lasts as long as `sum`, which starts empty. */
static Affine form_in(Sum *sum, const Expr *expr)
{
    Affine form;

    if (expr->type.base == TYPE_INTEGER) {
        add_expr(sum, 1, expr);
        if (finish(sum, expr->type, &form))
            return form;
    }
    sum->few[0] = (AffineTerm){1, expr};
    return (Affine){0, 1, sum->few};
}

Affine affine_of(Arena *arena, const Expr *expr)
{
    Affine form = form_in(&(Sum){.arena = arena}, expr);

    form.terms = arena_copy(arena, form.terms, sizeof(AffineTerm) * form.count);
    return form;
}

/* ---- Using a form ---- */

/* `total`, which may be NULL, plus factor * term. */
static const Expr *append_term(Arena *arena, const Expr *total, AffineTerm term, Type type)
{
    const Expr *factors[AFFINE_DEGREE];
    int count = affine_factors(term.term, factors);
    const Expr *size = product_expr(arena, ABS(term.factor), factors, count, -1, type);

    if (total)
        return expr_binary(arena, term.factor > 0 ? OP_ADD : OP_SUBTRACT, total, size);
    return term.factor > 0 ? size : expr_unary(arena, OP_NEGATE, size);
}

/* Positive parts come first: N - I + 1, and 1 - I. */
const Expr *affine_expr(Arena *arena, Affine form, Type type)
{
    const Expr *total = NULL;

    for (int i = 0; i < form.count; i++)
        if (form.terms[i].factor > 0)
            total = append_term(arena, total, form.terms[i], type);
    if (!total && (form.constant > 0 || form.count == 0)) {
        total = expr_integer(arena, type, form.constant);
        form.constant = 0;
    }
    for (int i = 0; i < form.count; i++)
        if (form.terms[i].factor < 0)
            total = append_term(arena, total, form.terms[i], type);
    return form.constant == 0 ? total : expr_plus(arena, total, form.constant);
}

const Expr *affine_simplify(Arena *arena, const Expr *expr)
{
    if (expr->type.base != TYPE_INTEGER)
        return expr;
    return affine_expr(arena, form_in(&(Sum){.arena = arena}, expr), expr->type);
}

bool affine_difference(Arena *arena, const Expr *a, const Expr *b, int64_t *difference)
{
    Sum sum = {.arena = arena};
    Affine form;

    if (a->type.base != TYPE_INTEGER || b->type.base != TYPE_INTEGER)
        return false;
    add_expr(&sum, 1, a);
    add_expr(&sum, -1, b);
    if (!finish(&sum, LONG_TYPE, &form) || form.count > 0)
        return false;
    *difference = form.constant;
    return true;
}

/* Which factor is `variable`; -1 unless just one is, and no other mentions it. */
static int linear_factor(const Expr *const *factors, int count, const Symbol *variable)
{
    int found = -1;

    for (int i = 0; i < count; i++) {
        if (!expr_mentions(factors[i], variable))
            continue;
        if (found >= 0 || factors[i]->kind != EXPR_NAME)
            return -1;
        found = i;
    }
    return found;
}

const Expr *affine_slope(Arena *arena, const Expr *expr, const Symbol *variable)
{
    Affine form = form_in(&(Sum){.arena = arena}, expr);
    Sum slope = {.arena = arena};

    for (int i = 0; i < form.count; i++) {
        if (!expr_mentions(form.terms[i].term, variable))
            continue;

        const Expr *factors[AFFINE_DEGREE];
        int count = affine_factors(form.terms[i].term, factors);
        int place = linear_factor(factors, count, variable);

        if (place < 0 || expr->type.base != TYPE_INTEGER)
            return NULL;
        add_term(&slope, form.terms[i].factor, 1,
                 count == 1 ? NULL : product_expr(arena, 1, factors, count, place, expr->type));
    }
    if (!finish(&slope, expr->type, &form))
        return NULL;
    return affine_expr(arena, form, expr->type.base == TYPE_INTEGER ? expr->type : INTEGER_TYPE);
}
