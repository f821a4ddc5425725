/* Expressions as Fortran, with the parentheses that keep the tree's order of evaluation. */
#include "frontend/build.h"

#include "frontend/print/text.h"
#include "frontend/semantics/intrinsic_table.h"
#include "frontend/walk.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef enum {
    BINDS_ANYTHING,
    BINDS_EQV,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_RELATION,
    BINDS_CONCATENATION,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_POWER,
    BINDS_PRIMARY,
} Binding;

static const struct {
    const char *text;
    Binding binding;
} operators[] = {
    [OP_ADD] = {"+", BINDS_SUM},          [OP_SUBTRACT] = {"-", BINDS_SUM},
    [OP_MULTIPLY] = {"*", BINDS_PRODUCT}, [OP_DIVIDE] = {"/", BINDS_PRODUCT},
    [OP_POWER] = {"**", BINDS_POWER},     [OP_CONCATENATE] = {"//", BINDS_CONCATENATION},
    [OP_LT] = {"<", BINDS_RELATION},      [OP_LE] = {"<=", BINDS_RELATION},
    [OP_EQ] = {"==", BINDS_RELATION},     [OP_NE] = {"/=", BINDS_RELATION},
    [OP_GE] = {">=", BINDS_RELATION},     [OP_GT] = {">", BINDS_RELATION},
    [OP_AND] = {".AND.", BINDS_AND},      [OP_OR] = {".OR.", BINDS_OR},
    [OP_EQV] = {".EQV.", BINDS_EQV},      [OP_NEQV] = {".NEQV.", BINDS_EQV},
    [OP_NEGATE] = {"-", BINDS_SUM},       [OP_NOT] = {".NOT. ", BINDS_NOT},
};

typedef struct {
    Arena *arena;
    bool tight; /* within a subscript, where there are no blanks */
} Style;

static const char *text_of(Style style, const Expr *expr, Binding least);

static Binding binding_of(const Expr *expr)
{
    if (expr->kind == EXPR_UNARY || expr->kind == EXPR_BINARY)
        return operators[expr->op].binding;
    if ((expr->kind == EXPR_INTEGER && expr->integer < 0) ||
        (expr->kind == EXPR_REAL && signbit(expr->real)))
        return BINDS_SUM;
    return BINDS_PRIMARY;
}

static const char *list_text(Style style, const Expr *const *items, int count)
{
    g_autoptr(GString) text = g_string_new("");

    for (int i = 0; i < count; i++) {
        if (i > 0)
            g_string_append(text, style.tight ? "," : ", ");
        g_string_append(text, text_of(style, items[i], BINDS_ANYTHING));
    }
    return arena_strndup(style.arena, text->str, text->len);
}

static const char *applied(Style style, const char *name, const Expr *expr, bool with_kind)
{
    const char *list = list_text(style, expr->operands, expr->count);

    return with_kind ? arena_printf(style.arena, "%s(%s, KIND=%d)", name, list, expr->type.kind)
                     : arena_printf(style.arena, "%s(%s)", name, list);
}

static const char *kind_suffix(Arena *arena, Type type)
{
    return type.kind == 4 ? "" : arena_printf(arena, "_%d", type.kind);
}

/* The fewest digits that read back as the same number. */
static const char *real_text(Arena *arena, const Expr *expr)
{
    double value = expr->real;
    bool single = expr->type.kind == 4;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    int digits = 1;

    if (!isfinite(value)) {
        int64_t bits = 0;

        memcpy(&bits, &value, sizeof bits);
        return arena_printf(arena, "REAL(TRANSFER(%" PRId64 "_8, 1D0), %d)", bits, expr->type.kind);
    }
    while (digits < 7 && fabs(value) >= pow(10, digits) && fabs(value) < 1e7)
        digits++;
    for (; digits <= 17; digits++) {
        g_ascii_formatd(text, sizeof text, arena_printf(arena, "%%.%dG", digits), value);

        double back = g_ascii_strtod(text, NULL);

        if (single ? (float)back == (float)value : back == value)
            break;
    }

    char *exponent = strchr(text, 'E');

    if (exponent && !single)
        *exponent = 'D';
    return arena_printf(arena, "%s%s%s", text, exponent || strchr(text, '.') ? "" : ".0",
                        exponent || single ? "" : "D0");
}

static const char *string_text(Arena *arena, const Expr *expr)
{
    g_autoptr(GString) text = g_string_new("'");

    if (expr->string.hollerith)
        return arena_printf(arena, "%dH%.*s", expr->string.length, expr->string.length,
                            expr->string.bytes);
    for (int i = 0; i < expr->string.length; i++) {
        char byte = expr->string.bytes[i];

        if (byte == '\0' || byte == '\n' || byte == '\r')
            g_string_append_printf(text, "'//CHAR(%d)//'", byte);
        else if (byte == '\'')
            g_string_append(text, "''");
        else
            g_string_append_c(text, byte);
    }
    return arena_printf(arena, "%s'", text->str);
}

static const char *complex_text(Style style, const Expr *expr)
{
    if (expr->operands[0]->kind == EXPR_REAL && expr->operands[1]->kind == EXPR_REAL)
        return applied(style, "", expr, false);
    return applied(style, "CMPLX", expr, expr->type.kind != 4);
}

static const char *conversion_text(Style style, const Expr *expr)
{
    static const char *const names[] = {[TYPE_INTEGER] = "INT",
                                        [TYPE_REAL] = "REAL",
                                        [TYPE_COMPLEX] = "CMPLX",
                                        [TYPE_LOGICAL] = "LOGICAL"};
    Type from = expr->operands[0]->type, to = expr->type;
    const char *operand = text_of(style, expr->operands[0], BINDS_RELATION + 1);

    if (to.base == TYPE_LOGICAL && from.base != TYPE_LOGICAL)
        return arena_printf(style.arena, "(%s /= 0)", operand);
    if (from.base == TYPE_LOGICAL && to.base != TYPE_LOGICAL)
        return arena_printf(style.arena, "MERGE(1, 0, %s)", operand);
    if (to.base == TYPE_REAL && to.kind == 8)
        return applied(style, "DBLE", expr, false);
    /* REAL of a COMPLEX keeps its kind unless told otherwise. */
    return applied(style, names[to.base], expr,
                   to.kind != 4 || (from.base == TYPE_COMPLEX && from.kind != 4));
}

/* What Fortran converts unasked: the operand of `whole` whose partner has the type already. */
static const Expr *as_written(const Expr *whole, int index)
{
    const Expr *operand = whole->operands[index], *partner = whole->operands[1 - index];

    if (operand->kind != EXPR_CONVERT || partner->kind == EXPR_CONVERT || whole->op == OP_POWER ||
        !type_equal(type_common(operand->operands[0]->type, partner->type), operand->type) ||
        operand->operands[0]->type.base == TYPE_LOGICAL || operand->type.base == TYPE_LOGICAL)
        return operand;
    return operand->operands[0];
}

static const char *binary_text(Style style, const Expr *expr)
{
    Binding binding = binding_of(expr);
    bool from_left = binding != BINDS_POWER && binding != BINDS_RELATION;
    const char *blank = style.tight || binding > BINDS_SUM ? "" : " ";

    return arena_printf(style.arena, "%s%s%s%s%s",
                        text_of(style, as_written(expr, 0), from_left ? binding : binding + 1),
                        blank, operators[expr->op].text, blank,
                        text_of(style, as_written(expr, 1), binding + 1));
}

static bool is_absent(const Expr *expr)
{
    return expr && expr->kind == EXPR_INTRINSIC && expr->intrinsic == INTRINSIC_ABSENT;
}

static bool has_absent_operand(const Expr *expr)
{
    for (int i = 0; i < expr->count; i++)
        if (is_absent(expr->operands[i]))
            return true;
    return false;
}

static const char *by_keywords(Style style, const Expr *expr)
{
    const char *name = intrinsic_name(expr->intrinsic), *list = "";
    const IntrinsicForm *form = intrinsic_form(name, expr->type.base == TYPE_NONE);
    g_auto(GStrv) parameters = g_strsplit(form->parameters, " ", -1);

    for (int i = 0; i < expr->count; i++)
        if (!is_absent(expr->operands[i]))
            list = arena_printf(style.arena, "%s%s%.*s=%s", list, *list ? ", " : "",
                                (int)strcspn(parameters[i], ":"), parameters[i],
                                text_of(style, expr->operands[i], BINDS_ANYTHING));
    return arena_printf(style.arena, "%s(%s)", name, list);
}

static const char *intrinsic_text(Style style, const Expr *expr)
{
    Intrinsic which = expr->intrinsic;
    bool rounds = which == INTRINSIC_NINT || which == INTRINSIC_FLOOR || which == INTRINSIC_CEILING;

    if (which == INTRINSIC_SAME_BITS) {
        int kind = expr->operands[0]->type.kind;

        return arena_printf(style.arena, "ALL(TRANSFER(%s, [0_%d]) == TRANSFER(%s, [0_%d]))",
                            text_of(style, expr->operands[0], BINDS_ANYTHING), kind,
                            text_of(style, expr->operands[1], BINDS_ANYTHING), kind);
    }
    if (!intrinsic_is_pure(which) && has_absent_operand(expr))
        return by_keywords(style, expr);
    if (which == INTRINSIC_COPY_BYTES) {
        const char *to = expr->operands[0]->symbol->name;

        return arena_printf(style.arena,
                            expr->operands[0]->symbol->rank > 0
                                ? "%1$s = TRANSFER(%2$s, %1$s, SIZE(%1$s))"
                                : "%1$s = TRANSFER(%2$s, %1$s)",
                            to, expr->operands[1]->symbol->name);
    }
    if (fortran_memory(style.arena, expr))
        return fortran_memory(style.arena, expr);
    return applied(style, intrinsic_name(which), expr, rounds && expr->type.kind != 4);
}

static const char *bare_text(Style style, const Expr *expr)
{
    Arena *arena = style.arena;
    Style tight = {arena, true};
    const Expr *const *operands = expr->operands;

    switch (expr->kind) {
    case EXPR_INTEGER:
        return arena_printf(arena, "%" PRId64 "%s", expr->integer, kind_suffix(arena, expr->type));
    case EXPR_REAL:
        return real_text(arena, expr);
    case EXPR_LOGICAL:
        return arena_printf(arena, ".%s.%s", expr->logical ? "TRUE" : "FALSE",
                            kind_suffix(arena, expr->type));
    case EXPR_STRING:
        return string_text(arena, expr);
    case EXPR_COMPLEX:
        return complex_text(style, expr);
    case EXPR_NAME:
    case EXPR_ELEMENT:
    case EXPR_WHOLE:
    case EXPR_SECTION:
        return fortran_reference(arena, expr);
    case EXPR_RANGE:
        return arena_printf(arena, expr_is_integer(operands[2], 1) ? "%s:%s" : "%s:%s:%s",
                            bare_text(tight, operands[0]), bare_text(tight, operands[1]),
                            bare_text(tight, operands[2]));
    case EXPR_STRUCTURE:
        return fortran_structure(arena, expr);
    case EXPR_SUBSTRING:
        return arena_printf(arena, "%s(%s:%s)", bare_text(style, operands[0]),
                            bare_text(tight, operands[1]), bare_text(tight, operands[2]));
    case EXPR_UNARY:
        return arena_printf(arena, "%s%s", operators[expr->op].text,
                            text_of(style, operands[0], binding_of(expr) + 1));
    case EXPR_BINARY:
        return binary_text(style, expr);
    case EXPR_PARENS:
        return applied(style, "", expr, false);
    case EXPR_CONVERT:
        return conversion_text(style, expr);
    case EXPR_INTRINSIC:
        return intrinsic_text(style, expr);
    case EXPR_CALL:
        return applied(style, expr->symbol->name, expr, false);
    case EXPR_LABEL:
        return arena_printf(arena, "*%d", expr->label);
    case EXPR_IMPLIED_DO:
        break;
    }
    return arena_printf(arena, "(%s, %s = %s)", list_text(style, operands + 3, expr->count - 3),
                        expr->symbol->name,
                        list_text(style, operands, expr_is_integer(operands[2], 1) ? 2 : 3));
}

static const char *text_of(Style style, const Expr *expr, Binding least)
{
    const char *text = bare_text(style, expr);

    return binding_of(expr) < least ? arena_printf(style.arena, "(%s)", text) : text;
}

const char *fortran_expr(Arena *arena, const Expr *expr)
{
    return bare_text((Style){arena, false}, expr);
}

const char *fortran_list(Arena *arena, const Expr *const *items, int count)
{
    return list_text((Style){arena, false}, items, count);
}

const char *fortran_subscripts(Arena *arena, const Expr *const *items, int count)
{
    return list_text((Style){arena, true}, items, count);
}
