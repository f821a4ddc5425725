/* CHARACTER expressions in C. Single characters are assigned and compared as C's own. */
#include "backend/c/text.h"

#include "analysis/liveness.h"
#include "backend/c/call.h"
#include "backend/c/literal.h"
#include "backend/c/names.h"
#include "backend/c/path.h"
#include "backend/c/reference.h"
#include "backend/c/shape.h"
#include "backend/c/usage.h"
#include "frontend/build.h"
#include "frontend/walk.h"

/* A dummy POINTER's string starts at `*p`, which binds less tightly than a subscript. */
static const char *character_at(CWriter *writer, const char *start, const char *offset)
{
    return c_format(writer, *start == '*' ? "(%s)[%s]" : "%s[%s]", start, offset);
}

static Text text_at(CWriter *writer, const char *start, const Expr *length)
{
    Text text = {.start = start, .first = character_at(writer, start, "0"), .constant = -1};

    if (expr_integer_value(length, &text.constant)) {
        text.constant = MAX(text.constant, 0);
        text.length = c_integer(writer, text.constant, 4);
    } else {
        text.length = c_expr(writer, length);
    }
    return text;
}

static Text text_of_size(CWriter *writer, const char *start, int64_t length)
{
    return text_at(writer, start, expr_integer(writer->arena, LONG_TYPE, length));
}

const char *c_text_length(CWriter *writer, Text text)
{
    return text.may_be_negative ? c_concat(writer, "string_length(", text.length, ")")
                                : text.length;
}

const char *c_text_pair(CWriter *writer, const Expr *expr)
{
    Text text = c_text(writer, expr);

    return c_concat(writer, text.start, ", ", text.length);
}

/* gfortran pads a Hollerith constant with one to four blanks. */
static Text literal(CWriter *writer, const Expr *expr)
{
    int length = expr->string.length;
    int padded = expr->string.hollerith ? length + 4 - length % 4 : length;
    Text text = text_of_size(writer, c_string(writer, expr->string.bytes, length, padded), padded);

    if (length > 0)
        text.first = c_character(writer, expr->string.bytes[0]);
    return text;
}

/* The start of a variable, an element or a constant, without binding its length. */
static const char *whole_start(CWriter *writer, const Expr *expr)
{
    if (expr->kind == EXPR_ELEMENT)
        return c_place(writer, c_without_effects(writer, expr));
    return expr->kind == EXPR_NAME ? c_base(writer, expr->symbol) : c_text(writer, expr).start;
}

static Text substring(CWriter *writer, const Expr *expr)
{
    Arena *arena = writer->arena;
    const char *whole = whole_start(writer, expr->operands[0]);
    const Expr *first = c_without_effects(writer, expr->operands[1]);
    const Expr *last = c_without_effects(writer, expr->operands[2]);
    const Expr *skipped = expr_plus(arena, first, -1);
    const Expr *length = expr_equal(first, last) ? expr_integer(arena, INTEGER_TYPE, 1)
                                                 : expr_binary(arena, OP_SUBTRACT, last, skipped);
    Text text = text_at(writer, whole, length);

    text.may_be_negative = text.constant < 0;
    if (!expr_is_integer(skipped, 0)) {
        text.first = character_at(writer, whole, c_expr(writer, skipped));
        text.start = c_concat(writer, "&", text.first);
    }
    return text;
}

/* `constant` is the length, or negative if that is not constant. */
static void prepare_room(CWriter *writer, const char *name, int64_t constant, const char *length)
{
    if (constant < 0 || constant > LARGEST_ON_STACK)
        c_prepare(writer, "STRING_BUFFER(%s, %s);", name, length);
    else
        c_prepare(writer, "char %s[%s];", name, constant > 0 ? length : "1");
}

/* Room for `constant` characters or, if that is negative, for `length`. */
static Text new_buffer(CWriter *writer, const char *stem, int64_t constant, const char *length)
{
    const char *name = c_prepared_name(writer, stem);
    Text text = text_of_size(writer, name, constant);

    if (constant < 0) {
        text.constant = -1;
        text.length = c_prepared_name(writer, c_concat(writer, name, "_length"));
        c_prepare(writer, "const size_t %s = %s;", text.length, length);
    }
    prepare_room(writer, name, constant, text.length);
    return text;
}

static Text buffer_like(CWriter *writer, const char *stem, Text model)
{
    return new_buffer(writer, stem, model.constant, c_text_length(writer, model));
}

const Expr *c_text_buffer(CWriter *writer, const char *stem, Type type)
{
    const Symbol *symbol = c_prepared_symbol(writer, stem, type);
    Shape *shape = c_shape(writer, symbol);

    if (type_size(type) < 0)
        shape->length = c_hoist(writer, shape->length->symbol->value, "length");
    prepare_room(writer, c_name(writer, symbol), type_size(type), c_expr(writer, shape->length));
    return expr_name(writer->arena, symbol);
}

const Expr *c_hoist_text(CWriter *writer, const Expr *call)
{
    if (call->symbol->kind == SYMBOL_STATEMENT_FUNCTION) {
        const Expr *value = c_expand(writer, call);
        const Expr *result = c_text_buffer(writer, "text", call->symbol->type);

        c_prepare(writer, "%s", c_text_assignment(writer, result, value));
        return result;
    }

    Type type = call->symbol->type;

    if (!type.length)
        type.length = c_shape(writer, call->symbol)->length;

    const Expr *result = c_text_buffer(writer, "text", type);

    c_prepare(writer, "%s;", c_call(writer, call, result));
    return result;
}

static void gather_parts(CWriter *writer, const Expr *expr, GArray *parts)
{
    expr = expr_bare(expr);
    if (expr->kind == EXPR_BINARY) {
        gather_parts(writer, expr->operands[0], parts);
        gather_parts(writer, expr->operands[1], parts);
    } else {
        Text part = c_text(writer, expr);

        g_array_append_val(parts, part);
    }
}

/* `, {start, length}` for each. */
static const char *parts_text(CWriter *writer, const GArray *parts)
{
    const char *list = "";

    for (guint i = 0; i < parts->len; i++) {
        Text part = g_array_index(parts, Text, i);

        list = c_concat(writer, list, ", {", part.start, ", ", part.length, "}");
    }
    return list;
}

static const char *joining(CWriter *writer, Text target, const GArray *parts)
{
    return c_concat(writer, "CONCATENATE(", target.start, ", ", target.length,
                    parts_text(writer, parts), ");");
}

Text c_text_copy(CWriter *writer, const Expr *expr)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Text));
    g_autoptr(GPtrArray) lengths = g_ptr_array_new();
    int64_t constant = 0;

    gather_parts(writer, expr, parts);
    for (guint i = 0; i < parts->len; i++) {
        Text part = g_array_index(parts, Text, i);

        constant = constant < 0 || part.constant < 0 ? -1 : constant + part.constant;
        g_ptr_array_add(lengths, (void *)c_text_length(writer, part));
    }

    Text joined = new_buffer(writer, "joined", constant, c_join(writer, lengths, " + "));

    c_prepare(writer, "%s", joining(writer, joined, parts));
    return joined;
}

static Text repeated(CWriter *writer, const Expr *expr)
{
    Text part = c_text(writer, expr->operands[0]);
    const char *copies = c_operand(writer, c_without_effects(writer, expr->operands[1]));
    Text whole =
        new_buffer(writer, "repeated", -1,
                   c_format(writer, "%s * string_length(%s)", c_text_length(writer, part), copies));

    c_prepare(writer, "string_repeat(%s, %s, %s, %s);", whole.start, part.start, part.length,
              copies);
    return whole;
}

static Text intrinsic_text(CWriter *writer, const Expr *expr)
{
    if (expr->intrinsic == INTRINSIC_REPEAT)
        return repeated(writer, expr);
    if (expr->intrinsic == INTRINSIC_CHAR) {
        const Expr *code = c_without_effects(writer, expr->operands[0]);
        const char *character = c_cast(writer, expr->type, c_code(writer, code)).text;
        Text text = text_of_size(writer, c_concat(writer, "(char[]){", character, "}"), 1);

        text.first = character;
        return text;
    }

    Text text = c_text(writer, expr->operands[0]);

    if (expr->intrinsic == INTRINSIC_TRIM)
        return (Text){text.start, c_concat(writer, "len_trim(", text.start, ", ", text.length, ")"),
                      text.first, -1, false};
    if (expr->intrinsic == INTRINSIC_MERGE) {
        const char *other = c_text(writer, expr->operands[1]).start;
        const char *mask = c_operand(writer, c_without_effects(writer, expr->operands[2]));

        text.start = c_format(writer, "(%s ? %s : %s)", mask, text.start, other);
        text.first = c_concat(writer, text.start, "[0]");
        return text;
    }

    Text adjusted = buffer_like(writer, "adjusted", text);

    c_prepare(writer, "string_adjust_%s(%s, %s, %s);",
              expr->intrinsic == INTRINSIC_ADJUSTL ? "left" : "right", adjusted.start, text.start,
              text.length);
    return adjusted;
}

Text c_text(CWriter *writer, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_STRING:
        return literal(writer, expr);
    case EXPR_NAME:
    case EXPR_ELEMENT:
        return text_at(writer, whole_start(writer, expr), c_length(writer, expr));
    case EXPR_SUBSTRING:
        return substring(writer, expr);
    case EXPR_BINARY:
        return c_text_copy(writer, expr);
    case EXPR_INTRINSIC:
        return intrinsic_text(writer, expr);
    case EXPR_CALL:
        return c_text(writer, c_hoist_text(writer, expr));
    default:
        return c_text(writer, expr->operands[0]);
    }
}

const char *c_text_assignment(CWriter *writer, const Expr *target, const Expr *value)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Text));

    gather_parts(writer, value, parts);

    Text to = c_text(writer, target), from = g_array_index(parts, Text, 0);

    if (parts->len > 1)
        return joining(writer, to, parts);
    if (to.constant == 1 && from.constant >= 1 && !expr_equal(target, value))
        return c_concat(writer, to.first, " = ", from.first, ";");
    return c_format(writer, "string_assign(%s, %s, %s, %s);", to.start, to.length, from.start,
                    from.length);
}

const char *c_text_reassignment(CWriter *writer, const Expr *target, const Expr *value)
{
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Text));

    gather_parts(writer, value, parts);
    return c_concat(writer, "REASSIGN(", c_holder(writer, c_without_effects(writer, target)),
                    parts_text(writer, parts), ");");
}

Code c_compare_texts(CWriter *writer, const Expr *comparison)
{
    Text left = c_text(writer, comparison->operands[0]);
    Text right = c_text(writer, comparison->operands[1]);
    Operator op = comparison->op;

    if (left.constant == 1 && right.constant == 1 && (op == OP_EQ || op == OP_NE))
        return (Code){c_concat(writer, left.first, c_operator(op), right.first), BINDS_COMPARISON};
    return (Code){c_format(writer, "string_compare(%s, %s, %s, %s)%s0", left.start, left.length,
                           right.start, right.length, c_operator(op)),
                  BINDS_COMPARISON};
}
