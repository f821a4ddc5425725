/* A constructor is the first of these that will do: a formula for its element, as `[(I*H, I=1,N)]`
 * is; a table of constants; or an array that hoisted statements fill, item by item. */
#include "frontend/semantics/array/constructor.h"

#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/counter.h"
#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/array/linear.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/table.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"

enum { LARGEST_TABLE = 65535 }; /* the elements of a constructor that gfortran folds */

/* A value, or an implied DO. */
typedef struct Item Item;
struct Item {
    Frame frame;
    Array value;
    Loop loop;
    Item *items, *next;
};

typedef struct {
    Scope *scope;
    Span span;
    Type type;
    bool typed;          /* by the source */
    bool varies;         /* something in it is not constant */
    bool rounds;         /* it has REAL functions, which come out exact only if they are folded */
    GPtrArray *operands; /* of Expr: all that it reads */

    Array result;
    const Expr *count; /* a variable for how many elements are stored */
    bool grows;        /* its size cannot be told before it is filled */
} Constructor;

/* ---- Reading ---- */

static bool note_operand(const Expr *expr, void *data)
{
    Constructor *constructor = data;

    constructor->varies |=
        expr->kind == EXPR_CALL ||
        (expr_is_reference(expr) && expr->symbol->kind == SYMBOL_VARIABLE &&
         (expr->symbol->part || !(expr->symbol->made || name_of(expr->symbol)->parameter)));
    constructor->rounds |=
        (expr->type.base == TYPE_REAL || expr->type.base == TYPE_COMPLEX) &&
        (expr->kind == EXPR_INTRINSIC || (expr->kind == EXPR_BINARY && expr->op == OP_POWER));
    return true;
}

static bool list_operand(const Expr *expr, void *operands)
{
    g_ptr_array_add(operands, (void *)expr);
    return false;
}

/* A temporary may be there only within a trip, but the length that it is given is known before. */
static Type type_of_item(Scope *scope, const Expr *value)
{
    const Name *variable = value->kind == EXPR_SUBSTRING ? NULL : variable_of(value);
    Type type = type_of_value(scope, value);

    if (variable && variable->room)
        type.length = variable->room;
    return type;
}

static void resolve_value(Constructor *constructor, Item *item, const Syntax *syntax)
{
    Scope *scope = constructor->scope;
    Sweep *outer = scope->sweep;
    Type *type = &constructor->type;

    scope->sweep = &item->value.shape;
    const Expr *value =
        constructor->typed ? resolve_as(scope, syntax, *type) : resolve(scope, syntax);

    scope->sweep = outer;
    item->value.element = item->value.shape.rank > 0 ? hoist_scalars(scope, value, NULL) : value;
    if (type->base == TYPE_NONE)
        *type = type_of_item(scope, value);
    if (value->type.base != type->base || value->type.kind != type->kind ||
        value->type.record != type->record)
        fail(scope, syntax->span, "this value is %s, but the first of the constructor is %s",
             type_name(scope, value->type), type_name(scope, *type));
    if (!constructor->typed && type_size(*type) >= 0 && type_size(value->type) >= 0 &&
        type_size(*type) != type_size(value->type))
        fail(scope, syntax->span,
             "the strings of a constructor must have one length, unless it starts with a type, as "
             "in [CHARACTER(LEN=8) :: ...]");
    array_list(constructor->operands, item->value);
}

/* The length of the strings is needed before an implied DO runs, and is that of its first trip. */
static const Expr *length_before(const Constructor *constructor, const Item *item, bool repeated)
{
    Scope *scope = constructor->scope;
    const Expr *length = constructor->type.length;
    Block before = repeated ? item->frame.before : NO_STATEMENTS;

    if (item->items)
        length = substituted(scope, length, 1, &item->loop.variable, &item->loop.first);
    for (int i = before.count; i-- > 0;) {
        const Stmt *stmt = before.items[i];

        if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_NAME &&
            stmt->assign.target->type.base == TYPE_INTEGER)
            length =
                substituted(scope, length, 1, &stmt->assign.target->symbol, &stmt->assign.value);
        else if (block_defines(block_slice(before, i, i + 1), length))
            fail(scope, constructor->span,
                 "the length of these strings is not known before the implied DO runs; start the "
                 "constructor with a type, as in [CHARACTER(LEN=8) :: ...]");
    }
    return length;
}

static Item *resolve_items(Constructor *constructor, const Syntax *syntax, const Syntax *end,
                           bool repeated)
{
    Scope *scope = constructor->scope;
    Item *first = NULL, **link = &first;

    for (; syntax != end; syntax = syntax->next, link = &(*link)->next) {
        Item *item = *link = NEW(scope->scratch, Item);
        ImpliedDo parts = implied_do_of(scope, syntax);
        Frame outer = frame_open(scope);
        guint hidden = scope->hidden->len;

        if (parts.variable) {
            item->loop = resolve_counter(scope, parts.variable, NULL,
                                         (const Syntax *[]){parts.first, parts.last, parts.step});
            g_ptr_array_add(constructor->operands, (void *)item->loop.first);
            g_ptr_array_add(constructor->operands, (void *)loop_trips(scope->arena, &item->loop));
            counter_open(scope, parts.variable, &item->loop);
            item->items = resolve_items(constructor, parts.items, parts.variable, true);
            scope_reveal(scope, hidden);
        } else {
            resolve_value(constructor, item, syntax);
        }
        item->frame = frame_close(scope, outer);
        if (!constructor->typed && constructor->type.length)
            constructor->type.length = length_before(constructor, item, repeated);
        if (repeated) {
            block_walk_exprs(item->frame.before, list_operand, constructor->operands);
        } else {
            frame_spill(scope, item->frame, syntax->span);
            item->frame = (Frame){0};
        }
    }
    return first;
}

/* How many elements the items give; NULL if only filling them in can tell. */
static const Expr *size_of(Scope *scope, const Item *item)
{
    const Expr *total = index_literal(scope, 0);

    for (; item; item = item->next) {
        const Expr *size = item->items ? size_of(scope, item->items)
                                       : sweep_size(scope, &item->value.shape, scope->index);

        if (!size || (item->items && expr_mentions(size, item->loop.variable)))
            return NULL;
        if (item->items)
            size = expr_binary(scope->arena, OP_MULTIPLY, size,
                               not_negative(scope, sweep_trips(scope, &item->loop)));
        if (block_defines(item->frame.before, size))
            return NULL;
        total = sum_of(scope, total, converted(scope, size, scope->index));
    }
    return total;
}

/* ---- Filling ---- */

/* Doubles the room of the result, through a second array, if it lacks that for `more`. */
static Block make_room(const Constructor *constructor, const Expr *more)
{
    Scope *scope = constructor->scope;
    Arena *arena = scope->arena;
    const Expr *whole = constructor->result.whole, *count = constructor->count;
    const Expr *needed = expr_binary(arena, OP_ADD, count, more);
    const Expr *room = expr_binary(arena, OP_MULTIPLY, index_literal(scope, 2), needed);
    Array filled = {.shape = sweep_of(scope, 1, &count), .element = constructor->result.element};
    Frame outer = frame_open(scope);
    Array kept = hoisted_duplicate(scope, filled);

    hoist(scope, deallocation_of(scope, whole), constructor->span);
    hoist_all(scope, allocation_of(scope, whole, NULL, &room), constructor->span);
    hoist_all(scope, array_filling(scope, filled, kept.element, constructor->span),
              constructor->span);
    return block_under(
        scope, expr_binary(arena, OP_GT, needed, array_extent(scope, whole, 0, constructor->span)),
        frame_statements(scope, frame_close(scope, outer)));
}

/* Stores the items after element `*stored`, which it moves on. */
static Block fill(Constructor *constructor, const Item *item, const Expr **stored);

/* Has the variable `count` hold `*stored`, and then stand for it. */
static Block counted(Constructor *constructor, const Expr **stored)
{
    Scope *scope = constructor->scope;
    const Expr *value = *stored;

    if (!constructor->count)
        constructor->count = expr_name(scope->arena, scope_temporary(scope, "COUNT", scope->index));
    *stored = constructor->count;
    return expr_equal(value, *stored) ? NO_STATEMENTS : block_assigning(scope, *stored, value);
}

static Block fill_loop(Constructor *constructor, const Item *item, const Expr **stored)
{
    Scope *scope = constructor->scope;
    Arena *arena = scope->arena;
    Loop loop = item->loop;
    const Expr *each = constructor->grows ? NULL : size_of(scope, item->items);
    Block block = NO_STATEMENTS;

    if (each) {
        const Expr *done = expr_plus(arena, trip_number(scope, &loop), -1);
        const Expr *within = sum_of(scope, *stored, expr_binary(arena, OP_MULTIPLY, each, done));

        loop.body = fill(constructor, item->items, &within);
        *stored = sum_of(
            scope, *stored,
            expr_binary(arena, OP_MULTIPLY, each, not_negative(scope, sweep_trips(scope, &loop))));
    } else {
        block = counted(constructor, stored);
        loop.body = fill(constructor, item->items, stored);
        block_append(arena, &loop.body, counted(constructor, stored));
    }
    block_add(arena, &block, stmt_do(arena, NULL, loop));
    return block;
}

static Block fill_value(Constructor *constructor, Array value, const Expr **stored)
{
    Scope *scope = constructor->scope;
    const Expr *size = sweep_size(scope, &value.shape, scope->index);
    Block block = NO_STATEMENTS;

    if (constructor->grows) {
        block = counted(constructor, stored);
        if (!scope->folding)
            block_append(scope->arena, &block, make_room(constructor, size));
    }
    const Expr *position =
        sum_of(scope, *stored, value.shape.rank > 0 ? sweep_position(scope, &value.shape) : size);
    Block store =
        block_assigning(scope, array_at(scope, constructor->result, &position), value.element);

    block_append(scope->arena, &block, sweep_nest(scope, &value.shape, store, constructor->span));
    *stored = sum_of(scope, *stored, size);
    if (constructor->grows)
        block_append(scope->arena, &block, counted(constructor, stored));
    return block;
}

static Block fill(Constructor *constructor, const Item *item, const Expr **stored)
{
    Scope *scope = constructor->scope;
    Block block = NO_STATEMENTS;

    for (; item; item = item->next)
        block_append(scope->arena, &block,
                     frame_around(scope, item->frame,
                                  item->items ? fill_loop(constructor, item, stored)
                                              : fill_value(constructor, item->value, stored)));
    return block;
}

static Block fill_all(Constructor *constructor, const Item *items)
{
    const Expr *stored = index_literal(constructor->scope, 0);

    return fill(constructor, items, &stored);
}

/* ---- The three forms ---- */

static bool is_formula(const Constructor *constructor, const Item *item)
{
    const Item *only = item && !item->next ? item->items : NULL;

    return only && !only->next && !only->items && only->value.shape.rank == 0 &&
           frame_is_empty(only->frame) && !has_effects(only->value.element) &&
           type_equal(only->value.element->type, constructor->type);
}

static Array as_formula(Scope *scope, const Item *item)
{
    const Expr *trips = sweep_trips(scope, &item->loop),
               *counter = sweep_along(scope, &item->loop, 0);
    const Expr *element =
        substituted(scope, item->items->value.element, 1, &item->loop.variable, &counter);

    return (Array){.shape = sweep_of(scope, 1, &trips),
                   .element = expr_parens(scope->arena, element)};
}

static GArray *folded(Constructor constructor, const Item *items, const Sweep *shape)
{
    Scope *scope = constructor.scope;
    int64_t size = sweep_constant_size(shape);

    if (constructor.varies || scope->folding || size <= 0 || size > LARGEST_TABLE ||
        type_size(constructor.type) < 0)
        return NULL;
    Folding outer = folding_open(scope);

    constructor.result = fixed_array(scope, "VALUES", constructor.type, shape);
    GArray *runs = executed_elements(execute(scope, fill_all(&constructor, items)),
                                     constructor.result, constructor.type);

    folding_close(scope, &outer);
    return runs;
}

static Array grown(Constructor *constructor, const Item *items)
{
    Scope *scope = constructor->scope;
    const Expr *none = index_literal(scope, 0);

    constructor->grows = true;
    constructor->count = hoisted_value(scope, "COUNT", placed(none, constructor->span));
    Sweep shape = sweep_of(scope, 1, &constructor->count);

    constructor->result = hoisted_array(scope, "VALUES", constructor->type, &shape);
    hoist_all(scope, fill(constructor, items, &(const Expr *){constructor->count}),
              constructor->span);
    return constructor->result;
}

static Array constructed(Constructor *constructor, const Item *items)
{
    Scope *scope = constructor->scope;
    const Expr *size = size_of(scope, items);

    if (!size)
        return grown(constructor, items);
    for (guint i = 0; i < constructor->operands->len; i++)
        expr_walk(constructor->operands->pdata[i], note_operand, constructor);
    Sweep shape = sweep_of(scope, 1, &size);
    bool formula = is_formula(constructor, items);
    GArray *runs = formula && !constructor->rounds ? NULL : folded(*constructor, items, &shape);

    if (runs)
        return constant_table(scope, constructor->type, runs);
    if (formula)
        return as_formula(scope, items);
    constructor->result = result_array(scope, constructor->span, "VALUES", constructor->type,
                                       &shape, constructor->operands);
    hoist_all(scope, fill_all(constructor, items), constructor->span);
    return constructor->result;
}

const Expr *sweep_constructor(Scope *scope, const Syntax *syntax)
{
    Constructor constructor = {.scope = scope,
                               .span = syntax->span,
                               .typed = syntax->second != NULL,
                               .operands = arena_list(scope->scratch)};

    if (constructor.typed)
        constructor.type = resolve_type(scope, syntax->second, NULL);
    if (constructor.type.base == TYPE_CHARACTER && !constructor.type.length)
        fail(scope, syntax->second->span, "the length in a constructor cannot be '*' or ':'");
    if (!constructor.typed && !syntax->first)
        fail(scope, syntax->span, "an empty constructor needs a type, as in [INTEGER ::]");
    const Item *items = resolve_items(&constructor, syntax->first, NULL, false);

    return array_joined(scope, constructed(&constructor, items), syntax->span);
}

Array array_of_values(Scope *scope, Type type, int count, const Expr *const *values, Span span)
{
    Constructor constructor = {
        .scope = scope, .span = span, .type = type, .operands = arena_list(scope->scratch)};
    Item *items = NEW_ARRAY(scope->scratch, Item, count);

    for (int i = 0; i < count; i++) {
        items[i].value.element = values[i];
        items[i].next = i + 1 < count ? &items[i + 1] : NULL;
        array_list(constructor.operands, items[i].value);
    }
    return constructed(&constructor, count > 0 ? items : NULL);
}
