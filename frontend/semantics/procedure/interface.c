/* Declares the procedures that have a scope of their own within a unit. */
#include "frontend/semantics/procedure/interface.h"

#include "frontend/semantics/declare.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/procedure/generic.h"
#include "frontend/semantics/shared.h"
#include "frontend/semantics/types.h"
#include "frontend/semantics/unit.h"
#include "frontend/walk.h"

#include <string.h>

/* ---- Declaring ---- */

static Name *declare_with_scope(Scope *scope, const Syntax *syntax, Scope *definition, int entry)
{
    Name *name = scope_declare(scope, syntax->text, syntax->span);

    if (name->interface || name->type || name->shape || name->own || name->symbol.result ||
        (name->symbol.dummy && !definition->is_interface))
        fail(scope, syntax->span, "%s is already declared, on line %d", syntax->text,
             span_line(name->symbol.span));
    name->external = true;
    name->interface = definition;
    name->entry = entry;
    return name;
}

static void declare_definition(Scope *scope, const Statement *heading, bool is_interface)
{
    Scope *definition = scope_within(scope, heading->body);
    int entries = 1;

    definition->is_interface = is_interface;
    if (is_interface) {
        g_ptr_array_add(scope->interfaces, definition);
    } else {
        definition->unit->host = scope->unit;
        definition->unit->file_scope = scope->unit->kind != UNIT_MODULE || scope->unit->file_scope;
        g_ptr_array_add(scope->contained, definition);
    }
    declare_with_scope(scope, heading->name, definition, 0);
    for (guint i = 0; i < heading->body->len; i++) {
        const Statement *statement = heading->body->pdata[i];

        if (statement->kind != STATEMENT_ENTRY || statement->broken)
            continue;
        if (is_interface || scope->unit->kind != UNIT_MODULE)
            fail(scope, statement->span, "ENTRY belongs in an external or a module procedure");
        declare_with_scope(scope, statement->name, definition, entries++);
    }
}

/* PROCEDURE (REAL) gives a type, where PROCEDURE (NAME) gives an interface. */
static bool gives_type(const Statement *procedure)
{
    return procedure->type && procedure->type->keyword != KEYWORD_TYPE;
}

void declare_procedures(Scope *scope, const Statement *statement)
{
    if (statement->kind == STATEMENT_PROCEDURE) {
        for (const Syntax *item = statement->items; item; item = item->next) {
            Name *name = scope_declare(scope, item->text, item->span);

            name->external = true;
            if (gives_type(statement))
                name->type = statement->type;
            declare_attributes(scope, name, statement->head);
        }
        for (const Syntax *attribute = statement->head; attribute; attribute = attribute->next)
            if (strcmp(attribute->text, "POINTER") == 0)
                refuse(scope, attribute->span, "procedure pointers");
        return;
    }
    if (statement->kind == STATEMENT_CONTAINS && scope->host &&
        (scope->is_interface || scope->host->unit->kind != UNIT_MODULE))
        fail(scope, statement->span, "an internal procedure or an interface can contain no others");
    if (statement->items)
        declare_generic(scope, statement->items);
    for (guint i = 0; i < statement->body->len; i++) {
        const Statement *member = statement->body->pdata[i];

        if (member->kind != STATEMENT_SPECIFICS)
            declare_definition(scope, member, statement->kind == STATEMENT_INTERFACE);
        else if (!statement->items)
            fail(scope, member->span, "%s belongs in an INTERFACE that has a name",
                 member->keyword);
    }
}

static Name *procedure_named(Scope *scope, const Syntax *syntax)
{
    Name *name = syntax->kind == SYNTAX_NAME ? scope_find(scope, syntax->text) : NULL;

    if (!name || !name->interface)
        fail(scope, syntax->span, "expected a procedure that has an explicit interface");
    return name;
}

void connect_procedures(Scope *scope, const Statement *statement)
{
    if (statement->kind == STATEMENT_PROCEDURE && statement->name && !gives_type(statement)) {
        const Name *model = procedure_named(scope, statement->name);

        for (const Syntax *item = statement->items; item; item = item->next) {
            Name *name = scope_find(scope, item->text);

            name->interface = model->interface;
            name->entry = model->entry;
            name->modelled = true;
        }
    }
    for (guint i = 0;
         statement->kind == STATEMENT_INTERFACE && statement->items && i < statement->body->len;
         i++) {
        const Statement *member = statement->body->pdata[i];
        Name *generic = scope_find(scope, generic_spelling(statement->items->text));

        for (const Syntax *item = member->kind == STATEMENT_SPECIFICS ? member->items
                                                                      : member->name;
             item; item = item->next)
            list_include(generic->specifics, procedure_named(scope, item));
    }
}

/* ---- Labels ---- */

bool is_c_identifier(const char *text)
{
    return text[0] && !g_ascii_isdigit(text[0]) &&
           !text[strspn(text, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_$")];
}

/* What `BIND (C, NAME=)` says; NULL if it says that there is none. */
static const char *binding_label(Scope *scope, const char *name, const Syntax *binding)
{
    const Syntax *language = binding->first, *given = language ? language->next : NULL;

    if (!language || language->kind != SYNTAX_NAME || strcmp(language->text, "C") != 0 ||
        (given && (given->kind != SYNTAX_KEYWORD || strcmp(given->text, "NAME") != 0)))
        fail(scope, binding->span, "expected BIND (C) or BIND (C, NAME='label')");
    if (!given)
        return arena_own(scope->arena, g_ascii_strdown(name, -1), g_free);
    const Expr *value = constant_as(scope, given->first, character_type(scope, -1), "a NAME");
    char *label =
        g_strstrip(arena_strndup(scope->arena, value->string.bytes, value->string.length));

    if (label[0] && !is_c_identifier(label))
        fail(scope, given->span, "this NAME is not an identifier of C");
    return label[0] ? label : NULL;
}

static void label_entry(Scope *scope, Entry *entry, const Statement *heading)
{
    /* Under OpenMP, what it reads may differ from thread to thread. */
    entry->pure =
        (heading->pure || (heading->elemental && !heading->impure)) && !scope->dialect->openmp;
    for (const Syntax *suffix = heading->items; suffix; suffix = suffix->next) {
        if (strcmp(suffix->text, "BIND") == 0) {
            entry->interoperable = true;
            entry->label =
                scope->unit->file_scope ? NULL : binding_label(scope, entry->name, suffix);
        }
    }
    if (!entry->label && scope->unit->host)
        entry->label = contained_label(scope->host, entry->name);
}

void give_labels(Scope *scope)
{
    guint entries = 0;

    for (guint i = 0; i < scope->statements->len; i++) {
        const Statement *statement = scope->statements->pdata[i];

        if (statement->kind == STATEMENT_SUBROUTINE || statement->kind == STATEMENT_FUNCTION ||
            statement->kind == STATEMENT_ENTRY)
            label_entry(scope, scope->unit->entries->pdata[entries++], statement);
    }
    for (guint i = 0; i < scope->names->len; i++) {
        Name *name = scope->names->pdata[i];

        if (name->binding && !name->external && scope->unit->kind != UNIT_MODULE)
            fail(scope, name->binding->span, "only a variable of a module can have BIND");
        if (name->binding)
            name->symbol.label = binding_label(scope, name->symbol.name, name->binding);
    }
}

/* ---- Referring ---- */

const Entry *interface_of(Scope *scope, Name *procedure, Span span)
{
    Scope *definition = procedure->interface;

    if (!definition)
        return NULL;
    if (definition->stage == STAGE_SPECIFYING)
        fail(scope, span, "the declarations of %s depend on themselves", procedure->symbol.name);
    if (!specify_unit(definition))
        abandon(scope);
    return definition->unit->entries->pdata[procedure->entry];
}

bool is_elemental(const Name *procedure)
{
    return procedure->interface &&
           ((const Statement *)procedure->interface->statements->pdata[0])->elemental;
}

Name *stand_in(Scope *scope, Name *procedure)
{
    Name *own =
        procedure->scope == scope ? procedure : g_hash_table_lookup(scope->stand_ins, procedure);

    if (!own) {
        own = arena_copy(scope->arena, procedure, sizeof *procedure);
        own->scope = scope;
        own->symbol.saved = false;
        g_hash_table_insert(scope->stand_ins, procedure, own);
        g_ptr_array_add(scope->names, own);
    }
    return own;
}

Name *own_procedure(Scope *scope, Name *procedure, Span span)
{
    Name *own = stand_in(scope, procedure);
    const Entry *entry = interface_of(scope, own, span);

    own->referenced = true;
    own->symbol.kind = SYMBOL_PROCEDURE;
    if (!entry)
        return own;
    own->interface->called = true;
    own->symbol.interface = entry;
    own->symbol.type = entry->result ? entry->result->type : (Type){0};
    if (own->symbol.type.length && !expr_is_integer_constant(own->symbol.type.length))
        own->symbol.type.length = NULL;
    if (!own->modelled)
        own->symbol.label = entry->label;
    else if (entry->interoperable && !own->binding)
        own->symbol.label = arena_own(scope->arena, g_ascii_strdown(own->symbol.name, -1), g_free);
    return own;
}
