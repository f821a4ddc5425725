/* Linear constraints on integer unknowns. */
#include "analysis/integer/formula.h"

Linear linear_constant(int64_t value)
{
    return (Linear){.constant = value};
}

Linear linear_unknown(Arena *arena, Unknown unknown)
{
    return (Linear){0, 1, arena_copy(arena, &(Term){unknown, 1}, sizeof(Term))};
}

Linear linear_plus(Linear a, int64_t constant)
{
    a.constant += constant;
    return a;
}

Linear linear_add(Arena *arena, Linear a, int64_t factor, Linear b)
{
    a.constant += factor * b.constant;
    if (b.count == 0 || factor == 0)
        return a;

    Term *terms = NEW_ARRAY(arena, Term, a.count + b.count);
    int count = 0;

    for (int i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = i < a.count && (j == b.count || a.terms[i].unknown <= b.terms[j].unknown);
        Term term = from_a ? a.terms[i++] : (Term){b.terms[j].unknown, 0};

        if (j < b.count && b.terms[j].unknown == term.unknown)
            term.factor += factor * b.terms[j++].factor;
        if (term.factor != 0)
            terms[count++] = term;
    }
    return (Linear){a.constant, count, terms};
}

Linear linear_scaled(Arena *arena, int64_t factor, Linear a)
{
    return factor == 1 ? a : linear_add(arena, linear_constant(0), factor, a);
}

bool linear_varies(Linear a)
{
    for (int i = 0; i < a.count; i++)
        if (a.terms[i].unknown & UNKNOWN_VARIES)
            return true;
    return false;
}

Linear linear_primed(Arena *arena, Linear a)
{
    if (!linear_varies(a))
        return a;

    Term *terms = arena_copy(arena, a.terms, sizeof(Term) * a.count);

    for (int i = 0; i < a.count; i++)
        if (terms[i].unknown & UNKNOWN_VARIES)
            terms[i].unknown |= UNKNOWN_PRIMED;
    a.terms = terms;
    return a;
}

const Formula *formula_false(void)
{
    static const Formula never = {FORMULA_NONNEGATIVE, .value = {.constant = -1}};

    return &never;
}

static const Formula *constraint(Arena *arena, FormulaKind kind, Linear value)
{
    if (value.count > 0)
        return arena_copy(arena, &(Formula){kind, .value = value}, sizeof(Formula));
    if (value.constant == 0 || (value.constant > 0 && kind == FORMULA_NONNEGATIVE))
        return NULL;
    return formula_false();
}

const Formula *formula_at_most(Arena *arena, Linear a, Linear b)
{
    return constraint(arena, FORMULA_NONNEGATIVE, linear_add(arena, b, -1, a));
}

const Formula *formula_less(Arena *arena, Linear a, Linear b)
{
    return formula_at_most(arena, linear_plus(a, 1), b);
}

const Formula *formula_equal(Arena *arena, Linear a, Linear b)
{
    return constraint(arena, FORMULA_ZERO, linear_add(arena, a, -1, b));
}

const Formula *formula_between(Arena *arena, Linear lowest, Linear a, Linear highest)
{
    const Formula *above = formula_at_most(arena, lowest, a);

    return formula_and(arena, above, formula_at_most(arena, a, highest));
}

static const Formula *join(Arena *arena, FormulaKind kind, const Formula *left,
                           const Formula *right)
{
    return arena_copy(arena, &(Formula){kind, .left = left, .right = right}, sizeof(Formula));
}

const Formula *formula_and(Arena *arena, const Formula *left, const Formula *right)
{
    if (!left || right == formula_false())
        return right;
    if (!right || left == formula_false())
        return left;
    return join(arena, FORMULA_AND, left, right);
}

const Formula *formula_or(Arena *arena, const Formula *left, const Formula *right)
{
    if (!left || right == formula_false())
        return left;
    if (!right || left == formula_false())
        return right;
    return join(arena, FORMULA_OR, left, right);
}

bool formula_is_constraint(const Formula *formula)
{
    return formula->kind == FORMULA_NONNEGATIVE || formula->kind == FORMULA_ZERO;
}

bool formula_mentions(const Formula *formula, Unknown unknown)
{
    if (formula && !formula_is_constraint(formula))
        return formula_mentions(formula->left, unknown) ||
               formula_mentions(formula->right, unknown);
    for (int i = 0; formula && i < formula->value.count; i++)
        if ((formula->value.terms[i].unknown & ~UNKNOWN_PRIMED) == unknown)
            return true;
    return false;
}

const Formula *formula_primed(Arena *arena, const Formula *formula)
{
    if (!formula)
        return NULL;
    if (formula_is_constraint(formula))
        return constraint(arena, formula->kind, linear_primed(arena, formula->value));
    return join(arena, formula->kind, formula_primed(arena, formula->left),
                formula_primed(arena, formula->right));
}

void encode_number(GArray *code, int64_t number)
{
    g_array_append_val(code, number);
}

void linear_encode(GArray *code, Linear a)
{
    guint start = code->len;

    g_array_set_size(code, start + 2 + 2 * a.count);

    int64_t *numbers = &g_array_index(code, int64_t, start);

    *numbers++ = a.count;
    *numbers++ = a.constant;
    for (int i = 0; i < a.count; i++) {
        *numbers++ = a.terms[i].unknown;
        *numbers++ = a.terms[i].factor;
    }
}

void formula_encode(GArray *code, const Formula *formula)
{
    encode_number(code, formula ? (int)formula->kind : -1);
    if (formula && formula_is_constraint(formula)) {
        linear_encode(code, formula->value);
    } else if (formula) {
        formula_encode(code, formula->left);
        formula_encode(code, formula->right);
    }
}
