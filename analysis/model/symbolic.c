/* The values of INTEGER expressions as linear forms over unknowns. */
#include "analysis/model/symbolic.h"

#include "frontend/build.h"
#include "frontend/walk.h"

#include <string.h>

/* A value with more terms or larger numbers becomes an unknown, so no arithmetic overflows. */
enum { MOST_TERMS = 16, LARGEST_NUMBER = INT32_MAX };

typedef struct {
    int level;
    int serial; /* rises with each write; 0 for the value at the start */
    bool valued;
    Linear value;
} Binding;

/* An expression that is not linear, and its value while the variables in it stay as they are. */
typedef struct {
    const Expr *expr;
    int serial; /* the highest of theirs */
    Linear value;
} Remembered;

typedef struct {
    const Symbol *variable;
    Binding binding;
} Change;

struct Symbolic {
    Arena *arena;
    GArray *meanings;     /* of Meaning, by the unknown's number */
    GHashTable *bindings; /* Symbol to Binding */
    GArray *remembered;
    GArray *entangled; /* of Change: those that may reach variables which have not been met yet */
    int serial;
};

Symbolic *symbolic_new(Arena *arena)
{
    Symbolic *symbolic = NEW(arena, Symbolic);

    *symbolic = (Symbolic){arena,
                           arena_array(arena, sizeof(Meaning)),
                           arena_map(arena),
                           arena_array(arena, sizeof(Remembered)),
                           arena_array(arena, sizeof(Change)),
                           0};
    return symbolic;
}

/* ---- Unknowns ---- */

static Meaning *meaning_of(const Symbolic *symbolic, Unknown unknown)
{
    return &g_array_index(symbolic->meanings, Meaning, unknown >> UNKNOWN_SHIFT);
}

bool symbolic_has(const Symbolic *symbolic, Unknown unknown)
{
    return (guint)unknown >> UNKNOWN_SHIFT < symbolic->meanings->len;
}

Meaning symbolic_meaning(const Symbolic *symbolic, Unknown unknown)
{
    return *meaning_of(symbolic, unknown);
}

static Unknown numbered(guint number, int level)
{
    return (Unknown)(number << UNKNOWN_SHIFT) | (level > 0 ? UNKNOWN_VARIES : 0);
}

Linear symbolic_fresh(Symbolic *symbolic, int level, bool vague)
{
    Unknown unknown = numbered(symbolic->meanings->len, level);
    Meaning meaning = {.level = level, .vague = vague, .degree = 1, .factors = {unknown}};

    g_array_append_val(symbolic->meanings, meaning);
    return linear_unknown(symbolic->arena, unknown);
}

bool symbolic_is_vague(const Symbolic *symbolic, Linear value)
{
    for (int i = 0; i < value.count; i++)
        if (meaning_of(symbolic, value.terms[i].unknown)->vague)
            return true;
    return false;
}

static int symbolic_level(const Symbolic *symbolic, Linear value)
{
    int level = 0;

    for (int i = 0; i < value.count; i++)
        level = MAX(level, meaning_of(symbolic, value.terms[i].unknown)->level);
    return level;
}

static Linear modest(Symbolic *symbolic, Linear value)
{
    bool small = value.count <= MOST_TERMS && value.constant <= LARGEST_NUMBER &&
                 value.constant >= -LARGEST_NUMBER;

    for (int i = 0; i < value.count; i++)
        small = small && ABS(value.terms[i].factor) <= LARGEST_NUMBER;
    return small ? value : symbolic_fresh(symbolic, symbolic_level(symbolic, value), true);
}

static Linear product_of(Symbolic *symbolic, Unknown left, Unknown right)
{
    Meaning a = symbolic_meaning(symbolic, left), b = symbolic_meaning(symbolic, right);
    Meaning product = {MAX(a.level, b.level), true, .degree = a.degree + b.degree};

    if (product.degree > AFFINE_DEGREE)
        return symbolic_fresh(symbolic, product.level, true);
    for (int i = 0, j = 0; i + j < product.degree;) {
        int place = i + j;
        bool from_a = j == b.degree || (i < a.degree && a.factors[i] < b.factors[j]);

        product.factors[place] = from_a ? a.factors[i++] : b.factors[j++];
    }

    guint number = 0;

    for (; number < symbolic->meanings->len; number++) {
        const Meaning *known = &g_array_index(symbolic->meanings, Meaning, number);

        if (known->degree == product.degree &&
            memcmp(known->factors, product.factors, sizeof product.factors) == 0)
            break;
    }
    if (number == symbolic->meanings->len)
        g_array_append_val(symbolic->meanings, product);
    return linear_unknown(symbolic->arena, numbered(number, product.level));
}

Linear symbolic_multiply_add(Symbolic *symbolic, Linear a, Linear b, Linear c)
{
    Arena *arena = symbolic->arena;

    b = modest(symbolic, b);
    c = modest(symbolic, c);
    a = modest(symbolic, linear_add(arena, modest(symbolic, a), b.constant, c));
    for (int i = 0; i < b.count; i++) {
        Linear row = linear_scaled(arena, c.constant, linear_unknown(arena, b.terms[i].unknown));

        for (int j = 0; j < c.count; j++)
            row = linear_add(arena, row, c.terms[j].factor,
                             product_of(symbolic, b.terms[i].unknown, c.terms[j].unknown));
        a = modest(symbolic, linear_add(arena, a, b.terms[i].factor, modest(symbolic, row)));
    }
    return a;
}

/* ---- Variables ---- */

static Binding *binding_of(Symbolic *symbolic, const Symbol *variable)
{
    Binding *binding = g_hash_table_lookup(symbolic->bindings, variable);

    if (!binding) {
        binding = NEW(symbolic->arena, Binding);
        for (guint i = 0; i < symbolic->entangled->len; i++) {
            const Change *change = &g_array_index(symbolic->entangled, Change, i);

            if (variables_overlap(change->variable, variable))
                *binding = change->binding;
        }
        g_hash_table_insert(symbolic->bindings, (void *)variable, binding);
    }
    return binding;
}

static void forget_if_overlapping(void *variable, void *binding, void *data)
{
    const Change *change = data;

    if (variables_overlap(change->variable, variable))
        *(Binding *)binding = change->binding;
}

void symbolic_forget(Symbolic *symbolic, const Symbol *variable, int level)
{
    const Storage *storage = variable->storage;
    Binding unknown = {.level = level, .serial = ++symbolic->serial};

    *binding_of(symbolic, variable) = unknown;
    if (variable_is_entangled(variable)) {
        Change change = {variable, unknown};

        g_hash_table_foreach(symbolic->bindings, forget_if_overlapping, &change);
        g_array_append_val(symbolic->entangled, change);
    }
    for (guint i = 0; storage && storage->overlaid && i < storage->members->len; i++)
        if (variables_overlap(variable, storage->members->pdata[i]))
            *binding_of(symbolic, storage->members->pdata[i]) = unknown;
}

void symbolic_assign(Symbolic *symbolic, const Symbol *scalar, Linear value, int level)
{
    symbolic_forget(symbolic, scalar, level);
    *binding_of(symbolic, scalar) = (Binding){level, symbolic->serial, true, value};
}

typedef struct {
    Symbolic *symbolic;
    int level, serial;
} Age;

static void note_age(const Access *access, void *data)
{
    Age *age = data;
    const Binding *binding = binding_of(age->symbolic, access->variable);

    age->level = MAX(age->level, binding->level);
    age->serial = MAX(age->serial, binding->serial);
}

static Age age_of(Symbolic *symbolic, const Expr *expr)
{
    Age age = {symbolic, 0, 0};

    if (expr_is_pure(expr))
        expr_walk_accesses(expr, note_age, &age);
    else
        age = (Age){symbolic, LEVEL_ERRATIC, ++symbolic->serial};
    return age;
}

int symbolic_expr_level(Symbolic *symbolic, const Expr *expr)
{
    return age_of(symbolic, expr).level;
}

/* ---- Expressions ---- */

static Linear defined_from(Symbolic *symbolic, Linear a, Linear b)
{
    int level = symbolic_level(symbolic, a), other = symbolic_level(symbolic, b);

    return symbolic_fresh(symbolic, MAX(level, other),
                          symbolic_is_vague(symbolic, a) || symbolic_is_vague(symbolic, b));
}

static void define(Symbolic *symbolic, Linear unknown, const Formula *definition)
{
    meaning_of(symbolic, unknown.terms[0].unknown)->definition = definition;
}

static Linear maximum(Symbolic *symbolic, Linear a, Linear b)
{
    Arena *arena = symbolic->arena;
    Linear most = defined_from(symbolic, a, b);
    const Formula *bound =
        formula_and(arena, formula_at_most(arena, a, most), formula_at_most(arena, b, most));
    const Formula *reached =
        formula_or(arena, formula_equal(arena, a, most), formula_equal(arena, b, most));

    define(symbolic, most, formula_and(arena, bound, reached));
    return most;
}

/* MIN is the negated MAX of the negated operands. */
static Linear extremum(Symbolic *symbolic, const Expr *expr, int sign)
{
    Arena *arena = symbolic->arena;
    Linear most = linear_scaled(arena, sign, symbolic_value(symbolic, expr->operands[0]));

    for (int i = 1; i < expr->count; i++)
        most = maximum(symbolic, most,
                       linear_scaled(arena, sign, symbolic_value(symbolic, expr->operands[i])));
    return linear_scaled(arena, sign, most);
}

/* By a positive divisor. Fortran's rounds towards zero: the remainder has the dividend's sign. */
static Linear quotient(Symbolic *symbolic, Linear dividend, int64_t divisor, bool floor)
{
    Arena *arena = symbolic->arena;
    Linear result = defined_from(symbolic, dividend, dividend), zero = linear_constant(0);
    Linear remainder = linear_add(arena, dividend, -divisor, result);
    const Formula *small = formula_between(arena, linear_constant(floor ? 0 : 1 - divisor),
                                           remainder, linear_constant(divisor - 1));
    const Formula *positive = formula_and(arena, formula_at_most(arena, zero, dividend),
                                          formula_at_most(arena, zero, remainder));
    const Formula *negative = formula_and(arena, formula_less(arena, dividend, zero),
                                          formula_at_most(arena, remainder, zero));

    define(symbolic, result,
           floor ? small : formula_and(arena, small, formula_or(arena, positive, negative)));
    return result;
}

static bool is_intrinsic(const Expr *expr, Intrinsic intrinsic)
{
    return expr->kind == EXPR_INTRINSIC && expr->intrinsic == intrinsic;
}

/* The value of an expression that is linear piece by piece. */
static bool piecewise_value(Symbolic *symbolic, const Expr *expr, Linear *value)
{
    Arena *arena = symbolic->arena;
    bool divides = expr->kind == EXPR_BINARY && expr->op == OP_DIVIDE;
    bool modulo = is_intrinsic(expr, INTRINSIC_MODULO);
    int64_t divisor = 0;

    if (is_intrinsic(expr, INTRINSIC_MAX) || is_intrinsic(expr, INTRINSIC_MIN)) {
        *value = extremum(symbolic, expr, expr->intrinsic == INTRINSIC_MAX ? 1 : -1);
        return true;
    }
    if (is_intrinsic(expr, INTRINSIC_ABS)) {
        *value = symbolic_value(symbolic, expr->operands[0]);
        *value = maximum(symbolic, *value, linear_scaled(arena, -1, *value));
        return true;
    }
    if (!(divides || modulo || is_intrinsic(expr, INTRINSIC_MOD)) ||
        !expr_integer_value(expr->operands[1], &divisor) || divisor == 0 ||
        divisor > LARGEST_NUMBER || divisor < (modulo ? 0 : -LARGEST_NUMBER))
        return false;

    Linear dividend = symbolic_value(symbolic, expr->operands[0]);
    Linear whole = quotient(symbolic, dividend, ABS(divisor), modulo);

    *value = divides ? linear_scaled(arena, divisor > 0 ? 1 : -1, whole)
                     : linear_add(arena, dividend, -ABS(divisor), whole);
    return true;
}

static Linear standing_for(Symbolic *symbolic, const Expr *expr, int level, bool vague)
{
    Linear value = symbolic_fresh(symbolic, level, vague);

    meaning_of(symbolic, value.terms[0].unknown)->spelling = expr;
    return value;
}

static Linear factor_value(Symbolic *symbolic, const Expr *expr)
{
    if (expr->kind == EXPR_NAME && !expr->symbol->is_volatile) {
        Binding *binding = binding_of(symbolic, expr->symbol);

        if (!binding->valued)
            binding->value = standing_for(symbolic, expr, binding->level, binding->level > 0);
        binding->valued = true;
        return binding->value;
    }

    Age age = age_of(symbolic, expr);
    Remembered made = {expr, age.serial, {0}};

    for (guint i = symbolic->remembered->len; i-- > 0;) {
        const Remembered *known = &g_array_index(symbolic->remembered, Remembered, i);

        if (known->serial == age.serial && expr_equal(known->expr, expr))
            return known->value;
    }
    if (!piecewise_value(symbolic, expr, &made.value))
        made.value =
            standing_for(symbolic, expr, age.level, age.level > 0 || expr->kind != EXPR_ELEMENT);
    g_array_append_val(symbolic->remembered, made);
    return made.value;
}

Linear symbolic_value(Symbolic *symbolic, const Expr *expr)
{
    if (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE)
        return factor_value(symbolic, expr);

    Affine form = affine_of(symbolic->arena, expr);
    Linear value = modest(symbolic, linear_constant(form.constant));

    for (int i = 0; i < form.count; i++) {
        const Expr *factors[AFFINE_DEGREE];
        int count = affine_factors(form.terms[i].term, factors);
        Linear product = linear_constant(form.terms[i].factor);

        for (int j = 0; j < count; j++)
            product = symbolic_multiply_add(symbolic, j == count - 1 ? value : linear_constant(0),
                                            product, factor_value(symbolic, factors[j]));
        value = product;
    }
    return value;
}

/* ---- Conditions ---- */

static const Formula *comparison(Symbolic *symbolic, const Expr *expr, bool truth, bool *complete)
{
    Arena *arena = symbolic->arena;
    Linear a = symbolic_value(symbolic, expr->operands[0]), zero = linear_constant(0);
    Linear difference = linear_add(arena, a, -1, symbolic_value(symbolic, expr->operands[1]));
    int64_t less = 0, equal = 0, greater = 0;

    if (linear_varies(difference) && symbolic_is_vague(symbolic, difference)) {
        *complete = false;
        return NULL;
    }
    integer_operation(expr->op, -1, 0, &less);
    integer_operation(expr->op, 0, 0, &equal);
    integer_operation(expr->op, 1, 0, &greater);

    int margin = equal != truth;
    const Formula *below = formula_at_most(arena, linear_plus(difference, margin), zero);
    const Formula *above = formula_at_most(arena, zero, linear_plus(difference, -margin));

    if (less != greater)
        return less == truth ? below : above;
    return margin ? formula_or(arena, above, below) : formula_equal(arena, difference, zero);
}

const Formula *symbolic_condition(Symbolic *symbolic, const Expr *condition, bool truth,
                                  bool *complete)
{
    const Expr *expr = expr_bare(condition);
    bool binary = expr->kind == EXPR_BINARY;

    if (expr->kind == EXPR_LOGICAL)
        return expr->logical == truth ? NULL : formula_false();
    if (expr->kind == EXPR_UNARY && expr->op == OP_NOT)
        return symbolic_condition(symbolic, expr->operands[0], !truth, complete);
    if (binary && operator_compares(expr->op) && expr->operands[0]->type.base == TYPE_INTEGER)
        return comparison(symbolic, expr, truth, complete);
    if (!binary || (expr->op != OP_AND && expr->op != OP_OR)) {
        *complete = false;
        return NULL;
    }

    const Formula *left = symbolic_condition(symbolic, expr->operands[0], truth, complete);
    const Formula *right = symbolic_condition(symbolic, expr->operands[1], truth, complete);

    return ((expr->op == OP_AND) == truth ? formula_and : formula_or)(symbolic->arena, left, right);
}

/* ---- Support ---- */

static void support_add(const Symbolic *symbolic, Support *support, Unknown unknown)
{
    Meaning meaning = symbolic_meaning(symbolic, unknown);

    if (list_has(support->unknowns, GINT_TO_POINTER(unknown)))
        return;
    g_ptr_array_add(support->unknowns, GINT_TO_POINTER(unknown));
    for (int i = 0; i < meaning.degree; i++)
        support_add(symbolic, support, meaning.factors[i]);
    support_add_formula(symbolic, support, meaning.definition);
    support->definitions = formula_and(symbolic->arena, support->definitions, meaning.definition);
}

void support_add_value(const Symbolic *symbolic, Support *support, Linear value)
{
    for (int i = 0; i < value.count; i++)
        support_add(symbolic, support, value.terms[i].unknown);
}

void support_add_formula(const Symbolic *symbolic, Support *support, const Formula *formula)
{
    if (formula && !formula_is_constraint(formula)) {
        support_add_formula(symbolic, support, formula->left);
        support_add_formula(symbolic, support, formula->right);
    } else if (formula) {
        support_add_value(symbolic, support, formula->value);
    }
}
