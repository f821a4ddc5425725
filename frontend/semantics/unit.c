/* The passes over a unit's statements: gather what is declared, resolve it, lay out storage, build
 * the body, and check what only the whole unit can tell. */
#include "frontend/semantics/unit.h"

#include "frontend/nesting.h"
#include "frontend/semantics/action.h"
#include "frontend/semantics/array/counter.h"
#include "frontend/semantics/automatic.h"
#include "frontend/semantics/construct.h"
#include "frontend/semantics/data.h"
#include "frontend/semantics/declare.h"
#include "frontend/semantics/fragment.h"
#include "frontend/semantics/hpf/hpf.h"
#include "frontend/semantics/label.h"
#include "frontend/semantics/layer.h"
#include "frontend/semantics/openmp/openmp.h"
#include "frontend/semantics/procedure/host.h"
#include "frontend/semantics/procedure/interface.h"
#include "frontend/semantics/shared.h"
#include "frontend/semantics/statement_function.h"
#include "frontend/semantics/storage.h"
#include "frontend/semantics/symbols.h"
#include "frontend/semantics/types.h"

#include <string.h>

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
    } else if (first->kind == STATEMENT_MODULE) {
        unit->kind = UNIT_MODULE;
        scope->save_all = true;
    } else if (first->kind != STATEMENT_PROGRAM || !first->name) {
        unit->fragment = scope->dialect->form == FORM_FRAGMENT;
        unit->kind = unit->fragment ? UNIT_SUBROUTINE : UNIT_PROGRAM;
        name = "MAIN";
    }
    unit->name = arena_strndup(scope->arena, name, strlen(name));
    if (first->kind != STATEMENT_SUBROUTINE && first->kind != STATEMENT_FUNCTION) {
        Entry entry = {unit->name, unit->span, .dummies = arena_list(scope->arena)};

        g_ptr_array_add(unit->entries, arena_copy(scope->arena, &entry, sizeof entry));
    }
}

static void declare_step(Scope *scope, void *data)
{
    const Statement *statement = data;

    if (statement_is_specification(statement) || statement->kind == STATEMENT_CONTAINS)
        declare(scope, statement);
    else
        declare_entry(scope, statement);
}

static void connect_step(Scope *scope, void *statement)
{
    connect_procedures(scope, statement);
}

static void inherit_implicit_types(Scope *scope)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scope->implicit) && !scope->implicit_none; i++)
        if (!scope->implicit[i])
            scope->implicit[i] = scope->host->implicit[i];
    scope->implicit_none |= scope->host->implicit_none;
}

bool gather_unit(Scope *scope)
{
    const GPtrArray *statements = scope->statements;
    int errors = scope->diagnostics->errors;

    if (scope->stage != STAGE_NEW)
        return scope->stage != STAGE_FAILED;
    scope->stage = STAGE_GATHERED;
    start_unit(scope, statements->pdata[0]);
    for (guint i = 0; i < statements->len && scope->stage != STAGE_FAILED; i++) {
        Statement *statement = statements->pdata[i];
        StatementKind kind = statement->kind;

        if (!statement_is_specification(statement) && kind != STATEMENT_ENTRY &&
            (kind < STATEMENT_SUBROUTINE || kind > STATEMENT_CONTAINS))
            continue;
        if (statement->broken)
            scope->stage = STAGE_FAILED;
        else
            attempt(scope, declare_step, statement);
    }
    if (scope->diagnostics->errors > errors)
        scope->stage = STAGE_FAILED;
    for (guint i = 0; i < statements->len && scope->stage != STAGE_FAILED; i++) {
        Statement *statement = statements->pdata[i];

        if (statement->kind == STATEMENT_INTERFACE || statement->kind == STATEMENT_PROCEDURE)
            attempt(scope, connect_step, statement);
    }
    if (scope->unit->host)
        inherit_implicit_types(scope);
    return scope->stage != STAGE_FAILED;
}

/* ALLOCATABLEs, POINTERs and types wait, since descriptors have the type that this chooses. */
static void choose_index_step(Scope *scope, void *data)
{
    Name *name = data;

    if (!name->symbol.allocatable && !name->symbol.pointer && !name->definition)
        name_complete(scope, name);
    if (type_equal(name->symbol.type, LONG_TYPE) && !name->symbol.made)
        scope->index = LONG_TYPE;
}

/* Callers need the types. A dummy that has none may yet turn out to be a subroutine. */
static void interface_step(Scope *scope, void *data)
{
    Name *name = data;
    Symbol *symbol = &name->symbol;
    bool is_explicit = scope->host || ((const Statement *)scope->statements->pdata[0])->recursive;

    if (is_explicit &&
        (symbol->result || (symbol->dummy && !name->external && !scope->implicit_none &&
                            !scope->dialect->implicit_none)))
        name_type(scope, name, symbol->span);
    if (symbol->optional)
        symbol->presence = scope_temporary(
            scope, arena_printf(scope->scratch, "%s_GIVEN", symbol->name), scope->logical);
}

static void label_step(Scope *scope, G_GNUC_UNUSED void *data)
{
    give_labels(scope);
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

bool specify_unit(Scope *scope)
{
    if (!gather_unit(scope) || scope->stage != STAGE_GATHERED)
        return scope->stage != STAGE_FAILED;
    const GPtrArray *statements = scope->statements;
    GPtrArray *layout = arena_list(scope->scratch);
    int errors = scope->diagnostics->errors;

    scope->stage = STAGE_SPECIFYING;
    for (guint i = 0; i < statements->len; i++) {
        Statement *statement = statements->pdata[i];

        if (statement->kind == STATEMENT_COMMON || statement->kind == STATEMENT_EQUIVALENCE)
            g_ptr_array_add(layout, statement);
    }
    scope->declaring = true;
    for_each_name(scope, automatic_step);
    for_each_name(scope, choose_index_step);
    for_each_name(scope, complete_step);
    lay_out_storage(scope, layout);
    for_each_name(scope, initialize_step);
    for_each_name(scope, interface_step);
    attempt(scope, label_step, NULL);
    scope->declaring = false;
    hpf_specify(scope);

    /* Errors here would lead to false ones in other units. */
    bool misleads = scope->diagnostics->errors > errors &&
                    (!scope_is_alone(scope) || scope->unit->kind == UNIT_MODULE);

    scope->stage = misleads ? STAGE_FAILED : STAGE_SPECIFIED;
    return !misleads;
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
    if (is_executable(statement) &&
        (scope->unit->kind == UNIT_BLOCK_DATA || scope->unit->kind == UNIT_MODULE))
        fail(scope, statement->span, "%s cannot have executable statements",
             scope->unit->kind == UNIT_MODULE ? "a module" : "BLOCK DATA");
    scope->may_hoist = is_executable(statement);
    scope->declaring = kind == STATEMENT_DATA;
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
        if (statement_is_specification(statement) && first_action && !unit->fragment)
            diagnose_error(scope->diagnostics, statement->span,
                           "%s must come before the first executable statement, on line %d",
                           statement->keyword, span_line(first_action->span));
        openmp_read(openmp, statement);
        body.statement = statement;
        body.position = (int)i;
        body.block = body.construct->block;
        hpf_precede(&body);
        body_add_comments(&body, statement->comments);
        label_define(&body);
        if (scope->layer)
            substitute_selectors(scope, statements->pdata[i]);
        attempt(scope, is_function ? statement_function_step : statement_step, &body);
        body_settle(&body);
        body.statement = statement;
        close_labelled_loops(&body);
    }
    close_all_constructs(&body);
    labels_finish(&body);
    openmp_finish(openmp);
    merge_counters(scope);
    if (scope->prologue.count > 0) {
        block_append(scope->arena, &scope->prologue, unit->body);
        unit->body = scope->prologue;
    }
}

/* ---- Units ---- */

static void capture_step(Scope *scope, G_GNUC_UNUSED void *data)
{
    capture_host_variables(scope);
}

static void prepare_step(Scope *scope, void *prepared)
{
    fragment_prepare(scope, scope->statements);
    *(bool *)prepared = true;
}

static bool resolve_own_part(Scope *scope)
{
    Unit *unit = scope->unit;
    bool prepared = false;
    int errors = scope->diagnostics->errors;

    if (!specify_unit(scope))
        return false;
    for (guint i = 0; i < scope->interfaces->len && !scope->imported; i++)
        specify_unit(scope->interfaces->pdata[i]);
    if (scope->contained->len > 0 && unit->kind != UNIT_MODULE)
        attempt(scope, capture_step, NULL);
    if (!scope_is_alone(scope) && scope->diagnostics->errors > errors)
        return false;
    if (unit->fragment)
        attempt(scope, prepare_step, &prepared);
    if (unit->fragment && !prepared)
        return false;
    read_body(scope, scope->statements);
    if (unit->fragment && !scope_has_errors(scope))
        fragment_finish(scope, scope->path);
    if (unit->fragment && scope_has_errors(scope))
        return false;
    for_each_name(scope, order_step);
    if (!scope_has_errors(scope))
        list_shared_symbols(scope);
    list_symbols(scope);
    share_saving(unit);
    if (unit->kind == UNIT_MODULE)
        share_module_variables(scope);
    return true;
}

bool resolve_unit(Scope *scope, GPtrArray *units)
{
    if (!resolve_own_part(scope))
        return false;
    if (!scope_has_errors(scope) && !scope->imported)
        g_ptr_array_add(units, scope->unit);
    for (guint i = 0; i < scope->contained->len && !scope->imported; i++)
        resolve_unit(scope->contained->pdata[i], units);
    return true;
}

void resolve_called_procedures(Scope *module, GPtrArray *units)
{
    for (guint i = 0; i < module->contained->len; i++) {
        Scope *procedure = module->contained->pdata[i];

        if (procedure->called)
            resolve_unit(procedure, units);
    }
}
