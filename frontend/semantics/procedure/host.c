/* Lambda lifting (Johnsson, 1985). The variables of a procedure that its internal procedures use
 * become hidden arguments of these, so the analysis sees every access, and all stay re-entrant:
 *
 *     SUBROUTINE OUTER(A, N)             SUBROUTINE OUTER(A, N)
 *       CALL INNER(1)             =>       CALL INNER(1, A, N)
 *     CONTAINS                           SUBROUTINE INNER(I, A, N)
 *       SUBROUTINE INNER(I)                A(I) = N
 *         A(I) = N
 *
 * Calls are resolved before the bodies that they call, so what is used is told from the syntax.
 * Static variables, as all of a main program's are, need no argument: see shared.c. */
#include "frontend/semantics/procedure/host.h"

#include "frontend/part.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/hpf/hpf.h"
#include "frontend/semantics/reference.h"
#include "frontend/semantics/types.h"
#include "frontend/semantics/unit.h"
#include "frontend/walk.h"

#include <string.h>

/* ---- Names in the syntax ---- */

/* `applied`: it stands where a procedure could, before arguments or after CALL. */
typedef void MentionVisitor(const Syntax *name, bool applied, void *data);

typedef struct {
    MentionVisitor *visit;
    void *data;
} Mentions;

static void visit_syntax(const Mentions *mentions, const Syntax *syntax, bool applied)
{
    for (; syntax; syntax = syntax->next) {
        if (syntax->kind == SYNTAX_NAME)
            mentions->visit(syntax, applied, mentions->data);
        if (syntax->kind == SYNTAX_LIST || syntax->kind == SYNTAX_CONSTRUCTOR)
            for (const Syntax *item = syntax->first; item; item = item->next)
                if (item->kind == SYNTAX_KEYWORD)
                    mentions->visit(item, false, mentions->data);
        visit_syntax(mentions, syntax->first,
                     syntax->kind == SYNTAX_APPLY &&
                         !(syntax->second && syntax->second->kind == SYNTAX_RANGE));
        visit_syntax(mentions, syntax->second, false);
        visit_syntax(mentions, syntax->third, false);
    }
}

static void visit_statement(const Mentions *mentions, const Statement *statement)
{
    StatementKind kind = statement->kind;

    if (kind == STATEMENT_CONTAINS || kind == STATEMENT_INTERFACE || kind == STATEMENT_USE ||
        kind == STATEMENT_IMPLICIT || statement->broken)
        return;
    if (kind == STATEMENT_DO || kind == STATEMENT_GOTO || kind == STATEMENT_ASSIGN)
        visit_syntax(mentions, statement->name, false);
    for (const Syntax *item = statement->items; item && kind == STATEMENT_NAMELIST;
         item = item->next)
        mentions->visit(item, false, mentions->data);
    visit_syntax(mentions, statement->type, false);
    for (const Syntax *attribute = statement->head; attribute && kind == STATEMENT_DECLARATION;
         attribute = attribute->next)
        if (strcmp(attribute->text, "DIMENSION") == 0)
            visit_syntax(mentions, attribute->first, false);
    if (kind > STATEMENT_ENTRY || kind == STATEMENT_ELSEWHERE)
        visit_syntax(mentions, statement->head, kind == STATEMENT_CALL);
    visit_syntax(mentions, statement->items, false);
    if (statement->action)
        visit_statement(mentions, statement->action);
    for (guint i = 0; statement->body && kind > STATEMENT_END && i < statement->body->len; i++)
        visit_statement(mentions, statement->body->pdata[i]);
}

static void visit_names(const Scope *scope, MentionVisitor *visit, void *data)
{
    for (guint i = 0; i < scope->statements->len; i++)
        visit_statement(&(Mentions){visit, data}, scope->statements->pdata[i]);
}

/* ---- What each procedure needs ---- */

typedef struct {
    Scope *inner;
    GHashTable *implicit; /* the spellings that the host uses as it would a variable's */
    GPtrArray *callees;   /* of Scope: the other internal procedures that it names */
    GPtrArray *groups;    /* of Name: the host's NAMELIST groups, likewise */
} Needs;

static void note_implicit(const Syntax *name, bool applied, void *implicit)
{
    if (!applied)
        g_hash_table_add(implicit, (void *)name->text);
}

static bool is_static(const Name *variable)
{
    const Symbol *symbol = &variable->symbol;

    return variable->parameter || symbol->saved || variable->initializer ||
           (symbol->storage && !symbol->result);
}

/* A bound as it was when the host began; NULL if it is constant, or there is none to pass. */
static Name *bound_variable(Name *array, int dimension, bool upper)
{
    Scope *host = array->scope;
    const Symbol *symbol = &array->symbol;
    const Expr *whole = expr_name(host->arena, symbol);

    if (symbol_is_dynamic(symbol) ||
        (upper && (symbol->assumed_shape || !symbol->dimensions[dimension].upper)))
        return NULL;
    return variable_of((upper ? array_upper : array_lower)(host, whole, dimension, symbol->span));
}

static void capture(Scope *inner, Name *variable, Span span)
{
    Scope *host = inner->host;

    variable->captured = true;
    if (host->unit->kind == UNIT_PROGRAM)
        return;
    if (variable->symbol.storage && !symbol_in_common(&variable->symbol) &&
        !variable->symbol.saved && (host->unit->recursive || variable->symbol.result))
        refuse(host, span,
               "a recursive host's variables that share storage, in internal procedures,");
    if (is_static(variable))
        return;
    if (!name_is_procedure(variable) && !(variable->symbol.dummy && !variable->holds_data))
        name_type(host, variable, span);
    for (int i = 0; i < 2 * variable->symbol.rank; i++)
        if (bound_variable(variable, i / 2, i % 2))
            list_include(inner->captures, bound_variable(variable, i / 2, i % 2));
    list_include(inner->captures, variable);
}

static void note_need(const Syntax *mention, bool applied, void *data)
{
    Needs *needs = data;
    Scope *inner = needs->inner, *host = inner->host;
    const char *spelling = mention->text;
    Name *name = scope_find(inner, spelling);

    if (!name && !applied && g_hash_table_contains(needs->implicit, spelling))
        name = scope_name(host, spelling, mention->span);
    if (!name || name->scope != host || g_hash_table_lookup(host->table, spelling) != name)
        return;
    if (name->interface && name->interface->unit->host == host->unit && !name->modelled) {
        list_include(needs->callees, name->interface);
    } else if (name->symbol.kind == SYMBOL_NAMELIST) {
        list_include(needs->groups, name);
        for (guint i = 0; i < name->symbol.members->len; i++)
            if (name_of(name->symbol.members->pdata[i])->scope == host)
                capture(inner, name->symbol.members->pdata[i], mention->span);
    } else if (name->symbol.dummy || (name->symbol.kind == SYMBOL_VARIABLE &&
                                      !name_is_procedure(name) && (!applied || name->shape))) {
        name->external |= applied && !name->shape;
        name->holds_data |= !name_is_procedure(name) && (name->type || !host->implicit_none);
        capture(inner, name, mention->span);
    }
}

static bool inherit_needs(const Needs *needs)
{
    GPtrArray *captures = needs->inner->captures;
    guint before = captures->len;

    for (guint i = 0; i < needs->callees->len; i++)
        if (needs->callees->pdata[i] != needs->inner)
            list_include_all(captures, ((const Scope *)needs->callees->pdata[i])->captures);
    return captures->len > before;
}

/* ---- Hidden dummies ---- */

static const Expr *lifted_bound(Scope *inner, Name *array, int dimension, bool upper)
{
    Name *variable = bound_variable(array, dimension, upper);
    Dimension declared = array->symbol.dimensions[dimension];

    if (variable)
        return expr_name(inner->arena, g_hash_table_lookup(inner->stand_ins, variable));
    return !upper ? declared.lower : array->symbol.assumed_shape ? NULL : declared.upper;
}

static void lift_shape(Scope *inner, Symbol *dummy, Name *array)
{
    int rank = array->symbol.rank;
    Dimension *dimensions = NEW_ARRAY(inner->arena, Dimension, rank);

    for (int i = 0; i < rank && !symbol_is_dynamic(dummy); i++)
        dimensions[i] =
            (Dimension){lifted_bound(inner, array, i, false), lifted_bound(inner, array, i, true)};
    dummy->rank = rank;
    dummy->dimensions = dimensions;
    if (symbol_is_dynamic(dummy) || dummy->assumed_shape)
        symbol_describe(inner->arena, dummy, rank, symbol_is_dynamic(dummy) ? NULL : dimensions,
                        inner->host->index);
}

static void lift(Scope *inner, Name *variable)
{
    const Symbol *original = &variable->symbol;
    bool is_visible = scope_find(inner, original->name) == variable;
    Name *dummy = is_visible ? scope_declare(inner, original->name, original->span)
                             : name_of(scope_temporary(inner, original->name, original->type));
    Symbol *symbol = &dummy->symbol;

    symbol->type = original->type;
    if (type_size(symbol->type) < 0)
        symbol->type.length = NULL;
    symbol->dummy = true;
    symbol->optional = original->optional;
    symbol->is_volatile = original->is_volatile;
    symbol->allocatable = original->allocatable;
    symbol->pointer = original->pointer;
    symbol->target = original->target;
    symbol->contiguous = original->contiguous;
    symbol->assumed_shape = original->assumed_shape;
    dummy->state = NAME_COMPLETE;
    dummy->captured = true;
    dummy->external = variable->external;
    dummy->interface = variable->interface;
    dummy->entry = variable->entry;
    dummy->modelled = variable->modelled;
    if (original->rank > 0)
        lift_shape(inner, symbol, variable);
    if (original->deferred_length)
        symbol_defer_length(inner->arena, symbol);
    hpf_lift(inner, symbol, original);
    g_hash_table_insert(inner->stand_ins, variable, dummy);
    g_ptr_array_add(((Entry *)inner->unit->entries->pdata[0])->dummies, dummy);
}

static void lift_group(Scope *inner, const Name *group)
{
    Symbol *own = &scope_declare(inner, group->symbol.name, group->symbol.span)->symbol;

    own->kind = SYMBOL_NAMELIST;
    own->members = arena_list(inner->arena);
    for (guint i = 0; i < group->symbol.members->len; i++) {
        Name *member = group->symbol.members->pdata[i];
        Name *lifted = g_hash_table_lookup(inner->stand_ins, member);

        g_ptr_array_add(own->members, lifted ? lifted : member);
    }
}

void capture_host_variables(Scope *host)
{
    guint count = host->contained->len;
    Needs *needs = NEW_ARRAY(host->scratch, Needs, count);
    GHashTable *implicit = arena_text_map(host->scratch);

    visit_names(host, note_implicit, implicit);
    for (guint i = 0; i < count; i++) {
        needs[i] = (Needs){host->contained->pdata[i], implicit, arena_list(host->scratch),
                           arena_list(host->scratch)};
        if (gather_unit(needs[i].inner))
            visit_names(needs[i].inner, note_need, &needs[i]);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (guint i = 0; i < count; i++)
            changed |= inherit_needs(&needs[i]);
    }
    for (guint i = 0; i < count; i++) {
        Scope *inner = needs[i].inner;

        for (guint k = 0; k < inner->captures->len && inner->stage != STAGE_FAILED; k++)
            lift(inner, inner->captures->pdata[k]);
        for (guint k = 0; k < needs[i].groups->len; k++)
            lift_group(inner, needs[i].groups->pdata[k]);
    }
}

/* ---- Calls ---- */

static Name *captured_in(Scope *scope, const Name *procedure, int number, Span span)
{
    Name *variable = procedure->interface->captures->pdata[number];

    if (variable->scope != scope)
        variable = g_hash_table_lookup(scope->stand_ins, variable);
    if (!variable)
        refuse(scope, span, "generics whose specifics are internal procedures");
    return variable;
}

Argument hidden_argument(Scope *scope, const Name *procedure, int number, Span span)
{
    return resolve_argument(
        scope, syntax_of_name(scope, captured_in(scope, procedure, number, span), span));
}

Name *name_for_caller(Scope *scope, const Name *procedure, Name *name, Span span)
{
    const GPtrArray *dummies = procedure->symbol.interface->dummies;
    guint position, first = dummies->len - procedure->interface->captures->len;

    return g_ptr_array_find((GPtrArray *)dummies, name, &position)
               ? captured_in(scope, procedure, (int)(position - first), span)
               : name;
}

const Expr *procedure_value(Scope *scope, const Name *procedure, Span span)
{
    const Expr *name = placed(expr_name(scope->arena, &procedure->symbol), span);
    int count = procedure->interface ? (int)procedure->interface->captures->len : 0;

    if (count == 0)
        return name;
    const GPtrArray *dummies = procedure->symbol.interface->dummies;
    const Expr **operands = NEW_ARRAY(scope->scratch, const Expr *, 1 + count);
    Block after = NO_STATEMENTS;

    /* They wait in static variables, of which there is one set. */
    if (procedure->interface->host->unit->recursive)
        fail(scope, span,
             "%s uses variables of a host that is recursive, or compiled with -fopenmp, and such "
             "procedures are not supported as arguments; move those variables to a module",
             procedure->symbol.name);
    operands[0] = name;
    for (int i = 0; i < count; i++) {
        Argument hidden = hidden_argument(scope, procedure, i, span);

        operands[1 + i] =
            pass_argument(scope, &hidden, dummies->pdata[dummies->len - count + i], &after);
    }
    return placed(expr_intrinsic(scope->arena, INTRINSIC_CLOSURE, name->type, 1 + count, operands),
                  span);
}
