/* COMPLEX arithmetic as REAL operations on the parts, in the order in which gfortran does them.
 *
 *     Y(I) = Y(I) + A*X(I)   =>   Y(I) = CMPLX(REAL(Y(I)) + (A_RE*REAL(X(I)) - A_IM*AIMAG(X(I))),
 *                                              AIMAG(Y(I)) + (A_RE*AIMAG(X(I)) + A_IM*REAL(X(I))))
 *
 * What stays COMPLEX are loads of one part of an element, and stores of a whole one. */
#include "analysis/access.h"
#include "analysis/liveness.h"
#include "frontend/build.h"
#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

typedef struct {
    const Expr *re, *im;
} Parts;

typedef struct {
    Region *region;
    GHashTable *scalars; /* the Parts of each COMPLEX scalar */
    const Stmt *stmt;    /* being rewritten */
    Block *before;       /* where what it needs is computed */
} Splitter;

static bool is_complex(const Expr *expr)
{
    return expr->type.base == TYPE_COMPLEX;
}

/* ---- The check ---- */

/* EXP(CMPLX(0.0, X)), which is exactly CMPLX(COS(X), SIN(X)). */
static bool is_rotation(const Expr *expr)
{
    if (expr->kind != EXPR_INTRINSIC || expr->intrinsic != INTRINSIC_EXP)
        return false;

    const Expr *power = expr_bare(expr->operands[0]);

    return power->kind == EXPR_COMPLEX && power->operands[0]->kind == EXPR_REAL &&
           power->operands[0]->real == 0;
}

static bool can_split(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
        return expr->symbol->kind == SYMBOL_CONSTANT || is_lone_scalar(expr->symbol);
    case EXPR_BINARY:
        return expr->op != OP_POWER || expr_is_integer(expr->operands[1], 2);
    case EXPR_INTRINSIC:
        return expr->intrinsic == INTRINSIC_CONJG || expr->intrinsic == INTRINSIC_AIMAG ||
               expr->intrinsic == INTRINSIC_ABS || is_rotation(expr);
    default:
        return true;
    }
}

typedef struct {
    bool any;
    const Expr *obstacle;
} Survey;

static bool survey_expr(const Expr *expr, void *data)
{
    Survey *survey = data;
    bool involved = is_complex(expr) || (expr->count > 0 && is_complex(expr->operands[0]));
    bool lazy = expr->kind == EXPR_BINARY && (expr->op == OP_AND || expr->op == OP_OR);
    Survey right = {0};

    survey->any |= involved;
    if (involved && !can_split(expr))
        survey->obstacle = expr;

    /* Temporaries are computed ahead of the statement, and so in any case. */
    if (lazy)
        expr_walk(expr->operands[1], survey_expr, &right);
    if (right.any && expr_has(expr->operands[1], EXPR_ELEMENT) &&
        !expr_has(expr->operands[0], EXPR_ELEMENT))
        survey->obstacle = expr;
    return true;
}

static bool survey_stmt(Stmt *stmt, void *data)
{
    stmt_walk_exprs(stmt, survey_expr, data);
    return true;
}

Verdict complex_parts_check(const Region *region, const Stmt *loop)
{
    Arena *arena = region->arena;
    Survey survey = {0};

    block_walk(loop->loop.body, survey_stmt, &survey);
    if (!survey.any)
        return decline(arena, loop->span, "the loop has no COMPLEX arithmetic");
    if (survey.obstacle)
        return decline(arena, survey.obstacle->span, "%s cannot be done in REAL parts",
                       fortran_expr(arena, survey.obstacle));
    if (block_has(loop->loop.body, STMT_WHILE))
        return decline(arena, loop->span, "the loop holds a DO WHILE");
    return loop_check_plain_or_exits(region, loop);
}

/* ---- Expressions ---- */

static const Expr *new_scalar(const Splitter *splitter, const char *stem, Type type)
{
    Region *region = splitter->region;

    return expr_name(region->arena, unit_temporary(region->arena, region->unit, stem, type));
}

static void assign(const Splitter *splitter, Block *block, const Expr *target, const Expr *value)
{
    Arena *arena = splitter->region->arena;

    block_add(arena, block, stmt_assign(arena, splitter->stmt, target, value));
}

static const Expr *computed_ahead(const Splitter *splitter, const Expr *value)
{
    const Expr *scalar = new_scalar(splitter, "PART", value->type);

    assign(splitter, splitter->before, scalar, value);
    return scalar;
}

/* For parts that are used twice. */
static Parts named(const Splitter *splitter, Parts z)
{
    bool simple = !expr_has(z.re, EXPR_BINARY) && !expr_has(z.im, EXPR_BINARY);

    if (simple)
        return z;
    z.re = computed_ahead(splitter, z.re);
    z.im = computed_ahead(splitter, z.im);
    return z;
}

static Parts loaded(Arena *arena, const Expr *variable)
{
    Type type = type_part(variable->type);

    return (Parts){expr_convert(arena, type, variable),
                   expr_intrinsic(arena, INTRINSIC_AIMAG, type, 1, &variable)};
}

static const Expr *whole(Arena *arena, Type type, Parts z)
{
    return expr_new(arena, EXPR_COMPLEX, type, 2, (const Expr *[]){z.re, z.im});
}

/* a*b op c*d */
static const Expr *products(Arena *arena, const Expr *a, const Expr *b, Operator op, const Expr *c,
                            const Expr *d)
{
    return expr_binary(arena, op, expr_binary(arena, OP_MULTIPLY, a, b),
                       expr_binary(arena, OP_MULTIPLY, c, d));
}

static Parts product(Arena *arena, Parts a, Parts b)
{
    return (Parts){products(arena, a.re, b.re, OP_SUBTRACT, a.im, b.im),
                   products(arena, a.re, b.im, OP_ADD, a.im, b.re)};
}

static const Expr *choose(const Splitter *splitter, const Expr *mask, const Expr *a, const Expr *b)
{
    return computed_ahead(splitter, expr_intrinsic(splitter->region->arena, INTRINSIC_MERGE,
                                                   a->type, 3, (const Expr *[]){a, b, mask}));
}

/* Smith's method, with the two cases folded into one. */
static Parts quotient(const Splitter *splitter, Parts a, Parts b)
{
    Arena *arena = splitter->region->arena;
    Type type = a.re->type;
    const Expr *tall = computed_ahead(
        splitter, expr_binary(arena, OP_LT, expr_intrinsic(arena, INTRINSIC_ABS, type, 1, &b.re),
                              expr_intrinsic(arena, INTRINSIC_ABS, type, 1, &b.im)));
    const Expr *small = choose(splitter, tall, b.re, b.im);
    const Expr *large = choose(splitter, tall, b.im, b.re);
    const Expr *ratio = computed_ahead(splitter, expr_binary(arena, OP_DIVIDE, small, large));
    const Expr *divisor = computed_ahead(
        splitter, expr_binary(arena, OP_ADD, expr_binary(arena, OP_MULTIPLY, small, ratio), large));
    const Expr *re = expr_binary(arena, OP_MULTIPLY, a.re, ratio);
    const Expr *im = expr_binary(arena, OP_MULTIPLY, a.im, ratio);
    const Expr *real = choose(splitter, tall, expr_binary(arena, OP_ADD, re, a.im),
                              expr_binary(arena, OP_ADD, im, a.re));
    const Expr *imaginary = choose(splitter, tall, expr_binary(arena, OP_SUBTRACT, im, a.re),
                                   expr_binary(arena, OP_SUBTRACT, a.im, re));

    return (Parts){expr_binary(arena, OP_DIVIDE, real, divisor),
                   expr_binary(arena, OP_DIVIDE, imaginary, divisor)};
}

static const Expr *without_complex(const Expr *expr, void *data);
static Parts parts_of(Splitter *splitter, const Expr *expr);

static Parts binary_parts(Splitter *splitter, const Expr *expr)
{
    Arena *arena = splitter->region->arena;
    Parts a = parts_of(splitter, expr->operands[0]);

    if (expr->op == OP_POWER) {
        a = named(splitter, a);
        return product(arena, a, a);
    }

    Parts b = parts_of(splitter, expr->operands[1]);

    if (expr->op == OP_ADD || expr->op == OP_SUBTRACT)
        return (Parts){expr_binary(arena, expr->op, a.re, b.re),
                       expr_binary(arena, expr->op, a.im, b.im)};
    a = named(splitter, a);
    b = named(splitter, b);
    return expr->op == OP_MULTIPLY ? product(arena, a, b) : quotient(splitter, a, b);
}

static Parts parts_of(Splitter *splitter, const Expr *expr)
{
    Arena *arena = splitter->region->arena;
    Type type = type_part(expr->type);

    if (expr->kind == EXPR_NAME)
        return expr->symbol->kind == SYMBOL_CONSTANT
                   ? parts_of(splitter, expr->symbol->value)
                   : *(Parts *)g_hash_table_lookup(splitter->scalars, expr->symbol);
    if (expr->kind == EXPR_ELEMENT)
        return loaded(arena, expr_rewrite_operands(arena, expr, without_complex, splitter));
    if (expr->kind == EXPR_BINARY)
        return binary_parts(splitter, expr);
    if (!is_complex(expr->operands[0])) {
        const Expr *re = without_complex(expr->operands[0], splitter);
        const Expr *im = expr->count > 1 ? without_complex(expr->operands[1], splitter)
                                         : expr_real(arena, type, 0);

        return (Parts){expr_convert(arena, type, re), expr_convert(arena, type, im)};
    }

    Parts z = parts_of(splitter, expr->operands[0]);

    if (is_rotation(expr))
        return (Parts){
            computed_ahead(splitter, expr_intrinsic(arena, INTRINSIC_COS, type, 1, &z.im)),
            computed_ahead(splitter, expr_intrinsic(arena, INTRINSIC_SIN, type, 1, &z.im))};
    if (expr->kind == EXPR_CONVERT)
        return (Parts){expr_convert(arena, type, z.re), expr_convert(arena, type, z.im)};
    if (expr->kind == EXPR_PARENS)
        return (Parts){expr_parens(arena, z.re), expr_parens(arena, z.im)};
    return (Parts){expr->kind == EXPR_UNARY ? expr_unary(arena, OP_NEGATE, z.re) : z.re,
                   expr_unary(arena, OP_NEGATE, z.im)};
}

/* For an expression that is not itself COMPLEX. */
static const Expr *without_complex(const Expr *expr, void *data)
{
    Splitter *splitter = data;
    Arena *arena = splitter->region->arena;

    if (expr->count == 0 || !is_complex(expr->operands[0]))
        return expr_rewrite_operands(arena, expr, without_complex, data);

    Parts a = parts_of(splitter, expr->operands[0]);

    if (expr->kind == EXPR_CONVERT)
        return expr_convert(arena, expr->type, a.re);
    if (expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_AIMAG)
        return a.im;
    if (expr->kind == EXPR_INTRINSIC)
        return expr_intrinsic(arena, INTRINSIC_HYPOT, expr->type, 2, (const Expr *[]){a.re, a.im});

    Parts b = parts_of(splitter, expr->operands[1]);

    return expr_binary(arena, expr->op == OP_EQ ? OP_AND : OP_OR,
                       expr_binary(arena, expr->op, a.re, b.re),
                       expr_binary(arena, expr->op, a.im, b.im));
}

/* ---- Statements ---- */

static void split_assignment(Splitter *splitter, const Stmt *stmt, Block *result)
{
    Arena *arena = splitter->region->arena;
    const Expr *target = stmt->assign.target;
    Parts value = parts_of(splitter, stmt->assign.value);

    if (target->kind == EXPR_ELEMENT) {
        assign(splitter, result, expr_rewrite_operands(arena, target, without_complex, splitter),
               whole(arena, target->type, value));
        return;
    }

    Parts scalar = parts_of(splitter, target);

    if (expr_mentions(value.im, scalar.re->symbol))
        value.im = computed_ahead(splitter, value.im);
    assign(splitter, result, scalar.re, value.re);
    assign(splitter, result, scalar.im, value.im);
}

static Block split_block(Splitter splitter, Block block)
{
    Arena *arena = splitter.region->arena;
    Block result = NO_STATEMENTS;

    splitter.before = &result;
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = splitter.stmt = block.items[i];

        if (stmt->kind == STMT_ASSIGN && is_complex(stmt->assign.target)) {
            split_assignment(&splitter, stmt, &result);
            continue;
        }

        Stmt *made = stmt_rewrite(arena, stmt, without_complex, &splitter);

        for (int j = 0; stmt_block(made, j); j++)
            *stmt_block(made, j) = split_block(splitter, *stmt_block(made, j));
        block_add(arena, &result, made);
    }
    return result;
}

/* Gives a COMPLEX scalar its two REAL ones, and moves its value in and out as needed. */
static void split_scalar(const Splitter *splitter, const Symbol *scalar, Block *before,
                         Block *after)
{
    const Region *region = splitter->region;
    Arena *arena = region->arena;
    Block body = splitter->stmt->loop.body;
    const Expr *name = expr_name(arena, scalar);
    Parts *parts = NEW(arena, Parts), first = loaded(arena, name);
    bool wanted = list_has(variables_written(arena, body), scalar) &&
                  live_after(region, splitter->stmt, scalar);

    parts->re = new_scalar(splitter, arena_printf(arena, "%s_RE", scalar->name), first.re->type);
    parts->im = new_scalar(splitter, arena_printf(arena, "%s_IM", scalar->name), first.re->type);
    /* Reports name them by what they stand for. */
    ((Symbol *)parts->re->symbol)->value = first.re;
    ((Symbol *)parts->im->symbol)->value = first.im;
    g_hash_table_insert(splitter->scalars, (void *)scalar, parts);
    if (wanted || read_before_written(body, scalar)) {
        assign(splitter, before, parts->re, first.re);
        assign(splitter, before, parts->im, first.im);
    }
    if (wanted)
        assign(splitter, after, name, whole(arena, scalar->type, *parts));
}

void complex_parts_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;
    const GArray *accesses = accesses_of(arena, loop->loop.body);
    Splitter splitter = {region, arena_map(arena), loop, NULL};
    Block result = NO_STATEMENTS, after = NO_STATEMENTS;

    for (guint i = 0; i < accesses->len; i++) {
        const Symbol *variable = g_array_index(accesses, Access, i).variable;

        if (variable->rank == 0 && variable->type.base == TYPE_COMPLEX &&
            !g_hash_table_contains(splitter.scalars, variable))
            split_scalar(&splitter, variable, &result, &after);
    }
    block_add(arena, &result, loop_with_body(arena, loop, split_block(splitter, loop->loop.body)));
    block_append(arena, &result, after);
    region_replace(region, loop, result, "complex-parts");
}
