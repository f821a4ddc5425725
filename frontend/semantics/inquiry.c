/* Answers HUGE, KIND, DIGITS and their kin, for two's complement and IEEE arithmetic. */
#include "frontend/semantics/inquiry.h"

#include "frontend/build.h"
#include "frontend/semantics/array/loops.h"
#include "frontend/semantics/array/measure.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/walk.h"

#include <float.h>

typedef struct {
    int kind, precision, range, digits, smallest_exponent, largest_exponent;
    double epsilon, tiny, huge;
} Model;

/* The last two are here only for SELECTED_REAL_KIND to name. */
static const Model reals[] = {
    {4, 6, 37, FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP, FLT_EPSILON, FLT_MIN, FLT_MAX},
    {8, 15, 307, DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP, DBL_EPSILON, DBL_MIN, DBL_MAX},
    {.kind = 10, .precision = 18, .range = 4931},
    {.kind = 16, .precision = 33, .range = 4931},
};

enum { NO_SUCH_RADIX = -5 };

static const int integer_ranges[] = {[1] = 2, [2] = 4, [4] = 9, [8] = 18, [16] = 38};

/* Whether the argument, which may be absent, is at most `most`. */
static const Expr *at_most(Scope *scope, const Expr *argument, int most)
{
    if (!argument)
        return expr_logical(scope->arena, true);
    return expr_binary(scope->arena, OP_LE, argument,
                       expr_integer(scope->arena, argument->type, most));
}

static const Expr *number(Scope *scope, int value)
{
    return expr_integer(scope->arena, scope->integer, value);
}

static const Expr *selected_int_kind(Scope *scope, const Expr *range)
{
    const Expr *kind = number(scope, -1);

    for (int bytes = G_N_ELEMENTS(integer_ranges) - 1; bytes > 0; bytes /= 2)
        kind =
            chosen(scope, at_most(scope, range, integer_ranges[bytes]), number(scope, bytes), kind);
    return kind;
}

/* Failing a kind, it says which cannot be had: the precision is -1, the range -2, and both -3. */
static const Expr *selected_real_kind(Scope *scope, const Expr *precision, const Expr *range,
                                      const Expr *radix)
{
    const Model *model = &reals[G_N_ELEMENTS(reals) - 1];
    const Expr *kind = chosen(
        scope, at_most(scope, precision, model->precision), number(scope, -2),
        chosen(scope, at_most(scope, range, model->range), number(scope, -1), number(scope, -3)));

    for (int i = G_N_ELEMENTS(reals) - 1; i >= 0; i--)
        kind =
            chosen(scope,
                   expr_binary(scope->arena, OP_AND, at_most(scope, precision, reals[i].precision),
                               at_most(scope, range, reals[i].range)),
                   number(scope, reals[i].kind), kind);
    if (!radix)
        return kind;
    return chosen(scope, expr_binary(scope->arena, OP_EQ, radix, number(scope, 2)), kind,
                  number(scope, NO_SUCH_RADIX));
}

static const Expr *selected_kind(Scope *scope, const IntrinsicCall *call)
{
    const Expr *given[3] = {0};

    for (int i = 0; i < call->count; i++)
        given[i] =
            call->arguments[i].value ? evaluated_once(scope, call->arguments[i].value) : NULL;
    return placed(call->form->code == INQUIRY_SELECTED_INT_KIND
                      ? selected_int_kind(scope, given[0])
                      : selected_real_kind(scope, given[0], given[1], given[2]),
                  call->span);
}

static int selected_char_kind(Scope *scope, const Argument *argument)
{
    Constant name;

    if (!evaluate_constant(scope, argument->value, &name))
        fail(scope, argument->syntax->span, "this argument must be constant");
    const char *text = g_strchomp(arena_strndup(scope->scratch, name.bytes, name.length));

    if (g_ascii_strcasecmp(text, "ASCII") == 0 || g_ascii_strcasecmp(text, "DEFAULT") == 0)
        return 1;
    return g_ascii_strcasecmp(text, "ISO_10646") == 0 ? 4 : -1;
}

static Constant answer(Scope *scope, const IntrinsicCall *call)
{
    Type type = call->arguments[0].value ? call->arguments[0].value->type : scope->integer;
    const Model *model = &reals[type.kind == 8];
    bool whole = type.base == TYPE_INTEGER;

    switch ((Inquiry)call->form->code) {
    case INQUIRY_BIT_SIZE:
        return (Constant){.integer = 8 * type.kind};
    case INQUIRY_DIGITS:
        return (Constant){.integer = whole ? 8 * type.kind - 1 : model->digits};
    case INQUIRY_EPSILON:
        return (Constant){.number = model->epsilon};
    case INQUIRY_HUGE:
        return (Constant){.integer = type_largest(type), .number = model->huge};
    case INQUIRY_TINY:
        return (Constant){.number = model->tiny};
    case INQUIRY_KIND:
        return (Constant){.integer = type.kind};
    case INQUIRY_MAXEXPONENT:
        return (Constant){.integer = model->largest_exponent};
    case INQUIRY_MINEXPONENT:
        return (Constant){.integer = model->smallest_exponent};
    case INQUIRY_NEW_LINE:
        return (Constant){.bytes = "\n", .length = 1};
    case INQUIRY_PRECISION:
        return (Constant){.integer = model->precision};
    case INQUIRY_RADIX:
        return (Constant){.integer = 2};
    case INQUIRY_RANGE:
        return (Constant){.integer = whole ? integer_ranges[type.kind] : model->range};
    case INQUIRY_RANK:
        return (Constant){.integer = argument_rank(&call->arguments[0])};
    case INQUIRY_SELECTED_CHAR_KIND:
        return (Constant){.integer = selected_char_kind(scope, &call->arguments[0])};
    default:
        g_assert_not_reached();
    }
}

const Expr *answer_inquiry(Scope *scope, const IntrinsicCall *call, Type result)
{
    if (call->form->code >= INQUIRY_ALLOCATED)
        return measure(scope, call, result);
    if (call->form->code == INQUIRY_SELECTED_INT_KIND ||
        call->form->code == INQUIRY_SELECTED_REAL_KIND)
        return selected_kind(scope, call);
    Constant value = answer(scope, call);

    value.type = result;
    return constant_expr(scope, &value, call->span);
}
