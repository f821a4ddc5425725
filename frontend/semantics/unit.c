/* The passes over a unit's statements: gather what is declared, resolve it, lay out storage, build
 * the body, and check what only the whole unit can tell. */
#include "frontend/semantics/unit.h"

#include "frontend/semantics/action.h"
#include "frontend/semantics/array/allocate.h"
#include "frontend/semantics/construct.h"
#include "frontend/semantics/data.h"
#include "frontend/semantics/declare.h"
#include "frontend/semantics/fragment.h"
#include "frontend/semantics/label.h"
#include "frontend/semantics/openmp/openmp.h"
#include "frontend/semantics/statement_function.h"
#include "frontend/semantics/storage.h"
#include "frontend/semantics/symbols.h"
#include "frontend/semantics/types.h"

#include <string.h>

static bool is_specification(const Statement *statement)
{
    return statement->kind >= STATEMENT_USE && statement->kind <= STATEMENT_EQUIVALENCE;
}

static bool is_executable(const Statement *statement)
{
    return statement->kind >= STATEMENT_IF_THEN;
}

static bool may_have_name(StatementKind kind)
{
    return kind == STATEMENT_IF_THEN || kind == STATEMENT_DO || kind == STATEMENT_SELECT ||
           kind == STATEMENT_WHERE || kind == STATEMENT_FORALL || kind == STATEMENT_BLOCK ||
           kind == STATEMENT_ASSOCIATE;
}

/* ---- Specifications ---- */

static void start_unit(Scope *scope, const Statement *first)
{
    Unit *unit = scope->unit;
    const char *name = first->name ? first->name->text : "";

    unit->span = first->span;
    unit->recursive = first->recursive || scope->dialect->recursive ||
                      (scope->dialect->openmp && !scope->dialect->no_automatic);
    scope->save_all = scope->dialect->no_automatic && !unit->recursive;
    if (first->kind == STATEMENT_SUBROUTINE || first->kind == STATEMENT_FUNCTION) {
        unit->kind = first->kind == STATEMENT_FUNCTION ? UNIT_FUNCTION : UNIT_SUBROUTINE;
    } else if (first->kind == STATEMENT_BLOCK_DATA) {
        unit->kind = UNIT_BLOCK_DATA;
    } else if (first->kind != STATEMENT_PROGRAM || !first->name) {
        unit->fragment = scope->dialect->form == FORM_FRAGMENT;
        unit->kind = unit->fragment ? UNIT_SUBROUTINE : UNIT_PROGRAM;
        name = "MAIN";
    }
    unit->name = arena_strndup(scope->arena, name, strlen(name));
    if (unit->fragment || unit->kind == UNIT_PROGRAM || unit->kind == UNIT_BLOCK_DATA) {
        Entry entry = {unit->name, unit->span, arena_list(scope->arena), NULL};

        g_ptr_array_add(unit->entries, arena_copy(scope->arena, &entry, sizeof entry));
    }
}

static void declare_step(Scope *scope, void *data)
{
    const Statement *statement = data;

    if (is_specification(statement))
        declare(scope, statement);
    else
        declare_entry(scope, statement);
}

/* Allocatable arrays wait, since their shapes have the type that this chooses. */
static void choose_index_step(Scope *scope, void *data)
{
    Name *name = data;

    if (!name->symbol.allocatable)
        name_complete(scope, name);
    if (type_equal(name->symbol.type, LONG_TYPE) && !name->symbol.made)
        scope->index = LONG_TYPE;
}

static void complete_step(Scope *scope, void *name)
{
    name_complete(scope, name);
}

static void initialize_step(Scope *scope, void *name)
{
    if (((Name *)name)->initializer)
        initialize_from_declaration(scope, name);
}

static void order_step(Scope *scope, void *name)
{
    initializers_finish(scope, name);
}

static void for_each_name(Scope *scope, Step *step)
{
    for (guint i = 0; i < scope->names->len; i++)
        attempt(scope, step, scope->names->pdata[i]);
}

/* False if so much is unknown that reading on would only report false errors. */
static bool read_specifications(Scope *scope, const GPtrArray *statements)
{
    GPtrArray *layout = arena_list(scope->scratch);
    int errors = scope->diagnostics->errors;

    for (guint i = 0; i < statements->len; i++) {
        Statement *statement = statements->pdata[i];
        StatementKind kind = statement->kind;

        if (kind == STATEMENT_COMMON || kind == STATEMENT_EQUIVALENCE)
            g_ptr_array_add(layout, statement);
        if (!is_specification(statement) && kind != STATEMENT_ENTRY &&
            kind != STATEMENT_SUBROUTINE && kind != STATEMENT_FUNCTION)
            continue;
        if (statement->broken)
            return false;
        attempt(scope, declare_step, statement);
    }
    if (scope->diagnostics->errors > errors)
        return false;
    for (guint i = 0; i < statements->len; i++)
        note_lower_bounds(scope, statements->pdata[i]);
    scope->declaring = true;
    for_each_name(scope, choose_index_step);
    for_each_name(scope, complete_step);
    lay_out_storage(scope, layout);
    for_each_name(scope, initialize_step);
    scope->declaring = false;
    return true;
}

/* ---- The body ---- */

static void read_end(Body *body)
{
    const Statement *statement = body->statement;
    const Unit *unit = body->scope->unit;

    close_all_constructs(body);
    body_emit(body, STMT_CONTINUE)->comments = body_take_comments(body);
    if (statement->name && strcmp(statement->name->text, unit->name) != 0)
        fail(body->scope, statement->name->span, "this END closes %s, not %s", unit->name,
             statement->name->text);
}

static void read_entry(Body *body)
{
    const Entry *entry = body->scope->unit->entries->pdata[++body->entries];

    if (body->construct->opener)
        fail(body->scope, body->statement->span, "ENTRY cannot stand inside a block or a loop");
    body_emit(body, STMT_ENTRY)->entry = entry;
}

static void statement_function_step(Scope *scope, void *body)
{
    declare_statement_function(scope, ((Body *)body)->statement);
}

static void statement_step(Scope *scope, void *data)
{
    Body *body = data;
    const Statement *statement = body->statement;
    StatementKind kind = statement->kind;

    if (statement->construct && !may_have_name(kind) && !statement->broken &&
        !scope->unit->fragment)
        fail(scope, statement->span, "only the first statement of a construct can have a name");
    if (is_executable(statement) && scope->unit->kind == UNIT_BLOCK_DATA)
        fail(scope, statement->span, "BLOCK DATA cannot have executable statements");
    scope->may_hoist = is_executable(statement);
    if (is_executable(statement) && kind < STATEMENT_ASSIGNMENT)
        read_construct_statement(body);
    else if (statement->broken)
        body->lost_track |=
            kind == STATEMENT_UNKNOWN || kind == STATEMENT_IF || kind == STATEMENT_ASSIGNMENT;
    else if (is_executable(statement))
        read_action(body);
    else if (kind == STATEMENT_DATA)
        initialize_from_data(scope, statement);
    else if (kind == STATEMENT_ENTRY)
        read_entry(body);
    else if (kind == STATEMENT_CONTAINS && !scope_has_errors(scope))
        refuse(scope, statement->span, "internal procedures");
    else if (kind == STATEMENT_MODULE)
        refuse(scope, statement->span, "modules");
    else if (kind == STATEMENT_END)
        read_end(body);
    else if (kind == STATEMENT_FORMAT && !statement->label)
        fail(scope, statement->span, "a FORMAT statement needs a label");
}

static void read_body(Scope *scope, const GPtrArray *statements)
{
    g_autoptr(GString) comments = g_string_new(NULL);
    Unit *unit = scope->unit;
    Construct whole = {.block = &unit->body};
    Body body = {scope, labels_new(scope->scratch), &whole, .comments = comments};
    const Statement *first_action = NULL;
    OpenMpReader *openmp = openmp_reader_new(&body);

    for (guint i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        bool is_function = !first_action && is_statement_function(scope, statement);
        bool in_body = statement->kind == STATEMENT_END || statement->kind == STATEMENT_ENTRY ||
                       (is_executable(statement) && !is_function);

        if (in_body && unit->body.count == 0 && !unit->comments)
            unit->comments = body_take_comments(&body);
        if (is_executable(statement) && !is_function && !first_action && !statement->broken)
            first_action = statement;
        if (is_specification(statement) && first_action && !unit->fragment)
            diagnose_error(scope->diagnostics, statement->span,
                           "%s must come before the first executable statement, on line %d",
                           statement->keyword, span_line(first_action->span));
        openmp_read(openmp, statement);
        body.statement = statement;
        body.position = (int)i;
        body.block = body.construct->block;
        body_add_comments(&body, statement->comments);
        label_define(&body);
        attempt(scope, is_function ? statement_function_step : statement_step, &body);
        body_settle(&body);
        body.statement = statement;
        close_labelled_loops(&body);
    }
    close_all_constructs(&body);
    labels_finish(&body);
    openmp_finish(openmp);
    if (scope->prologue.count > 0) {
        block_append(scope->arena, &scope->prologue, unit->body);
        unit->body = scope->prologue;
    }
}

Unit *resolve_unit(Scope *scope, const GPtrArray *statements, const char *path)
{
    Unit *unit = scope->unit;

    start_unit(scope, statements->pdata[0]);
    if (!read_specifications(scope, statements))
        return NULL;
    if (unit->fragment)
        fragment_prepare(scope, statements);
    read_body(scope, statements);
    if (unit->fragment && scope_has_errors(scope))
        return NULL;
    if (unit->fragment)
        fragment_finish(scope, path);
    for_each_name(scope, order_step);
    list_symbols(scope);
    share_saving(unit);
    return scope_has_errors(scope) ? NULL : unit;
}
