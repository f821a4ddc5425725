/* Resolves and checks the formats of a distribution and the subscripts of an alignment. */
#include "frontend/semantics/hpf/mapping.h"

#include "frontend/semantics/expression.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

const char *directive_spelling(Scope *scope, const char *name)
{
    return arena_printf(scope->arena, "HPF$%s", name);
}

Name *mappable_named(Scope *scope, const Syntax *syntax)
{
    Name *name = scope_find(scope, directive_spelling(scope, syntax->text));

    if (name && !name->symbol.mapping->is_processors)
        return name;
    name = scope_find(scope, syntax->text);
    if (name)
        name_type(scope, name, syntax->span);
    if (!name || name->symbol.rank == 0 || name->parameter || name->external)
        fail(scope, syntax->span, "%s is not declared as an array or a template", syntax->text);
    return name;
}

/* What else may reach the elements, or has no plain bytes to send. */
static const char *obstacle_to_mapping(const Symbol *array)
{
    if (array->type.base == TYPE_CHARACTER || array->type.base == TYPE_DERIVED)
        return "arrays of CHARACTER or of a derived type";
    if (array->pointer || array->target)
        return "POINTER and TARGET arrays";
    if (array->storage && array->storage->overlaid)
        return "arrays that share storage with an EQUIVALENCE";
    if (array->is_volatile)
        return "VOLATILE arrays";
    if (array->result)
        return "results of functions";
    if (!array->dimensions[array->rank - 1].upper)
        return "assumed-size arrays";
    return array->rank > MOST_MAPPED_DIMENSIONS ? "arrays of more than 7 dimensions" : NULL;
}

Mapping *mapping_of(Scope *scope, Name *name, Span span)
{
    Symbol *symbol = &name->symbol;
    const Entry *entry = scope->unit->entries->pdata[0];
    const char *obstacle = symbol->rank > 0 ? obstacle_to_mapping(symbol) : NULL;

    if (obstacle)
        fail(scope, span, "%s cannot be distributed: that is not supported for %s", symbol->name,
             obstacle);
    if (!symbol->mapping) {
        symbol->mapping = NEW(scope->arena, Mapping);
        *symbol->mapping = (Mapping){
            .span = span, .subject = symbol, .is_local = entry->extrinsic != EXTRINSIC_NONE};
    }
    return symbol->mapping;
}

static void require_count(Scope *scope, const Syntax *list, const Symbol *array, const char *what)
{
    if (list && syntax_count(list) != array->rank)
        fail(scope, list->span, "%s has rank %d, but the number of %s here is %d", array->name,
             array->rank, what, syntax_count(list));
}

/* ---- DISTRIBUTE ---- */

static Deal resolve_format(Scope *scope, const Syntax *format)
{
    const Syntax *word = format->kind == SYNTAX_APPLY ? format->first : format;
    const char *text = word->kind == SYNTAX_NAME ? word->text : "";
    Deal deal = {strcmp(text, "BLOCK") == 0 ? DEAL_BLOCK : DEAL_CYCLIC, NULL};
    int64_t size = 0;

    if (format->kind == SYNTAX_STAR)
        return (Deal){DEAL_WHOLE, NULL};
    if ((deal.kind == DEAL_CYCLIC && strcmp(text, "CYCLIC") != 0) ||
        (word != format && syntax_count(format->second) != 1))
        fail(scope, format->span, "expected BLOCK, BLOCK(SIZE), CYCLIC, CYCLIC(SIZE) or *");
    if (word != format)
        deal.block = resolve_typed(scope, format->second, TYPE_INTEGER, "a block size");
    if (deal.block && expr_integer_value(deal.block, &size) && size < 1)
        fail(scope, format->second->span, "a block size must be positive");
    return deal;
}

static void resolve_distribution(Scope *scope, const MappingClauses *clauses, Mapping *mapping)
{
    const Symbol *subject = mapping->subject;
    Deal *deals = NEW_ARRAY(scope->arena, Deal, subject->rank);
    const Syntax *format = clauses->formats;
    int sides = 0;

    require_count(scope, format, subject, "formats");
    for (int d = 0; d < subject->rank; d++, format = format ? format->next : NULL) {
        deals[d] = format ? resolve_format(scope, format) : (Deal){DEAL_BLOCK, NULL};
        sides += deals[d].kind != DEAL_WHOLE;
    }
    mapping->deals = deals;
    if (!clauses->onto)
        return;

    const Name *grid = scope_find(scope, directive_spelling(scope, clauses->onto->text));

    if (!grid || !grid->symbol.mapping->is_processors)
        fail(scope, clauses->onto->span, "no PROCESSORS directive declares %s",
             clauses->onto->text);
    if (grid->symbol.rank != sides)
        fail(scope, clauses->onto->span, "%s has rank %d, but %s is distributed in %d dimension%s",
             grid->symbol.name, grid->symbol.rank, subject->name, sides, sides == 1 ? "" : "s");
    mapping->processors = &grid->symbol;
}

/* ---- ALIGN ---- */

static bool is_linear(const Expr *expr, const Symbol *index)
{
    if (expr->kind == EXPR_NAME || !expr_mentions(expr, index))
        return true;
    if (expr->kind == EXPR_BINARY)
        return expr->op <= OP_MULTIPLY && is_linear(expr->operands[0], index) &&
               is_linear(expr->operands[1], index) &&
               (expr->op != OP_MULTIPLY || !expr_mentions(expr->operands[0], index) ||
                !expr_mentions(expr->operands[1], index));
    return (expr->kind == EXPR_PARENS || expr->kind == EXPR_UNARY || expr->kind == EXPR_CONVERT) &&
           expr->operands[0]->type.base == TYPE_INTEGER && is_linear(expr->operands[0], index);
}

typedef struct {
    const MappingClauses *clauses;
    Mapping *mapping;
    Name *hidden[MOST_MAPPED_DIMENSIONS];
    const Syntax *sources[MOST_MAPPED_DIMENSIONS]; /* NULL stands for a colon */
    bool used[MOST_MAPPED_DIMENSIONS];
    bool resolved;
} Alignment;

static bool is_colon(const Syntax *source)
{
    return !source ||
           (source->kind == SYNTAX_RANGE && !source->first && !source->second && !source->third);
}

/* A triplet takes the next colon of the subject, element for element. */
static const Expr *paired_subscript(Scope *scope, Alignment *alignment, const Syntax *triplet,
                                    int t)
{
    Arena *arena = scope->arena;
    const Mapping *mapping = alignment->mapping;
    const Symbol *subject = mapping->subject;
    int d = 0;

    while (d < subject->rank && (alignment->used[d] || !is_colon(alignment->sources[d])))
        d++;
    if (d == subject->rank)
        fail(scope, triplet ? triplet->span : alignment->clauses->target->span,
             "%s has no ':' left for dimension %d of %s", subject->name, t + 1,
             mapping->target->name);
    alignment->used[d] = true;

    const Expr *steps = expr_binary(arena, OP_SUBTRACT, expr_name(arena, mapping->indices[d]),
                                    subject->dimensions[d].lower);

    if (triplet && triplet->third)
        steps = expr_binary(arena, OP_MULTIPLY, resolve_index(scope, triplet->third, "a stride"),
                            steps);
    return expr_binary(arena, OP_ADD, steps,
                       triplet && triplet->first ? resolve_index(scope, triplet->first, "a bound")
                                                 : mapping->target->dimensions[t].lower);
}

static const Expr *linear_subscript(Scope *scope, Alignment *alignment, const Syntax *syntax)
{
    const Expr *subscript = resolve_typed(scope, syntax, TYPE_INTEGER, "a subscript");
    int indices = 0;

    for (int d = 0; d < alignment->mapping->subject->rank; d++) {
        const Symbol *index = alignment->mapping->indices[d];

        if (!expr_mentions(subscript, index))
            continue;
        if (++indices > 1 || alignment->used[d] || !is_linear(subscript, index))
            fail(scope, syntax->span,
                 "a subscript in ALIGN has the form M*I + N, and each index stands in just one");
        alignment->used[d] = true;
    }
    return subscript;
}

static void subscripts_step(Scope *scope, void *data)
{
    Alignment *alignment = data;
    Mapping *mapping = alignment->mapping;
    const Syntax *syntax = alignment->clauses->subscripts;

    for (int t = 0; t < mapping->target->rank; t++, syntax = syntax ? syntax->next : NULL) {
        if (!syntax || syntax->kind == SYNTAX_RANGE)
            mapping->subscripts[t] = paired_subscript(scope, alignment, syntax, t);
        else if (syntax->kind != SYNTAX_STAR)
            mapping->subscripts[t] = linear_subscript(scope, alignment, syntax);
    }
    for (int d = 0; d < mapping->subject->rank; d++)
        if (!alignment->used[d] && is_colon(alignment->sources[d]))
            fail(scope, alignment->clauses->target->span,
                 "%s has no ':' left for dimension %d of %s; write * to keep that whole",
                 mapping->target->name, d + 1, mapping->subject->name);
    alignment->resolved = true;
}

static bool is_index(const Syntax *source)
{
    return source && source->kind == SYNTAX_NAME;
}

/* The indices hide their namesakes while the subscripts are read. */
static void resolve_alignment(Scope *scope, const MappingClauses *clauses, Mapping *mapping)
{
    const Symbol *subject = mapping->subject;
    Name *target = mappable_named(scope, clauses->target);
    Alignment alignment = {clauses, .mapping = mapping};
    const Syntax *source = clauses->sources;

    require_count(scope, source, subject, "indices");
    require_count(scope, clauses->subscripts, &target->symbol, "subscripts");
    for (const Symbol *link = &target->symbol; link;
         link = link->mapping ? link->mapping->target : NULL)
        if (link == subject)
            fail(scope, clauses->target->span, "this would align %s with itself", subject->name);
    for (const Syntax *item = source; item; item = item->next)
        if (!is_index(item) && !is_colon(item) && item->kind != SYNTAX_STAR)
            fail(scope, item->span, "expected the name of an index, ':' or '*'");
    mapping->target = &target->symbol;
    mapping->indices = NEW_ARRAY(scope->arena, const Symbol *, subject->rank);
    mapping->subscripts = NEW_ARRAY(scope->arena, const Expr *, target->symbol.rank);
    for (int d = 0; d < subject->rank; d++, source = source ? source->next : NULL) {
        Name *index = name_new(scope, is_index(source) ? source->text : "I", clauses->span);

        index->symbol.type = scope->integer;
        index->state = NAME_COMPLETE;
        mapping->indices[d] = &index->symbol;
        alignment.sources[d] = source;
        if (is_index(source))
            alignment.hidden[d] = scope_shadow(scope, index->symbol.name, index);
    }
    attempt(scope, subscripts_step, &alignment);
    for (int d = subject->rank; d-- > 0;)
        if (is_index(alignment.sources[d]))
            scope_shadow(scope, mapping->indices[d]->name, alignment.hidden[d]);
    if (!alignment.resolved) {
        mapping->target = NULL;
        abandon(scope);
    }
}

void resolve_mapping(Scope *scope, const MappingClauses *clauses, Mapping *mapping)
{
    bool distributes = clauses->distributes && (clauses->formats || !clauses->inherit);

    if (!distributes && !clauses->target)
        return;
    if (mapping->deals || mapping->target || (distributes && clauses->target))
        fail(scope, clauses->span, "%s is already distributed or aligned, on line %d",
             mapping->subject->name, span_line(mapping->span));
    if (mapping->is_template && clauses->target)
        fail(scope, clauses->span, "a template cannot be aligned; only arrays can");
    mapping->span = clauses->span;
    (distributes ? resolve_distribution : resolve_alignment)(scope, clauses, mapping);
}
