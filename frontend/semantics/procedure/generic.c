/* A generic is a name with a list of specific procedures. Operators and assignment are generics
 * too, under such spellings as OPERATOR(+). */
#include "frontend/semantics/procedure/generic.h"

#include "frontend/semantics/array/overlap.h"
#include "frontend/semantics/array/temporary.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/literal.h"
#include "frontend/semantics/module.h"
#include "frontend/semantics/procedure/call.h"
#include "frontend/semantics/procedure/interface.h"
#include "frontend/semantics/types.h"

#include <string.h>

static const struct {
    const char *spelling, *synonym;
} operators[] = {
    [OP_ADD] = {"OPERATOR(+)", NULL},
    [OP_SUBTRACT] = {"OPERATOR(-)", NULL},
    [OP_MULTIPLY] = {"OPERATOR(*)", NULL},
    [OP_DIVIDE] = {"OPERATOR(/)", NULL},
    [OP_POWER] = {"OPERATOR(**)", NULL},
    [OP_CONCATENATE] = {"OPERATOR(//)", NULL},
    [OP_LT] = {"OPERATOR(<)", "OPERATOR(.LT.)"},
    [OP_LE] = {"OPERATOR(<=)", "OPERATOR(.LE.)"},
    [OP_EQ] = {"OPERATOR(==)", "OPERATOR(.EQ.)"},
    [OP_NE] = {"OPERATOR(/=)", "OPERATOR(.NE.)"},
    [OP_GE] = {"OPERATOR(>=)", "OPERATOR(.GE.)"},
    [OP_GT] = {"OPERATOR(>)", "OPERATOR(.GT.)"},
    [OP_AND] = {"OPERATOR(.AND.)", NULL},
    [OP_OR] = {"OPERATOR(.OR.)", NULL},
    [OP_EQV] = {"OPERATOR(.EQV.)", NULL},
    [OP_NEQV] = {"OPERATOR(.NEQV.)", "OPERATOR(.XOR.)"},
    [OP_NEGATE] = {"OPERATOR(-)", NULL},
    [OP_NOT] = {"OPERATOR(.NOT.)", NULL},
};

const char *generic_spelling(const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++)
        if (g_strcmp0(text, operators[i].synonym) == 0)
            return operators[i].spelling;
    return text;
}

/* ---- Declaring ---- */

/* A generic may share its name with one of its specifics, or with a type. */
static Name *generic_copy(Scope *scope, const Name *original)
{
    Name *copy = arena_copy(scope->arena, original, sizeof *original);

    copy->specifics = arena_list(scope->scratch);
    if (original->specifics)
        list_include_all(copy->specifics, original->specifics);
    return copy;
}

Name *generics_merged(Scope *scope, const Name *first, const Name *second)
{
    bool is_more = second->interface || second->symbol.kind != SYMBOL_VARIABLE;
    Name *merged = generic_copy(scope, is_more ? second : first);

    list_include_all(merged->specifics, (is_more ? first : second)->specifics);
    return merged;
}

void declare_generic(Scope *scope, const Syntax *syntax)
{
    const char *spelling = generic_spelling(syntax->text);
    Name *name = scope_find(scope, spelling);

    if (syntax->kind != SYNTAX_NAME || syntax->next)
        fail(scope, syntax->span, "an INTERFACE has one name, or none");
    if (name && name->scope != scope && (name->specifics || used_find(scope->used, spelling))) {
        scope_shadow(scope, spelling, generic_copy(scope, name));
        return;
    }
    name = scope_declare(scope, spelling, syntax->span);
    if (!name->specifics)
        name->specifics = arena_list(scope->scratch);
}

/* ---- Choosing ---- */

/* Later specifics are those of inner scopes. An elemental one comes after all others. */
Name *choose_specific(Scope *scope, const Name *generic, Arguments arguments, Span span)
{
    Name *elemental = NULL;

    for (guint i = generic->specifics->len; i-- > 0;) {
        Name *specific = generic->specifics->pdata[i];
        Arguments ordered;
        Span where = span;

        if (associate(scope, specific, arguments, true, &ordered, &where))
            continue;
        if (!is_elemental(specific))
            return specific;
        elemental = elemental ? elemental : specific;
    }
    return elemental;
}

static const Name *generic_named(const Scope *scope, const char *spelling)
{
    const Name *generic = scope_is_alone(scope) ? NULL : scope_find(scope, spelling);

    return generic && generic->specifics ? generic : NULL;
}

static Arguments operands_of(Scope *scope, const Syntax *left, const Syntax *right)
{
    Arguments operands = {NEW_ARRAY(scope->scratch, Argument, 2), 0};

    if (left)
        operands.items[operands.count++] = resolve_argument(scope, left);
    if (right)
        operands.items[operands.count++] = resolve_argument(scope, right);
    return operands;
}

const Expr *defined_operation(Scope *scope, const Syntax **syntax)
{
    const Syntax *operation = *syntax;
    bool is_intrinsic = operation->kind != SYNTAX_DEFINED;
    const Name *generic = generic_named(
        scope, is_intrinsic ? operators[operation->op].spelling
                            : arena_printf(scope->scratch, "OPERATOR(%s)", operation->text));

    if (!generic && !is_intrinsic)
        fail(scope, operation->span, "%s is not an operator, and no interface here defines it",
             operation->text);
    if (!generic)
        return NULL;
    Arguments operands = operands_of(scope, operation->first, operation->second);
    Name *specific = choose_specific(scope, generic, operands, operation->span);

    if (specific)
        return call_function(scope, specific, operands, operation->span);
    if (!is_intrinsic)
        fail(scope, operation->span, "no procedure for %s takes these operands", operation->text);
    Syntax *resolved = arena_copy(scope->scratch, operation, sizeof *operation);

    resolved->first = argument_syntax(scope, &operands.items[0]);
    resolved->second = operands.count > 1 ? argument_syntax(scope, &operands.items[1]) : NULL;
    *syntax = resolved;
    return NULL;
}

/* The right side is a value, which must not change while the left is defined. */
static void protect_value(Scope *scope, const Actual *target, Argument *value)
{

    Array array = value->actual.rank > 0 ? resolve_array(scope, argument_syntax(scope, value))
                                         : (Array){.element = value->actual.value};

    if (!target->variable || !expr_reads(array.element, target->value))
        return;
    if (array.shape.rank > 0) {
        array = hoisted_duplicate(scope, array);
        value->actual = (Actual){array.element, array.shape, .rank = array.shape.rank};
    } else if (value->actual.variable) {
        value->actual = (Actual){.value = hoisted_value(scope, "VALUE", array.element)};
    }
}

Name *assigning_procedure(Scope *scope, const Statement *statement, Arguments *sides)
{
    const Name *generic = generic_named(scope, "ASSIGNMENT(=)");

    if (!generic)
        return NULL;
    Frame outer = frame_open(scope);

    *sides = operands_of(scope, statement->head, statement->items);
    Frame own = frame_close(scope, outer);
    Name *specific = choose_specific(scope, generic, *sides, statement->span);

    if (specific)
        frame_spill(scope, own, statement->span);
    return specific;
}

bool defined_assignment(Scope *scope, const Statement *statement, Block *block)
{
    Arguments sides;
    Name *specific = assigning_procedure(scope, statement, &sides);

    if (specific) {
        protect_value(scope, &sides.items[0].actual, &sides.items[1]);
        *block = call_subroutine(scope, specific, sides, statement->span);
    }
    return specific;
}

Stmt *defined_store(Scope *scope, Name *procedure, const Expr *target, const Expr *value, Span span)
{
    Syntax place = {SYNTAX_RESOLVED, .span = span};
    Argument sides[] = {
        {.syntax = &place, .actual = {target, .variable = true}},
        {.syntax = &place,
         .actual = {.value = variable_of(value) ? expr_parens(scope->arena, value) : value}},
    };

    return call_subroutine(scope, procedure, (Arguments){sides, 2}, span).items[0];
}
