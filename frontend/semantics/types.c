/* Types, kinds, lengths, bounds and PARAMETER values, from their syntax. */
#include "frontend/semantics/types.h"

#include "frontend/part.h"
#include "frontend/semantics/array/shape.h"
#include "frontend/semantics/array/specification.h"
#include "frontend/semantics/array/table.h"
#include "frontend/semantics/expression.h"
#include "frontend/semantics/fold.h"
#include "frontend/semantics/object/record.h"
#include "frontend/walk.h"

#include <string.h>

enum { DEEPEST_DECLARATION = 1000 };

static const char *const base_names[] = {
    [TYPE_NONE] = "typeless",
    [TYPE_INTEGER] = "INTEGER",
    [TYPE_REAL] = "REAL",
    [TYPE_COMPLEX] = "COMPLEX",
    [TYPE_LOGICAL] = "LOGICAL",
    [TYPE_CHARACTER] = "CHARACTER",
    [TYPE_DERIVED] = "of a derived type",
};

const char *type_name(Scope *scope, Type type)
{
    if (type.base == TYPE_DERIVED && type.record)
        return arena_printf(scope->scratch, "TYPE(%s)", type.record->name);
    if (type.kind == 4 || type.base == TYPE_CHARACTER || type.base == TYPE_NONE)
        return base_names[type.base];
    return arena_printf(scope->scratch, "%s*%d", base_names[type.base], (int)type_size(type));
}

bool type_is_numeric(Type type)
{
    return type.base == TYPE_INTEGER || type.base == TYPE_REAL || type.base == TYPE_COMPLEX;
}

Type character_type(Scope *scope, int64_t length)
{
    return (Type){.base = TYPE_CHARACTER,
                  .kind = 1,
                  .length = length < 0 ? NULL : expr_integer(scope->arena, INTEGER_TYPE, length)};
}

Type double_type(Scope *scope, BaseType base, Span span)
{
    if (scope->dialect->default_real_8 && !scope->dialect->default_double_8)
        fail(scope, span,
             "-fdefault-real-8 makes double precision REAL*16, which is not supported; "
             "add -fdefault-double-8");
    return (Type){.base = base, .kind = 8};
}

Type type_of_kind(Scope *scope, BaseType base, int64_t kind, Span span)
{
    bool floating = base == TYPE_REAL || base == TYPE_COMPLEX;

    if (base == TYPE_CHARACTER ? kind == 1
                               : kind == 4 || kind == 8 || (!floating && (kind == 1 || kind == 2)))
        return (Type){.base = base, .kind = (int)kind};
    if (base == TYPE_CHARACTER ? kind == 4 : kind == 16 || (floating && kind == 10))
        fail(scope, span, "%s of kind %d is not supported", base_names[base], (int)kind);
    fail(scope, span, "there is no %s of kind %" PRId64, base_names[base], kind);
}

static Type with_length(Scope *scope, const Syntax *length)
{
    if (!length)
        return character_type(scope, 1);
    if (length->kind == SYNTAX_RANGE && (length->first || length->second || length->third))
        fail(scope, length->span, "a length is one value, '*' or ':'");
    if (length->kind == SYNTAX_STAR || length->kind == SYNTAX_RANGE)
        return character_type(scope, -1);
    Type type = {
        .base = TYPE_CHARACTER, .kind = 1, .length = specification_expression(scope, length)};
    int64_t size = type_size(type);

    if (size > INT32_MAX)
        fail(scope, length->span, "a length may be at most %d", INT32_MAX);
    return size >= 0 ? character_type(scope, size) : type;
}

/* The selector with this keyword, or at this position if it has none. */
static const Syntax *find_selector(const Syntax *type, const char *keyword, int position)
{
    for (const Syntax *item = type->second; item; item = item->next, position--)
        if (item->kind == SYNTAX_KEYWORD ? strcmp(item->text, keyword) == 0 : position == 0)
            return item->kind == SYNTAX_KEYWORD ? item->first : item;
    return NULL;
}

const Syntax *length_in(const Syntax *type)
{
    return type->first ? type->first : find_selector(type, "LEN", 0);
}

const Syntax *declared_length(const Name *string)
{
    const Syntax *type =
        string->type ? string->type : string->scope->implicit[string->symbol.name[0] - 'A'];

    return string->length ? string->length : length_in(type);
}

static Type sized_type(Scope *scope, const Syntax *syntax, Type type)
{
    const Syntax *kind = find_selector(syntax, "KIND", 0);

    if (syntax_count(syntax->second) != (kind != NULL))
        fail(scope, syntax->span, "only a kind can follow %s", base_names[type.base]);
    if (kind)
        return type_of_kind(scope, type.base, constant_integer(scope, kind, "a kind"), kind->span);
    if (!syntax->first)
        return type;
    int64_t size = constant_integer(scope, syntax->first, "a size");

    return type_of_kind(scope, type.base, type.base == TYPE_COMPLEX ? size / 2 : size,
                        syntax->span);
}

Type resolve_type(Scope *scope, const Syntax *syntax, const Syntax *length)
{
    if (length && syntax->keyword != KEYWORD_CHARACTER)
        fail(scope, length->span, "only a CHARACTER variable can have a length of its own");
    switch (syntax->keyword) {
    case KEYWORD_INTEGER:
        return sized_type(scope, syntax, scope->integer);
    case KEYWORD_REAL:
        return sized_type(scope, syntax, scope->real);
    case KEYWORD_COMPLEX:
        return sized_type(scope, syntax, (Type){.base = TYPE_COMPLEX, .kind = scope->real.kind});
    case KEYWORD_LOGICAL:
        return sized_type(scope, syntax, scope->logical);
    case KEYWORD_DOUBLE_PRECISION:
    case KEYWORD_DOUBLE_COMPLEX:
    case KEYWORD_BYTE:
        if (syntax->first || syntax->second)
            fail(scope, syntax->span, "this type cannot have a size or a kind");
        if (syntax->keyword == KEYWORD_BYTE)
            return (Type){.base = TYPE_INTEGER, .kind = 1};
        return double_type(scope,
                           syntax->keyword == KEYWORD_DOUBLE_COMPLEX ? TYPE_COMPLEX : TYPE_REAL,
                           syntax->span);
    case KEYWORD_CHARACTER:
        break;
    case KEYWORD_TYPE:
        return derived_type(scope, syntax);
    }
    const Syntax *kind = find_selector(syntax, "KIND", 1);

    if (kind)
        type_of_kind(scope, TYPE_CHARACTER, constant_integer(scope, kind, "a kind"), kind->span);
    if (!length)
        length = length_in(syntax);
    return with_length(scope, length);
}

static void type_implicitly(Scope *scope, Name *name, Span span)
{
    char letter = name->symbol.name[0];
    const Syntax *rule = scope->implicit[letter - 'A'];

    if (rule) {
        name->symbol.type = resolve_type(scope, rule, NULL);
        return;
    }
    /* The type is set first, so that the error is not repeated at each use. */
    name->symbol.type = letter >= 'I' && letter <= 'N' ? scope->integer : scope->real;
    if (scope->implicit_none || scope->dialect->implicit_none)
        fail(scope, span, "%s has no type, and IMPLICIT NONE gives it none", name->symbol.name);
}

static void check_dynamic(Scope *scope, Name *name)
{
    Symbol *symbol = &name->symbol;
    const Syntax *length = symbol->type.base == TYPE_CHARACTER ? declared_length(name) : NULL;

    if (symbol->pointer && (symbol->allocatable || symbol->target))
        fail(scope, symbol->span, "the POINTER %s cannot be ALLOCATABLE or a TARGET", symbol->name);
    if (symbol->pointer && (name->external || name->interface))
        refuse(scope, symbol->span, "procedure pointers");
    if (symbol_is_dynamic(symbol) && (name->parameter || symbol->by_value))
        fail(scope, symbol->span, "%s cannot be a POINTER or ALLOCATABLE: it is a %s", symbol->name,
             name->parameter ? "PARAMETER" : "VALUE argument");
    if (symbol->by_value && type_owns_memory(symbol->type))
        refuse(scope, symbol->span, "VALUE arguments with ALLOCATABLE components");
    if (!length || length->kind != SYNTAX_RANGE)
        return;
    if (!symbol_is_dynamic(symbol) || length->first || length->second)
        fail(scope, length->span, "only a POINTER or an ALLOCATABLE can have the length ':'");
    symbol_defer_length(scope->arena, symbol);
}

static void resolve_parameter(Scope *scope, Name *name)
{
    Symbol *symbol = &name->symbol;

    if (!symbol->type.record)
        symbol->kind = SYMBOL_CONSTANT;
    const Expr *value = constant_as(scope, name->initializer, symbol->type, "a PARAMETER's value");

    if (symbol->type.record) {
        symbol->initial = g_array_append_vals(arena_array(scope->arena, sizeof(Initializer)),
                                              &(Initializer){0, 1, value}, 1);
        symbol->saved = true;
        return;
    }
    symbol->value = value;
    if (symbol->type.base != TYPE_CHARACTER)
        return;
    if (symbol->type.length)
        symbol->value = padded_string(scope, symbol->value, type_size(symbol->type));
    symbol->type = symbol->value->type;
}

void complete_step(Scope *scope, void *name)
{
    name_complete(scope, name);
}

void name_complete(Scope *scope, Name *name)
{
    Symbol *symbol = &name->symbol;

    if (name->state == NAME_COMPLETE)
        return;
    if (name->state == NAME_PENDING && name->scope != scope) {
        attempt(name->scope, complete_step, name);
        if (name->state != NAME_COMPLETE)
            abandon(scope);
        return;
    }
    if (name->state == NAME_COMPLETING) {
        if (scope_has_errors(scope))
            abandon(scope);
        fail(scope, symbol->span, "the declaration of %s depends on itself", symbol->name);
    }
    if (++scope->depth > DEEPEST_DECLARATION)
        fail(scope, symbol->span, "types and declarations rest on one another more than %d deep",
             DEEPEST_DECLARATION);
    name->state = NAME_COMPLETING;
    if (name->definition)
        complete_record(scope, name);
    else if (name->type)
        symbol->type = resolve_type(scope, name->type, name->length);
    else if ((name->shape || name->parameter || symbol_is_dynamic(symbol)) && !symbol->type.record)
        type_implicitly(scope, name, symbol->span);
    if (name->shape)
        resolve_shape(scope, name);
    check_dynamic(scope, name);
    name->state = NAME_COMPLETE;
    scope->depth--;

    /* An array or a structure of constants is kept as a variable that starts with their values. */
    if (name->parameter && !name->shape)
        resolve_parameter(scope, name);
    else if (name->parameter)
        initialize_array(scope, symbol, name->initializer);
}

Type name_type(Scope *scope, Name *name, Span span)
{
    name_complete(scope, name);
    if (name->symbol.type.base == TYPE_NONE)
        type_implicitly(scope, name, span);
    return name->symbol.type;
}
