/* An index is a variable of its own. All those of one name and type share it. */
#include "frontend/semantics/array/counter.h"

#include "frontend/semantics/array/block.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

static Type counter_type(Scope *scope, const Syntax *name, const Syntax *given)
{
    Name *namesake = scope_find(scope, name->text);
    Type type = given ? resolve_type(scope, given, NULL)
                      : name_type(scope, namesake ? namesake : name_new(scope, name->text, name->span),
                                  name->span);

    if (type.base != TYPE_INTEGER)
        fail(scope, name->span, "the index %s must be INTEGER, not %s", name->text,
             type_name(scope, type));
    return type;
}

static const Symbol *counter_named(Scope *scope, const Syntax *name, Type type)
{
    const char *stem = arena_printf(scope->scratch, "%s_", name->text);
    const Name *meant = scope_find(scope, name->text);

    for (guint i = 0; i < scope->names->len && !(meant && meant->symbol.made); i++) {
        const Symbol *symbol = scope->names->pdata[i];

        if (symbol->made && strcmp(symbol->name, stem) == 0 && type_equal(symbol->type, type))
            return symbol;
    }
    Symbol *symbol = scope_temporary(scope, stem, type);

    symbol->span = name->span;
    name_of(symbol)->counting = true;
    return symbol;
}

Loop resolve_counter(Scope *scope, const Syntax *name, const Syntax *type,
                     const Syntax *const bounds[3])
{
    const Symbol *variable = counter_named(scope, name, counter_type(scope, name, type));
    const Expr *control[3];

    for (int i = 0; i < 3; i++)
        control[i] = bounds[i] ? converted(scope, resolve_bound(scope, bounds[i]), variable->type)
                               : expr_integer(scope->arena, variable->type, 1);
    if (expr_is_integer(control[2], 0))
        fail(scope, bounds[2]->span, "the step of a loop cannot be zero");
    return (Loop){.variable = variable, .first = control[0], .last = control[1], .step = control[2]};
}

void counter_open(Scope *scope, const Syntax *name, const Loop *loop)
{
    scope_hide(scope, name->text, name_of(loop->variable));
}

Header resolve_header(Scope *scope, const Statement *statement)
{
    Header header = {.loops = NEW_ARRAY(scope->scratch, Loop, syntax_count(statement->head))};
    const Syntax *item = statement->head;

    for (; item && item->kind == SYNTAX_KEYWORD; item = item->next) {
        const Syntax *range = item->first;

        if (range->kind != SYNTAX_RANGE || !range->first || !range->second)
            fail(scope, item->span, "an index is written I = first:last or I = first:last:step");
        header.loops[header.rank++] =
            resolve_counter(scope, item, statement->type,
                            (const Syntax *[]){range->first, range->second, range->third});
        for (int i = 0; i < header.rank - 1; i++)
            if (header.loops[i].variable == header.loops[header.rank - 1].variable)
                fail(scope, item->span, "%s is an index already", item->text);
    }
    if (header.rank == 0 || (item && item->next))
        fail(scope, item ? item->span : statement->span,
             "expected indices, as in I = 1:N, and after them at most one mask");
    header.mask = item;
    item = statement->head;
    for (int i = 0; i < header.rank; i++, item = item->next)
        counter_open(scope, item, &header.loops[i]);
    return header;
}

typedef struct {
    const Symbol *variable;
    int uses, dimensions;
} Standing;

static bool note_standing(const Expr *expr, void *data)
{
    Standing *standing = data;

    for (int i = 0; expr->kind == EXPR_ELEMENT && expr->count > 1 && i < expr->count; i++)
        if (expr_mentions(expr->operands[i], standing->variable)) {
            standing->uses++;
            standing->dimensions += i;
        }
    return true;
}

static double mean_dimension(const Loop *loop, Block body)
{
    Standing standing = {.variable = loop->variable};

    block_walk_exprs(body, note_standing, &standing);
    return standing.uses > 0 ? (double)standing.dimensions / standing.uses : HIGHEST_RANK;
}

static int by_dimension(const void *a, const void *b, void *body)
{
    double first = mean_dimension(a, *(Block *)body), second = mean_dimension(b, *(Block *)body);

    return (first > second) - (first < second);
}

void order_counters(Header header, Block body)
{
    g_qsort_with_data(header.loops, header.rank, sizeof(Loop), by_dimension, &body);
}
