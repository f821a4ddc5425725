/* Made-up calls. INTEGERs suit their use, as in the interpreter's data; a string is one that the
 * routine compares it with; an array has its declared extents, and grows if the routine needs more.
 */
#include "backend/check/call.h"

#include "analysis/interpreter/interpreter.h"
#include "frontend/build.h"
#include "frontend/semantics/constant.h"
#include "frontend/walk.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_BYTES = 1 << 26, MOST_GROWTH = 64 };

static GRand *random_for(const Call *call, const Symbol *symbol)
{
    return g_rand_new_with_seed_array(
        (const guint32[]){g_str_hash(symbol->name), call->size, call->variant}, 3);
}

/* ---- Scalars ---- */

/* Whether it is in a bound of a dummy array: in the last one, or in another. */
static bool is_in_bound(const Routine *routine, const Symbol *scalar, bool last)
{
    for (guint i = 0; i < routine->passed; i++) {
        const Symbol *array = routine->variables->pdata[i];

        for (int d = 0; d < array->rank; d++)
            if ((d == array->rank - 1) == last && array->dimensions[d].upper &&
                expr_mentions(array->dimensions[d].upper, scalar))
                return true;
    }
    return false;
}

static int64_t integer_for(const Call *call, const Symbol *scalar, GRand *random)
{
    static const int strides[] = {1, 1, 1, 2, 3, -1, -2};
    const int sizes[] = {call->size, MAX(call->size - 1, 0), (call->size + 1) / 2};
    Duty duty = data_duty(call->data, scalar);
    int variant = call->variant;

    if (duty == DUTY_STEP)
        return variant % 2 == 0 ? 1 : strides[g_rand_int_range(random, 0, G_N_ELEMENTS(strides))];

    /* A band needs twice the size, and a power of two would hide a mistake with the stride. */
    if (duty != DUTY_SIZE && is_in_bound(call->routine, scalar, false))
        return 2 * (int64_t)call->size + 3;
    if (duty == DUTY_SIZE || is_in_bound(call->routine, scalar, true))
        return sizes[variant < 2 ? 0 : g_rand_int_range(random, 0, G_N_ELEMENTS(sizes))];

    /* It may be a size that is passed on, or a choice among cases. */
    if (duty == DUTY_NONE)
        return variant % 4 < 2 ? call->size : g_rand_int_range(random, 0, 4);
    return data_value(call->data, &(Cell){.symbol = scalar}).integer;
}

typedef struct {
    const Symbol *scalar;
    GPtrArray *strings; /* of Expr */
} StringSearch;

static bool find_strings(const Expr *expr, void *data)
{
    const StringSearch *search = data;
    bool beside = false;

    for (int i = 0; i < expr->count; i++)
        beside |= expr->operands[i] && expr->operands[i]->type.base == TYPE_CHARACTER &&
                  expr_mentions(expr->operands[i], search->scalar);
    for (int i = 0; beside && i < expr->count; i++)
        if (expr->operands[i] && expr->operands[i]->kind == EXPR_STRING)
            g_ptr_array_add(search->strings, (void *)expr->operands[i]);
    return true;
}

static bool search_statement(Stmt *stmt, void *data)
{
    const StringSearch *search = data;
    bool selects =
        stmt->kind == STMT_SELECT && expr_mentions(stmt->select.selector, search->scalar);

    for (int i = 0; selects && i < stmt->select.count; i++) {
        const GPtrArray *ranges = stmt->select.cases[i].ranges;

        if (ranges && ranges->pdata[0] && ((const Expr *)ranges->pdata[0])->kind == EXPR_STRING)
            g_ptr_array_add(search->strings, ranges->pdata[0]);
    }
    stmt_walk_exprs(stmt, find_strings, data);
    return true;
}

static const char *string_for(const Call *call, const Symbol *scalar, GRand *random)
{
    StringSearch search = {scalar, arena_list(call->arena)};

    block_walk(call->routine->unit->body, search_statement, &search);
    if (search.strings->len == 0)
        return "N";

    const Expr *chosen =
        search.strings->pdata[g_rand_int_range(random, 0, (int)search.strings->len)];

    return arena_strndup(call->arena, chosen->string.bytes, chosen->string.length);
}

/* ---- Values ---- */

/* No sum of them is exact. Half of the variants have no signs, for roots and logarithms; and a
 * factor is sometimes one of those that a routine treats apart. */
static double real_for(const Call *call, const Symbol *symbol, GRand *random)
{
    if (symbol->rank == 0 && call->variant >= 2 && g_rand_int_range(random, 0, 4) == 0)
        return g_rand_int_range(random, 0, 2);

    double size = symbol->rank == 0 ? g_rand_int_range(random, 100, 1000) / 1000.0
                                    : g_rand_double_range(random, 0.1, 1);

    return size * (call->variant % 4 >= 2 && g_rand_boolean(random) ? -1 : 1);
}

static void store_integer(char *place, int kind, int64_t value)
{
    memcpy(place, &value, kind); /* the low bytes come first */
}

static void store_real(char *place, int kind, double value)
{
    memcpy(place, kind == 4 ? (void *)&(float){(float)value} : (void *)&value, kind);
}

static Cell cell_at(const Argument *argument, int64_t index)
{
    Cell cell = {.symbol = argument->symbol};

    for (int d = 0; d < argument->symbol->rank; d++) {
        cell.subscripts[d] = (int)(argument->lowest[d] + index % argument->shape[d]);
        index /= argument->shape[d];
    }
    return cell;
}

static void fill(const Call *call, Argument *argument)
{
    const Symbol *symbol = argument->symbol;
    g_autoptr(GRand) random = random_for(call, symbol);
    const char *string =
        symbol->type.base == TYPE_CHARACTER ? string_for(call, symbol, random) : "";
    int kind = symbol->type.kind;

    argument->bytes = arena_alloc(call->arena, argument->count * argument->element + 1);
    for (int64_t i = 0; i < argument->count; i++) {
        char *place = argument->bytes + i * argument->element;
        Cell cell = cell_at(argument, i);

        if (symbol->type.base == TYPE_INTEGER)
            store_integer(place, kind, data_value(call->data, &cell).integer);
        else if (symbol->type.base == TYPE_LOGICAL)
            store_integer(place, kind, g_rand_boolean(random));
        else if (symbol->type.base == TYPE_CHARACTER)
            for (size_t at = 0, length = strlen(string); at < argument->element; at++)
                place[at] = (char)(at < length ? string[at] : ' ');
        else
            for (size_t at = 0; at < argument->element; at += kind)
                store_real(place + at, kind, real_for(call, symbol, random));
    }
}

/* ---- Shapes ---- */

/* `otherwise` for a bound that only the caller's array, or a run, would tell. */
static int64_t bound_value(const Call *call, const Expr *bound, int64_t otherwise)
{
    Interpreter *run = interpreter_new(call->arena, memory_new(call->arena, call->data));
    Constant value = {0};

    return bound && interpret_expr(run, bound, &value) ? value.integer : otherwise;
}

static bool count_elements(Argument *argument)
{
    double count = 1;

    for (int d = 0; d < argument->symbol->rank; d++)
        count *= (double)argument->shape[d];
    if (count * (double)argument->element > MOST_BYTES)
        return false;
    argument->count = (int64_t)count;
    return true;
}

static bool give_shape(const Call *call, Argument *argument)
{
    const Symbol *symbol = argument->symbol;

    for (int d = 0; d < symbol->rank; d++) {
        Dimension dimension = symbol->dimensions[d];
        int64_t lowest = bound_value(call, dimension.lower, 1), usual = lowest + call->size - 1;
        int64_t highest = symbol->assumed_shape ? usual : bound_value(call, dimension.upper, usual);

        argument->lowest[d] = lowest;
        argument->shape[d] = MAX(highest - lowest + 1, 0);
    }
    if (symbol->type.base == TYPE_CHARACTER) {
        g_autoptr(GRand) random = random_for(call, symbol);
        int64_t length = (int64_t)strlen(string_for(call, symbol, random));

        argument->shape[MOST_RANK] = MAX(bound_value(call, symbol->type.length, length), 0);
    }
    argument->element =
        symbol->type.base == TYPE_CHARACTER ? argument->shape[MOST_RANK] : type_size(symbol->type);
    return count_elements(argument);
}

Call *call_new(Arena *arena, const Routine *routine, int size, int variant)
{
    const GPtrArray *variables = routine->variables;
    Call *call = NEW(arena, Call);

    *call = (Call){arena,
                   routine,
                   size,
                   variant,
                   data_new(arena, routine->unit->body, size, variant),
                   NEW_ARRAY(arena, Argument, variables->len)};
    for (guint i = 0; i < variables->len; i++) {
        const Symbol *symbol = call->arguments[i].symbol = variables->pdata[i];
        g_autoptr(GRand) random = random_for(call, symbol);

        if (symbol->type.base == TYPE_INTEGER && symbol->rank == 0)
            data_give(call->data, &(Cell){.symbol = symbol},
                      value_of_number(symbol->type, (double)integer_for(call, symbol, random)));
    }
    for (guint i = 0; i < variables->len; i++) {
        if (!give_shape(call, &call->arguments[i]))
            return NULL;
        fill(call, &call->arguments[i]);
    }
    return call;
}

bool call_extend(Call *call, guint index)
{
    Argument *argument = &call->arguments[index];
    int last = argument->symbol->rank - 1;

    /* Packed and linearized arrays are the square of the size, or more. */
    if (last < 0 || argument->symbol->assumed_shape ||
        argument->shape[last] > MOST_GROWTH * (call->size + 1) * (int64_t)(call->size + 1))
        return false;
    argument->shape[last] = MAX(2 * argument->shape[last], call->size + 1);
    if (!count_elements(argument))
        return false;
    fill(call, argument);
    return true;
}

/* ---- In words ---- */

static double real_at(const char *place, int kind)
{
    float single = 0;
    double value = 0;

    memcpy(kind == 4 ? (void *)&single : (void *)&value, place, kind);
    return kind == 4 ? single : value;
}

Constant argument_value(const Argument *argument, const char *bytes, int64_t index)
{
    const char *place = bytes + index * argument->element;
    Constant value = {argument->symbol->type, .bytes = place, .length = (int)argument->element};
    int kind = value.type.kind;

    if (value.type.base == TYPE_INTEGER || value.type.base == TYPE_LOGICAL) {
        value.integer = place[kind - 1] & 0x80 ? -1 : 0;
        memcpy(&value.integer, place, kind);
    } else if (value.type.base != TYPE_CHARACTER) {
        value.number =
            complex_of(real_at(place, kind),
                       value.type.base == TYPE_COMPLEX ? real_at(place + kind, kind) : 0);
    }
    return value;
}

const char *argument_element(Arena *arena, const Argument *argument, int64_t index)
{
    Cell cell = cell_at(argument, index);

    return cell_text(arena, &cell);
}

const char *constant_text(Arena *arena, Constant value)
{
    return value.type.base == TYPE_CHARACTER
               ? arena_printf(arena, "'%.*s'", value.length, value.bytes)
               : value_text(arena, value);
}

const char *call_text(const Call *call)
{
    GString *text = arena_string(call->arena);

    for (guint i = 0; i < call->routine->variables->len; i++) {
        const Argument *argument = &call->arguments[i];
        const Symbol *symbol = argument->symbol;

        if (symbol->rank == 0 && !symbol->result && symbol->intent != INTENT_OUT)
            g_string_append_printf(
                text, "%s%s = %s", text->len > 0 ? ", " : "", symbol->name,
                constant_text(call->arena, argument_value(argument, argument->bytes, 0)));
        else if (symbol->assumed_shape)
            g_string_append_printf(text, "%sSIZE(%s) = %" PRId64, text->len > 0 ? ", " : "",
                                   symbol->name, argument->count);
    }
    return text->len > 0 ? text->str : "made-up arrays";
}
