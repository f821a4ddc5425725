/* The variables of a BLOCK are locals of the unit, which a layer of its table of names hides from
 * the rest. One that must be made anew on each entry is allocated then. An associate name stands
 * for its selector's syntax where that keeps its meaning; else it is a pointer or a copy. */
#include "frontend/semantics/layer.h"

#include "frontend/part.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/array/assign.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/automatic.h"
#include "frontend/semantics/data.h"
#include "frontend/semantics/declare.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/object/actual.h"
#include "frontend/semantics/object/pointer.h"
#include "frontend/semantics/procedure/interface.h"
#include "frontend/semantics/types.h"

Block layer_release(Scope *scope)
{
    Block block = NO_STATEMENTS;

    for (guint i = 0; i < scope->layer->allocatables->len; i++) {
        const Expr *object = expr_name(scope->arena, scope->layer->allocatables->pdata[i]);

        block_append(scope->arena, &block,
                     block_under(scope, is_allocated(scope, object),
                                 block_of(scope->arena, deallocation_of(scope, object))));
    }
    return block;
}

/* ---- BLOCK ---- */

static bool is_constant(Scope *scope, const Syntax *bound)
{
    if (!bound || bound->kind == SYNTAX_STAR)
        return true;
    if (bound->kind == SYNTAX_RANGE)
        return is_constant(scope, bound->first) && is_constant(scope, bound->second);
    Frame outer = frame_open(scope);
    bool constant = fold(scope, resolve(scope, bound)) != NULL;

    frame_close(scope, outer);
    return constant;
}

static bool is_made_on_entry(Scope *scope, const Name *name)
{
    if (name->parameter || name->initializer || name->symbol.saved || name->external ||
        symbol_is_dynamic(&name->symbol))
        return false;
    for (const Syntax *bounds = name->shape; bounds; bounds = bounds->next)
        if (!is_constant(scope, bounds))
            return true;
    return name->type && name->type->keyword == KEYWORD_TYPE &&
           resolve_type(scope, name->type, NULL).record->has_defaults;
}

static void declare_locals(Scope *scope, const GPtrArray *statements)
{
    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        StatementKind kind = statement->kind;

        if (statement->broken)
            abandon(scope);
        if (kind >= STATEMENT_COMMON || kind == STATEMENT_IMPLICIT ||
            kind == STATEMENT_IMPLICIT_NONE)
            fail(scope, statement->span, "%s cannot stand in a BLOCK", statement->keyword);
        declare(scope, statement);
    }
    for (guint i = 0; i < statements->len; i++)
        connect_procedures(scope, statements->pdata[i]);
}

Block resolve_block(Scope *scope, const Statement *statement)
{
    guint first = scope->names->len;
    Frame outer = frame_open(scope);

    declare_locals(scope, statement->body);
    for (guint i = first, end = scope->names->len; i < end; i++) {
        Name *name = scope->names->pdata[i];
        Span span = name->symbol.span;

        if (name->type && name->type->keyword == KEYWORD_CHARACTER &&
            !is_constant(scope, declared_length(name)))
            refuse(scope, span, "strings in a BLOCK whose length is not constant");
        if (is_made_on_entry(scope, name))
            hoist_all(scope, allocate_as_declared(scope, name), span);
        name_complete(scope, name);
        name->layered = true;
        if (name->initializer)
            initialize_from_declaration(scope, name);
        if (name->symbol.allocatable && !name->symbol.saved && !name->symbol.made)
            g_ptr_array_add(scope->layer->allocatables, name);
    }

    /* A branch may have left the block before its end. */
    Block entry = layer_release(scope);

    block_append(scope->arena, &entry,
                 frame_around(scope, frame_close(scope, outer), NO_STATEMENTS));
    return entry;
}

/* ---- ASSOCIATE ---- */

static bool has_range(const Syntax *designator)
{
    for (; designator; designator = designator->first)
        for (const Syntax *subscript = designator->second; subscript; subscript = subscript->next)
            if (subscript->kind == SYNTAX_RANGE)
                return true;
    return false;
}

/* A designator that keeps its meaning, whatever becomes of its subscripts and its spelling. */
static Syntax *frozen(Scope *scope, const Syntax *designator)
{
    if (designator->kind == SYNTAX_NAME)
        return syntax_of_name(scope, scope_find(scope, designator->text), designator->span);
    Syntax *copy = syntax_copy(scope, *designator), **next = &copy->second;

    copy->first = frozen(scope, designator->first);
    for (const Syntax *subscript = designator->second; subscript; subscript = subscript->next) {
        const Expr *value =
            hoisted_value(scope, "AT", resolve_index(scope, subscript, "a subscript"));

        *next = syntax_of_name(scope, name_of(value->symbol), subscript->span);
        next = &(*next)->next;
    }
    return copy;
}

/* Makes the name a variable of its own: a pointer to the selector, or a copy of its value. */
static Block associate_variable(Scope *scope, Name *name, const Actual *selector, Syntax *syntax)
{
    Symbol *symbol = &name->symbol;
    bool points = selector->variable && !selector->sweep.indexed;

    symbol->type = selector->value->type;
    symbol->deferred_length = type_size(symbol->type) < 0;
    symbol->pointer = points;
    symbol->allocatable = !points && (selector->rank > 0 || symbol->deferred_length);
    if (symbol->deferred_length)
        symbol->type.length = NULL;
    if (selector->rank > 0)
        symbol_describe(scope->arena, symbol, selector->rank, NULL, scope->index);
    if (points)
        variable_of(selector->value)->symbol.target = true;
    g_ptr_array_add(scope->names, name);
    Statement statement = {points ? STATEMENT_POINTER_ASSIGNMENT : STATEMENT_ASSIGNMENT,
                           .keyword = "ASSOCIATE", .span = syntax->span,
                           .head = syntax_of_name(scope, name, symbol->span), .items = syntax};

    return points ? resolve_pointing(scope, &statement) : resolve_assignment(scope, &statement);
}

static Name *associate_name(Scope *scope, const Syntax *association)
{
    Syntax *syntax = association->first;
    Name *name = name_new(scope, association->text, association->span);
    Frame outer = frame_open(scope);
    Actual selector = resolve_actual(scope, syntax);
    const Expr *value = selector.value;

    frame_close(scope, outer);
    name->state = NAME_COMPLETE;
    name->holds_data = name->layered = true;
    if (!selector.variable || selector.sweep.rank > 0 || has_range(syntax) ||
        symbol_is_through_pointer(value->symbol) || value->symbol->deferred_length)
        hoist_all(scope, associate_variable(scope, name, &selector, syntax), syntax->span);
    else if (syntax->kind == SYNTAX_NAME)
        return scope_find(scope, syntax->text);
    else
        name->selector = frozen(scope, syntax);
    return name;
}

Block resolve_associate(Scope *scope, const Statement *statement)
{
    GPtrArray *names = arena_list(scope->scratch);
    Frame outer = frame_open(scope);
    guint i = 0;

    for (const Syntax *association = statement->head; association; association = association->next)
        g_ptr_array_add(names, associate_name(scope, association));
    for (const Syntax *association = statement->head; association; association = association->next)
        scope_shadow(scope, association->text, names->pdata[i++]);
    return frame_around(scope, frame_close(scope, outer), NO_STATEMENTS);
}

static void substitute_in(Scope *scope, Syntax *syntax)
{
    for (; syntax; syntax = syntax->next) {
        const Name *name = syntax->kind == SYNTAX_NAME ? scope_find(scope, syntax->text) : NULL;

        if (name && name->selector) {
            Syntax place = *syntax;

            *syntax = *name->selector;
            syntax->span = place.span;
            syntax->next = place.next;
            continue;
        }
        substitute_in(scope, syntax->first);
        substitute_in(scope, syntax->second);
        substitute_in(scope, syntax->third);
    }
}

void substitute_selectors(Scope *scope, Statement *statement)
{
    substitute_in(scope, statement->type);
    substitute_in(scope, statement->head);
    substitute_in(scope, statement->items);
    if (statement->action)
        substitute_selectors(scope, statement->action);
    for (guint i = 0;
         statement->body && statement->kind > STATEMENT_END && i < statement->body->len; i++)
        substitute_selectors(scope, statement->body->pdata[i]);
}
