/* A unit's table of names, and recovery from errors. */
#include "frontend/semantics/scope.h"

#include "frontend/part.h"

#include <string.h>

Scope *scope_new(Arena *arena, Arena *scratch, Diagnostics *diagnostics, const Dialect *dialect)
{
    Scope *scope = NEW(scratch, Scope);
    Unit *unit = NEW(arena, Unit);
    int integer_kind = dialect->default_integer_8 ? 8 : 4;

    unit->entries = arena_list(arena);
    unit->symbols = arena_list(arena);
    unit->storages = arena_list(arena);
    unit->formats = arena_list(arena);
    *scope = (Scope){
        .arena = arena,
        .scratch = scratch,
        .diagnostics = diagnostics,
        .dialect = dialect,
        .unit = unit,
        .table = arena_text_map(scratch),
        .names = arena_list(scratch),
        .integer = {TYPE_INTEGER, integer_kind, NULL},
        .index = {TYPE_INTEGER, integer_kind, NULL},
        .real = {TYPE_REAL, dialect->default_real_8 ? 8 : 4, NULL},
        .logical = {TYPE_LOGICAL, integer_kind, NULL},
        .earlier_errors = diagnostics->errors,
    };
    return scope;
}

bool scope_has_errors(const Scope *scope)
{
    return scope->diagnostics->errors > scope->earlier_errors;
}

void attempt(Scope *scope, Step *step, void *data)
{
    jmp_buf recovery, *outer = scope->recovery;

    scope->recovery = &recovery;
    scope->depth = 0;
    scope->sweep = NULL;
    scope->may_hoist = false;
    if (setjmp(recovery) == 0)
        step(scope, data);
    scope->recovery = outer;
}

void abandon(Scope *scope)
{
    longjmp(*scope->recovery, 1);
}

void fail(Scope *scope, Span span, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vprintf(scope->scratch, format, arguments);
    va_end(arguments);
    diagnose_error(scope->diagnostics, span, "%s", message);
    abandon(scope);
}

void refuse(Scope *scope, Span span, const char *features)
{
    fail(scope, span, "%s are not supported", features);
}

Name *name_new(Scope *scope, const char *spelling, Span span)
{
    Name *name = NEW(scope->arena, Name);

    name->symbol.name = arena_strndup(scope->arena, spelling, strlen(spelling));
    name->symbol.span = span;
    return name;
}

Name *name_of(const Symbol *symbol)
{
    return (Name *)symbol_root(symbol);
}

Name *scope_find(const Scope *scope, const char *spelling)
{
    return g_hash_table_lookup(scope->table, spelling);
}

Name *scope_shadow(Scope *scope, const char *spelling, Name *name)
{
    Name *hidden = scope_find(scope, spelling);

    g_hash_table_insert(scope->table, (void *)spelling, name);
    return hidden;
}

static Name *enter(Scope *scope, Name *name, const char *key)
{
    g_hash_table_insert(scope->table, (void *)key, name);
    g_ptr_array_add(scope->names, name);
    return name;
}

Name *scope_name(Scope *scope, const char *spelling, Span span)
{
    Name *name = scope_find(scope, spelling);

    return name ? name : enter(scope, name_new(scope, spelling, span), spelling);
}

/* Its spelling is settled when the unit's symbols are listed, and all of the source's are known. */
Symbol *scope_temporary(Scope *scope, const char *stem, Type type)
{
    Name *name = name_new(scope, stem, (Span){0});

    name->symbol.type = type;
    name->symbol.made = true;
    name->state = NAME_COMPLETE;
    g_ptr_array_add(scope->names, name);
    return &name->symbol;
}

int syntax_count(const Syntax *list)
{
    int count = 0;

    for (; list; list = list->next)
        count++;
    return count;
}
