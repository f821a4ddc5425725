/* No statement can run before a declaration. So such a local array is allocated by the unit's first
 * statements, and such a result takes its size from what the caller passes. The syntax that says
 * so keeps in `second` what it replaces, since the caller needs that. */
#include "frontend/semantics/automatic.h"

#include "frontend/part.h"
#include "frontend/semantics/array/block.h"
#include "frontend/semantics/array/execute.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/object/actual.h"
#include "frontend/semantics/object/allocation.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

static bool has_call(const Syntax *syntax)
{
    return syntax &&
           (syntax->kind == SYNTAX_APPLY || has_call(syntax->first) || has_call(syntax->second));
}

static bool needs_statements(Scope *scope, const Syntax *bound)
{
    if (!has_call(bound))
        return false;
    if (bound->kind == SYNTAX_RANGE)
        return needs_statements(scope, bound->first) || needs_statements(scope, bound->second);
    Folding outer = folding_open(scope);

    return !folding_result(scope, &outer, resolve(scope, bound));
}

Block allocate_as_declared(Scope *scope, Name *name)
{
    Span span = name->symbol.span;
    Syntax *object = syntax_of_name(scope, name, span), *deferred = NULL;

    if (name->shape)
        object = syntax_copy(scope, (Syntax){SYNTAX_APPLY, .span = span, .first = object,
                                             .second = (Syntax *)name->shape});
    for (const Syntax *bounds = name->shape; bounds; bounds = bounds->next)
        deferred = syntax_copy(scope, (Syntax){SYNTAX_RANGE, .span = span, .next = deferred});
    name->shape = deferred;
    name->symbol.allocatable = true;
    name_complete(scope, name);
    return resolve_allocation(scope, &(Statement){STATEMENT_ALLOCATE, .keyword = "ALLOCATE",
                                                  .span = span, .head = object});
}

static Syntax *bounds_as_passed(Scope *scope, Name *result, const Syntax *bounds, int dimension)
{
    if (!bounds)
        return NULL;
    Syntax *copy = syntax_copy(scope, *bounds);

    if (bounds->kind != SYNTAX_RANGE && needs_statements(scope, bounds)) {
        Actual *upper = NEW(scope->scratch, Actual);

        upper->value = expr_name(scope->arena, symbol_bound(scope->arena, &result->symbol,
                                                            PART_UPPER, dimension, scope->index));
        *copy = (Syntax){SYNTAX_RESOLVED, .actual = upper, .span = bounds->span,
                         .second = (Syntax *)bounds};
    }
    copy->next = bounds_as_passed(scope, result, bounds->next, dimension + 1);
    return copy;
}

static void size_as_passed(Scope *scope, Name *result)
{
    const Syntax *length =
        result->type && result->type->keyword == KEYWORD_CHARACTER ? declared_length(result) : NULL;

    if (needs_statements(scope, length))
        result->length = syntax_copy(
            scope, (Syntax){SYNTAX_STAR, .span = length->span, .second = (Syntax *)length});
    result->shape = bounds_as_passed(scope, result, result->shape, 0);
}

void automatic_step(Scope *scope, void *data)
{
    Name *name = data;
    const Syntax *bounds = name->shape;

    if (name->state != NAME_PENDING || name->symbol.dummy || name->initializer ||
        name->symbol.saved || scope->unit->entries->len > 1 || scope->unit->fragment ||
        (scope->unit->kind != UNIT_SUBROUTINE && scope->unit->kind != UNIT_FUNCTION))
        return;
    if (name->symbol.result) {
        size_as_passed(scope, name);
        return;
    }
    while (bounds && !needs_statements(scope, bounds))
        bounds = bounds->next;
    if (!bounds)
        return;
    Frame outer = frame_open(scope);
    Block allocation = allocate_as_declared(scope, name);

    allocation = frame_around(scope, frame_close(scope, outer), allocation);
    block_locate(allocation, name->symbol.span);
    block_append(scope->arena, &scope->unit->body, allocation);
}
