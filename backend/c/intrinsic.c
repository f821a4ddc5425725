/* Intrinsic procedures in C: from its math library, the run-time library or libgfortran. */
#include "backend/c/intrinsic.h"

#include "analysis/access.h"
#include "backend/c/call.h"
#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/reference.h"
#include "backend/c/shape.h"
#include "backend/c/text.h"
#include "frontend/build.h"
#include "frontend/walk.h"

#include <limits.h>

typedef enum {
    SPECIAL,
    MATH,      /* in C's math library, for the type of the last operand */
    ROUNDING,  /* the same, and then converted to INTEGER */
    GENERIC,   /* in the run-time library, likewise */
    PATTERN,   /* `$n` is an operand, `#n` one in parentheses, `@n` a string and `W` a width in bits
                */
    BITS,      /* a pattern with an operator on bits */
    CONVERTED, /* a pattern whose value is converted to the node's type */
    PLACES,    /* a macro of the operands' lvalues */
    LIBRARY,   /* in libgfortran, called as an external procedure is */
    WRAPPED,   /* the same, through a macro of the run-time library */
} Form;

static const struct {
    Form form;
    const char *text;
} spellings[] = {
    [INTRINSIC_SIGN] = {MATH, "copysign"},
    [INTRINSIC_MOD] = {MATH, "fmod"},
    [INTRINSIC_MODULO] = {GENERIC, "modulo"},
    [INTRINSIC_DIM] = {GENERIC, "dim"},
    [INTRINSIC_AINT] = {MATH, "trunc"},
    [INTRINSIC_ANINT] = {MATH, "round"},
    [INTRINSIC_NINT] = {ROUNDING, "lround"},
    [INTRINSIC_FLOOR] = {ROUNDING, "floor"},
    [INTRINSIC_CEILING] = {ROUNDING, "ceil"},
    [INTRINSIC_AIMAG] = {MATH, "imag"},
    [INTRINSIC_MERGE] = {BITS, "#3 ? #1 : #2"},
    [INTRINSIC_SQRT] = {MATH, "sqrt"},
    [INTRINSIC_EXP] = {MATH, "exp"},
    [INTRINSIC_LOG] = {MATH, "log"},
    [INTRINSIC_LOG10] = {MATH, "log10"},
    [INTRINSIC_SIN] = {MATH, "sin"},
    [INTRINSIC_COS] = {MATH, "cos"},
    [INTRINSIC_TAN] = {MATH, "tan"},
    [INTRINSIC_ASIN] = {MATH, "asin"},
    [INTRINSIC_ACOS] = {MATH, "acos"},
    [INTRINSIC_ATAN] = {MATH, "atan"},
    [INTRINSIC_ATAN2] = {MATH, "atan2"},
    [INTRINSIC_SINH] = {MATH, "sinh"},
    [INTRINSIC_COSH] = {MATH, "cosh"},
    [INTRINSIC_TANH] = {MATH, "tanh"},
    [INTRINSIC_ASINH] = {MATH, "asinh"},
    [INTRINSIC_ACOSH] = {MATH, "acosh"},
    [INTRINSIC_ATANH] = {MATH, "atanh"},
    [INTRINSIC_ERF] = {MATH, "erf"},
    [INTRINSIC_ERFC] = {MATH, "erfc"},
    [INTRINSIC_ERFC_SCALED] = {GENERIC, "erfc_scaled"},
    [INTRINSIC_SIND] = {GENERIC, "sind"},
    [INTRINSIC_COSD] = {GENERIC, "cosd"},
    [INTRINSIC_TAND] = {GENERIC, "tand"},
    [INTRINSIC_GAMMA] = {MATH, "tgamma"},
    [INTRINSIC_LOG_GAMMA] = {MATH, "lgamma"},
    [INTRINSIC_HYPOT] = {MATH, "hypot"},
    [INTRINSIC_BESSEL_J0] = {MATH, "bessel_j0"},
    [INTRINSIC_BESSEL_J1] = {MATH, "bessel_j1"},
    [INTRINSIC_BESSEL_JN] = {MATH, "bessel_jn"},
    [INTRINSIC_BESSEL_Y0] = {MATH, "bessel_y0"},
    [INTRINSIC_BESSEL_Y1] = {MATH, "bessel_y1"},
    [INTRINSIC_BESSEL_YN] = {MATH, "bessel_yn"},
    [INTRINSIC_ISNAN] = {BITS, "isnan($1) != 0"},
    [INTRINSIC_EXPONENT] = {PATTERN, "exponent_of($1)"},
    [INTRINSIC_FRACTION] = {GENERIC, "fraction"},
    [INTRINSIC_SPACING] = {GENERIC, "spacing"},
    [INTRINSIC_SCALE] = {CONVERTED, "scalbn($1, $2)"},
    [INTRINSIC_IAND] = {BITS, "#1 & #2"},
    [INTRINSIC_IOR] = {BITS, "#1 | #2"},
    [INTRINSIC_IEOR] = {BITS, "#1 ^ #2"},
    [INTRINSIC_NOT] = {BITS, "~#1"},
    [INTRINSIC_ISHFT] = {CONVERTED, "shift_bits($1, $2, W)"},
    [INTRINSIC_ISHFTC] = {CONVERTED, "rotate_bits($1, $2, $3)"},
    [INTRINSIC_SHIFTL] = {CONVERTED, "shift_bits($1, $2, W)"},
    [INTRINSIC_SHIFTR] = {CONVERTED, "shift_bits($1, -#2, W)"},
    [INTRINSIC_SHIFTA] = {CONVERTED, "shift_signed($1, $2)"},
    [INTRINSIC_IBITS] = {CONVERTED, "low_bits(shift_signed($1, $2), $3)"},
    [INTRINSIC_IBSET] = {CONVERTED, "(#1 | 1UL << #2)"},
    [INTRINSIC_IBCLR] = {CONVERTED, "(#1 & ~(1UL << #2))"},
    [INTRINSIC_BTEST] = {BITS, "(#1 >> #2 & 1) != 0"},
    [INTRINSIC_POPCNT] = {PATTERN, "__builtin_popcountl(low_bits($1, W))"},
    [INTRINSIC_LEADZ] = {PATTERN, "leading_zeros($1, W)"},
    [INTRINSIC_TRAILZ] = {PATTERN, "trailing_zeros($1, W)"},
    [INTRINSIC_LEN_TRIM] = {PATTERN, "len_trim(@1)"},
    [INTRINSIC_INDEX] = {PATTERN, "string_index(@1, @2, $3)"},
    [INTRINSIC_SCAN] = {PATTERN, "string_scan(@1, @2, $3, true)"},
    [INTRINSIC_VERIFY] = {PATTERN, "string_scan(@1, @2, $3, false)"},
    [INTRINSIC_FMA] = {MATH, "fma"},
    [INTRINSIC_APART] = {PLACES, "APART"},
    [INTRINSIC_ROWS_APART] = {PLACES, "ROWS_APART"},
    [INTRINSIC_ALL_APART] = {PLACES, "ALL_APART"},
    [INTRINSIC_BYTE_RANGE] = {PLACES, "BYTE_RANGE"},
    [INTRINSIC_SAME_BITS] = {GENERIC, "same_bits"},
    [INTRINSIC_THREADS] = {PATTERN, "available_threads()"},
    [INTRINSIC_PROCESSORS] = {PATTERN, "hpf_rank_count()"},
    [INTRINSIC_TEAM] = {PATTERN, "team_size()"},
    [INTRINSIC_IARGC] = {LIBRARY, "iargc"},
    [INTRINSIC_SECOND] = {LIBRARY, "second"},
    [INTRINSIC_ETIME] = {WRAPPED, "fortran_etime"},
    [INTRINSIC_DTIME] = {WRAPPED, "fortran_dtime"},
    [INTRINSIC_TIME] = {LIBRARY, "time_func"},
    [INTRINSIC_RAND] = {LIBRARY, "rand"},
    [INTRINSIC_IRAND] = {LIBRARY, "irand"},
    [INTRINSIC_SYSTEM] = {LIBRARY, "system"},
    [INTRINSIC_UNLINK] = {LIBRARY, "unlink"},
    [INTRINSIC_HOSTNM] = {LIBRARY, "hostnm"},
    [INTRINSIC_GETCWD] = {LIBRARY, "getcwd"},
    [INTRINSIC_GETPID] = {LIBRARY, "getpid"},
    [INTRINSIC_CPU_TIME] = {LIBRARY, "cpu_time_"},
    [INTRINSIC_SYSTEM_CLOCK] = {LIBRARY, "system_clock_"},
    [INTRINSIC_DATE_AND_TIME] = {WRAPPED, "fortran_date_and_time"},
    [INTRINSIC_IDATE] = {WRAPPED, "fortran_idate"},
    [INTRINSIC_ITIME] = {WRAPPED, "fortran_itime"},
    [INTRINSIC_FDATE] = {LIBRARY, "fdate_sub"},
    [INTRINSIC_RANDOM_SEED] = {WRAPPED, "fortran_random_seed"},
    [INTRINSIC_SRAND] = {LIBRARY, "srand"},
    [INTRINSIC_GETARG] = {LIBRARY, "getarg_i4"},
    [INTRINSIC_GETENV] = {LIBRARY, "getenv"},
    [INTRINSIC_GET_COMMAND] = {LIBRARY, "get_command_i4"},
    [INTRINSIC_GET_COMMAND_ARGUMENT] = {LIBRARY, "get_command_argument_i4"},
    [INTRINSIC_GET_ENVIRONMENT_VARIABLE] = {LIBRARY, "get_environment_variable_i4"},
    [INTRINSIC_EXECUTE_COMMAND_LINE] = {LIBRARY, "execute_command_line_i4"},
    [INTRINSIC_RANDOM_INIT] = {PATTERN, "fortran_random_init($1, $2)"},
    [INTRINSIC_FLUSH] = {LIBRARY, "flush_i4"},
    [INTRINSIC_SECNDS] = {LIBRARY, "secnds"},
    [INTRINSIC_MCLOCK] = {LIBRARY, "mclock"},
    [INTRINSIC_CHDIR] = {LIBRARY, "chdir_i4"},
    [INTRINSIC_RENAME] = {LIBRARY, "rename"},
    [INTRINSIC_ACCESS] = {LIBRARY, "access_func"},
    [INTRINSIC_ISATTY] = {LIBRARY, "isatty_l4"},
    [INTRINSIC_GETLOG] = {LIBRARY, "getlog"},
    [INTRINSIC_SLEEP] = {LIBRARY, "sleep_i4_sub"},
    [INTRINSIC_EXIT] = {LIBRARY, "exit_i4"},
    [INTRINSIC_ABORT] = {LIBRARY, "abort"},
};

/* An operand that is absent is a BACK that is false. */
static Code fill_pattern(CWriter *writer, const char *pattern, const Expr *expr)
{
    g_autoptr(GString) text = g_string_new(NULL);

    expr = c_in_order(writer, expr);
    for (const char *c = pattern; *c; c++) {
        int index = c[1] - '1';

        if (*c == 'W') {
            g_string_append_printf(text, "%d", CHAR_BIT * expr->operands[0]->type.kind);
        } else if (*c != '$' && *c != '#' && *c != '@') {
            g_string_append_c(text, *c);
        } else if (index >= expr->count) {
            g_string_append(text, "false");
            c++;
        } else {
            const char *(*write)(CWriter *, const Expr *) = *c == '$'   ? c_expr
                                                            : *c == '#' ? c_operand
                                                                        : c_text_pair;

            g_string_append(text, write(writer, expr->operands[index]));
            c++;
        }
    }
    return c_primary(c_concat(writer, text->str));
}

static Code of_places(CWriter *writer, const char *macro, const Expr *expr)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new();

    for (int i = 0; i < expr->count; i++)
        g_ptr_array_add(operands, (void *)(operand_is_address(expr, i) ? c_place : c_expr)(
                                      writer, expr->operands[i]));
    return c_primary(c_concat(writer, macro, "(", c_join(writer, operands, ", "), ")"));
}

/* A name that ends in an underscore takes the kind of the first operand. */
static Code library_call(CWriter *writer, const char *name, const Expr *expr)
{
    if (g_str_has_suffix(name, "_"))
        name = c_format(writer, "%s%d", name, expr->operands[0]->type.kind);
    return c_primary(c_call_external(writer, c_concat(writer, "_gfortran_", name), expr));
}

static Code tabulated(CWriter *writer, const Expr *expr)
{
    const char *text = spellings[expr->intrinsic].text;
    Type last = expr->count > 0 ? expr->operands[expr->count - 1]->type : expr->type;

    switch (spellings[expr->intrinsic].form) {
    case MATH:
        return c_apply(writer, c_math(writer, text, last), expr);
    case ROUNDING:
        return c_cast(writer, expr->type, c_apply(writer, c_math(writer, text, last), expr));
    case GENERIC:
        return c_apply(writer, c_generic(writer, text, last), expr);
    case PATTERN:
        return fill_pattern(writer, text, expr);
    case BITS:
        return (Code){fill_pattern(writer, text, expr).text, BINDS_LOOSELY};
    case CONVERTED:
        return c_cast(writer, expr->type, fill_pattern(writer, text, expr));
    case PLACES:
        return of_places(writer, text, expr);
    case LIBRARY:
        return library_call(writer, text, expr);
    case WRAPPED:
        return c_primary(c_concat(writer, text, "(", c_arguments(writer, expr), ")"));
    case SPECIAL:
        break;
    }
    g_assert_not_reached();
}

static Code extremum(CWriter *writer, const Expr *expr)
{
    const char *function =
        c_generic(writer, expr->intrinsic == INTRINSIC_MAX ? "max" : "min", expr->type);

    expr = c_in_order(writer, expr);

    const char *text = c_expr(writer, expr->operands[0]);

    for (int i = 1; i < expr->count; i++)
        text = c_concat(writer, function, "(", text, ", ", c_expr(writer, expr->operands[i]), ")");
    return c_primary(text);
}

static Code absolute(CWriter *writer, const Expr *expr)
{
    Type type = expr->operands[0]->type;

    if (type.base == TYPE_INTEGER)
        return c_apply(writer, type.kind == 8 ? "labs" : "abs", expr);
    return c_apply(writer, c_math(writer, type.base == TYPE_REAL ? "fabs" : "abs", type), expr);
}

static Code integer_remainder(CWriter *writer, const Expr *expr)
{
    const char *left = c_within(writer, c_code(writer, expr->operands[0]), BINDS_PRODUCT);
    const char *right = c_within(writer, c_code(writer, expr->operands[1]), BINDS_UNARY);

    return (Code){c_concat(writer, left, " % ", right), BINDS_PRODUCT};
}

static Code length_of(CWriter *writer, const Expr *expr)
{
    const Expr *string = expr->operands[0];

    if (string->kind == EXPR_NAME || string->kind == EXPR_ELEMENT)
        return c_cast(writer, expr->type, c_code(writer, c_shape(writer, string->symbol)->length));
    return c_cast(writer, expr->type, c_primary(c_text_length(writer, c_text(writer, string))));
}

static Code random_number(CWriter *writer, const Expr *harvest)
{
    Arena *arena = writer->arena;
    const Symbol *array = harvest->symbol;

    if (harvest->kind != EXPR_NAME || array->rank == 0)
        return c_primary(c_concat(writer, "fortran_random_number(",
                                  c_address(writer, c_without_effects(writer, harvest)), ")"));
    const Expr **lower = NEW_ARRAY(arena, const Expr *, array->rank);
    const Expr *count = expr_integer(arena, LONG_TYPE, 1);

    for (int i = 0; i < array->rank && array->allocatable; i++) {
        lower[i] = array->dimensions[i].lower;
        count = expr_binary(arena, OP_MULTIPLY, count,
                            expr_binary(arena, OP_SUBTRACT, array->dimensions[i].upper,
                                        expr_plus(arena, lower[i], -1)));
    }
    return c_primary(c_format(
        writer, "fortran_random_numbers(%s, %s)",
        c_address(writer, array->allocatable ? expr_element(arena, array, lower) : harvest),
        c_expr(writer, array->allocatable ? count : c_shape(writer, array)->size)));
}

Code c_intrinsic(CWriter *writer, const Expr *expr)
{
    const Expr *first = expr->count > 0 ? expr->operands[0] : expr;
    bool integer = first->type.base == TYPE_INTEGER;

    switch (expr->intrinsic) {
    case INTRINSIC_ABS:
        return absolute(writer, expr);
    case INTRINSIC_MAX:
    case INTRINSIC_MIN:
        return extremum(writer, expr);
    case INTRINSIC_MOD:
        return integer ? integer_remainder(writer, expr) : tabulated(writer, expr);
    case INTRINSIC_MODULO:
        return integer ? c_cast(writer, expr->type, c_apply(writer, "modulo_integer", expr))
                       : tabulated(writer, expr);
    case INTRINSIC_SIGN:
        return integer ? c_apply(writer, c_generic(writer, "sign", expr->type), expr)
                       : tabulated(writer, expr);
    case INTRINSIC_CONJG:
        return c_apply(writer, expr->type.kind == 4 ? "conjf" : "conj", expr);
    case INTRINSIC_NEAREST:
        return fill_pattern(writer,
                            c_concat(writer, c_math(writer, "nextafter", expr->type),
                                     "($1, signbit($2) ? -INFINITY : INFINITY)"),
                            expr);
    case INTRINSIC_TRANSFER:
        return c_primary(c_format(writer, "(union { %s from; %s to; }){%s}.to", c_type(first->type),
                                  c_type(expr->type), c_expr(writer, first)));
    case INTRINSIC_LEN:
        return length_of(writer, expr);
    case INTRINSIC_ICHAR:
        return (Code){c_concat(writer, "(int)(unsigned char)", c_text(writer, first).first),
                      BINDS_UNARY};
    case INTRINSIC_LOC:
        return c_cast(writer, expr->type, (Code){c_reference(writer, first), BINDS_UNARY});
    case INTRINSIC_RANDOM_NUMBER:
        return random_number(writer, first);
    case INTRINSIC_COPY_BYTES:
        return c_primary(c_format(writer, "memcpy(%s, %s, %s)", c_reference(writer, first),
                                  c_reference(writer, expr->operands[1]),
                                  c_expr(writer, expr->operands[2])));
    default:
        return tabulated(writer, expr);
    }
}
