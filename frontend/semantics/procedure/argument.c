/* Resolves each actual argument once, before it is known which procedure gets it. */
#include "frontend/semantics/procedure/argument.h"

#include "frontend/part.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/intrinsic_call.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/procedure/host.h"
#include "frontend/semantics/procedure/interface.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/walk.h"

#include <string.h>

/* ---- Resolving ---- */

static Name *passed_procedure(Scope *scope, Name *name, const Syntax *syntax)
{
    if (name->symbol.kind == SYMBOL_STATEMENT_FUNCTION)
        fail(scope, syntax->span, "the statement function %s cannot be an argument", syntax->text);
    if (name->specifics && !name->interface)
        fail(scope, syntax->span, "%s is generic; pass one of its specific procedures",
             syntax->text);
    if (name->intrinsic) {
        name = stand_in(scope, name);
        define_passed_intrinsic(scope, name, syntax->span);
        return name;
    }
    return own_procedure(scope, name, syntax->span);
}

Argument resolve_argument(Scope *scope, const Syntax *syntax)
{
    Argument argument = {.syntax = syntax};

    if (syntax->kind == SYNTAX_KEYWORD) {
        argument.keyword = syntax->text;
        argument.syntax = syntax = syntax->first;
    }
    Name *name = syntax->kind == SYNTAX_NAME ? name_referenced(scope, syntax) : NULL;

    if (syntax->kind == SYNTAX_STAR && syntax->first) {
        argument.actual.value = label_expr(scope, syntax->first);
    } else if (name && name_is_procedure(name)) {
        argument.procedure = passed_procedure(scope, name, syntax);
        argument.actual.value = procedure_value(scope, argument.procedure, syntax->span);
    } else {
        /* A name that is only passed on may yet turn out to be a procedure. */
        bool held_data = name && name->holds_data;

        argument.actual = resolve_actual(scope, syntax);
        if (name)
            name->holds_data = held_data;
    }
    return argument;
}

Arguments resolve_arguments(Scope *scope, const Syntax *list)
{
    Arguments arguments = {NEW_ARRAY(scope->scratch, Argument, syntax_count(list)), 0};

    for (; list; list = list->next)
        arguments.items[arguments.count++] = resolve_argument(scope, list);
    return arguments;
}

Syntax *argument_syntax(Scope *scope, const Argument *argument)
{
    Syntax *syntax = arena_copy(scope->scratch, argument->syntax, sizeof(Syntax));

    if (syntax->kind > SYNTAX_NAME)
        *syntax = (Syntax){.kind = SYNTAX_RESOLVED,
                           .span = syntax->span,
                           .actual = arena_copy(scope->scratch, &argument->actual, sizeof(Actual))};
    syntax->next = NULL;
    return syntax;
}

/* ---- Associating ---- */

static const char *rank_text(Scope *scope, int rank)
{
    return rank == 0 ? "a scalar" : arena_printf(scope->scratch, "an array of rank %d", rank);
}

static bool is_same_type(Type a, Type b)
{
    return a.base == TYPE_CHARACTER ? b.base == TYPE_CHARACTER : type_equal(a, b);
}

/* An array whose bounds are declared takes the elements from its argument on, in any shape. */
static bool has_right_rank(const Actual *actual, const Symbol *dummy, bool exact)
{
    const Expr *value = actual->value;

    if (exact || dummy->rank == 0 || dummy->assumed_shape || symbol_is_dynamic(dummy))
        return actual->rank == dummy->rank;
    return actual->rank > 0 || value->kind == EXPR_ELEMENT || value->type.base == TYPE_CHARACTER;
}

/* What the argument must be, if it is not; else NULL. */
static const char *requirement(Scope *scope, const Argument *argument, const Symbol *dummy,
                               bool elemental, bool exact)
{
    const Expr *value = argument->actual.value;

    if (!dummy || value->kind == EXPR_LABEL)
        return !dummy == (value->kind == EXPR_LABEL) ? NULL : dummy ? "no label" : "a *label";
    const Name *name = name_of(dummy);

    if (name_is_procedure(name) && !argument->procedure)
        return value->kind == EXPR_NAME && value->symbol->dummy && !exact ? NULL : "a procedure";
    if (argument->procedure && !name_is_procedure(name))
        return exact || dummy->rank > 0 || dummy->intent ? "data, not a procedure" : NULL;
    if (argument->procedure || value->type.base == TYPE_NONE || dummy->type.base == TYPE_NONE ||
        (is_typeless(argument->syntax) && !exact))
        return NULL;
    if (!is_same_type(value->type, dummy->type))
        return arena_printf(scope->scratch, "%s, not %s", type_name(scope, dummy->type),
                            type_name(scope, value->type));
    if (!elemental && !has_right_rank(&argument->actual, dummy, exact))
        return arena_printf(scope->scratch, "%s, not %s", rank_text(scope, dummy->rank),
                            rank_text(scope, argument->actual.rank));
    if (exact && symbol_is_dynamic(dummy) && expr_is_reference(value) &&
        (dummy->allocatable ? !value->symbol->allocatable : value->symbol->allocatable))
        return dummy->pointer ? "a POINTER" : "ALLOCATABLE";
    if (!exact && (dummy->intent & INTENT_OUT) && !argument->actual.variable)
        return "a variable, since it may be changed";
    return NULL;
}

static int position_of(const Entry *entry, int count, const char *keyword)
{
    for (int i = 0; i < count; i++)
        if (entry->dummies->pdata[i] &&
            strcmp(((const Symbol *)entry->dummies->pdata[i])->name, keyword) == 0)
            return i;
    return -1;
}

static const char *put_in_order(Scope *scope, const Entry *entry, Arguments given,
                                Arguments ordered, Span *where)
{
    for (int i = 0; i < given.count; i++) {
        const char *keyword = given.items[i].keyword;
        int position = keyword ? position_of(entry, ordered.count, keyword) : i;

        *where = given.items[i].syntax->span;
        if (!keyword && i > 0 && given.items[i - 1].keyword)
            return "an argument that follows one with a keyword needs a keyword too";
        if (position < 0)
            return arena_printf(scope->scratch, "%s has no argument %s", entry->name, keyword);
        if (position >= ordered.count)
            return arena_printf(scope->scratch, "%s takes %d argument%s, not %d", entry->name,
                                ordered.count, ordered.count == 1 ? "" : "s", given.count);
        if (ordered.items[position].syntax)
            return arena_printf(scope->scratch, "the argument %s is given twice", keyword);
        ordered.items[position] = given.items[i];
    }
    return NULL;
}

const char *associate(Scope *scope, Name *procedure, Arguments given, bool exact,
                      Arguments *ordered, Span *where)
{
    Span call = *where;
    const Entry *entry = interface_of(scope, procedure, call);
    int count = (int)(entry->dummies->len - procedure->interface->captures->len);

    *ordered = (Arguments){NEW_ARRAY(scope->scratch, Argument, count), count};
    const char *fault = put_in_order(scope, entry, given, *ordered, where);

    for (int i = 0; i < count && !fault; i++) {
        const Symbol *dummy = entry->dummies->pdata[i];
        const Argument *argument = &ordered->items[i];
        const char *wanted =
            argument->syntax ? requirement(scope, argument, dummy, is_elemental(procedure), exact)
            : dummy && dummy->optional ? NULL
                                       : "given";

        *where = argument->syntax ? argument->syntax->span : call;
        if (wanted)
            fault = arena_printf(scope->scratch, "the argument %s of %s must be %s",
                                 dummy ? dummy->name : "*", entry->name, wanted);
    }
    return fault;
}

/* ---- Passing ---- */

const Expr *pass_argument(Scope *scope, const Argument *argument, const Symbol *dummy, Block *after)
{
    Actual actual = argument->actual;

    if (!actual.value)
        return expr_intrinsic(scope->arena, INTRINSIC_ABSENT, (Type){0}, 0, NULL);
    if (argument->procedure || actual.value->kind == EXPR_LABEL)
        return actual.value;
    if (dummy && dummy->by_value && actual.variable)
        return expr_parens(scope->arena, actual.value);
    return pass_actual(scope, &actual, dummy, after);
}
