/* Building the calls, variables and notes of a distributed unit. */
#include "backend/mpi/state.h"

#include "analysis/facts.h"

#include <string.h>

/* ---- Calls ---- */

static GPtrArray *list_from(Spmd *spmd, va_list items)
{
    GPtrArray *list = arena_list(spmd->arena);

    for (Expr *item = va_arg(items, Expr *); item; item = va_arg(items, Expr *))
        g_ptr_array_add(list, item);
    return list;
}

GPtrArray *expr_list(Spmd *spmd, ...)
{
    va_list items;

    va_start(items, spmd);
    GPtrArray *list = list_from(spmd, items);
    va_end(items);
    return list;
}

const Expr *runtime_list(Spmd *spmd, Type type, const char *name, const GPtrArray *arguments)
{
    Symbol *procedure = NEW(spmd->arena, Symbol);
    Expr *call = expr_new(spmd->arena, EXPR_CALL, type, (int)arguments->len,
                          (const Expr *const *)arguments->pdata);

    *procedure = (Symbol){.kind = SYMBOL_PROCEDURE, .name = name, .type = type, .in_runtime = true};
    call->symbol = procedure;
    call->span = spmd->span;
    return call;
}

const Expr *runtime(Spmd *spmd, Type type, const char *name, ...)
{
    va_list items;

    va_start(items, name);
    GPtrArray *arguments = list_from(spmd, items);
    va_end(items);
    return runtime_list(spmd, type, name, arguments);
}

void emit_list(Spmd *spmd, Block *out, const char *name, const GPtrArray *arguments)
{
    Stmt *stmt = stmt_new(spmd->arena, STMT_CALL, NULL);

    stmt->value = runtime_list(spmd, (Type){0}, name, arguments);
    add_stmt(spmd, out, stmt);
}

void emit(Spmd *spmd, Block *out, const char *name, ...)
{
    va_list items;

    va_start(items, name);
    emit_list(spmd, out, name, list_from(spmd, items));
    va_end(items);
}

void emit_for_each(Spmd *spmd, const char *function, const GPtrArray *scalars, Block *out)
{
    for (guint i = 0; i < scalars->len; i++) {
        const Expr *scalar = name_expr(spmd, scalars->pdata[i]);

        emit(spmd, out, function, scalar, size_in_bytes(spmd, scalar), NULL);
    }
}

void emit_first(Spmd *spmd, Block *block, const char *name, const Expr *argument)
{
    Block longer = NO_STATEMENTS;

    emit(spmd, &longer, name, argument, NULL);
    block_append(spmd->arena, &longer, *block);
    *block = longer;
}

const Expr *by_value(Spmd *spmd, const Expr *value)
{
    return expr_is_reference(value) ? expr_parens(spmd->arena, value) : value;
}

const Expr *number(Spmd *spmd, int64_t value)
{
    return expr_integer(spmd->arena, type_holds(INTEGER_TYPE, value) ? INTEGER_TYPE : LONG_TYPE,
                        value);
}

static Expr *string_of(Spmd *spmd, const char *text)
{
    int length = (int)strlen(text);
    Type type = {.base = TYPE_CHARACTER, .kind = 1, .length = number(spmd, length)};
    Expr *string = expr_new(spmd->arena, EXPR_STRING, type, 0, NULL);

    string->string.bytes = text;
    string->string.length = length;
    return string;
}

const Expr *quoted_text(Spmd *spmd, const char *text)
{
    return string_of(spmd, text);
}

const Expr *c_word(Spmd *spmd, const char *text)
{
    Expr *word = string_of(spmd, text);

    word->string.hollerith = true;
    return word;
}

const Expr *descriptor_of(Spmd *spmd, const Symbol *dynamic)
{
    return expr_whole(spmd->arena, name_expr(spmd, dynamic));
}

const Expr *map_of(Spmd *spmd, const Symbol *array)
{
    if (array->allocatable)
        return runtime(spmd, LONG_TYPE, "hpf_map_of", descriptor_of(spmd, array), NULL);
    return by_value(spmd, name_expr(spmd, g_hash_table_lookup(spmd->maps, array)));
}

const Expr *all_of(Spmd *spmd, const Expr *array)
{
    Arena *arena = spmd->arena;
    const Symbol *symbol = array->symbol;
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, symbol->rank);
    int own = symbol_own_rank(symbol);

    for (int d = 0; d < symbol->rank; d++) {
        const Expr *range[] = {d < own ? expr_bound(arena, array, PART_LOWER, d, LONG_TYPE) : NULL,
                               d < own ? expr_bound(arena, array, PART_UPPER, d, LONG_TYPE) : NULL,
                               number(spmd, 1)};

        if (d < own && (!symbol->part || !symbol_has_descriptor(symbol))) {
            range[0] = symbol->dimensions[d].lower;
            range[1] = symbol->dimensions[d].upper;
        }
        subscripts[d] = d < own ? expr_new(arena, EXPR_RANGE, range[0]->type, 3, range)
                                : outer_subscripts(array)[d - own];
    }

    Expr *section = expr_new(arena, EXPR_SECTION, symbol->type, symbol->rank, subscripts);

    section->symbol = symbol;
    return section;
}

const Expr *size_in_bytes(Spmd *spmd, const Expr *scalar)
{
    if (scalar->type.base == TYPE_CHARACTER)
        return expr_intrinsic(spmd->arena, INTRINSIC_LEN, LONG_TYPE, 1, &scalar);
    return number(spmd, type_size(scalar->type));
}

const Expr *type_code(Spmd *spmd, Type type)
{
    const char *macro = type.base == TYPE_REAL      ? "HPF_REAL"
                        : type.base == TYPE_COMPLEX ? "HPF_COMPLEX"
                                                    : "HPF_INTEGER";

    return runtime(spmd, INTEGER_TYPE, macro, number(spmd, type_size(type)), NULL);
}

/* ---- Statements ---- */

void add_stmt(Spmd *spmd, Block *out, Stmt *stmt)
{
    if (!stmt->span.file)
        stmt->span = spmd->span;
    block_add(spmd->arena, out, stmt);
}

void add_set(Spmd *spmd, Block *out, const Symbol *scalar, const Expr *value)
{
    add_stmt(spmd, out, stmt_set(spmd->arena, NULL, scalar, value));
}

void add_if(Spmd *spmd, Block *out, const Expr *condition, Block then, Block otherwise)
{
    add_stmt(spmd, out, stmt_if(spmd->arena, NULL, condition, then, otherwise));
}

const Expr *name_expr(Spmd *spmd, const Symbol *symbol)
{
    return expr_name(spmd->arena, symbol);
}

Symbol *made_variable(Spmd *spmd, const char *stem, const char *suffix, Type type)
{
    const char *last = strrchr(stem, '%');
    Symbol *variable =
        unit_temporary(spmd->arena, spmd->unit,
                       arena_printf(spmd->arena, "%s%s", last ? last + 1 : stem, suffix), type);

    variable->temporary = false;
    variable->made = true;
    return variable;
}

Symbol *new_view(Spmd *spmd, const char *stem, Type type, int rank)
{
    Symbol *view = made_variable(spmd, stem, "", type);

    view->allocatable = true;
    symbol_describe(spmd->arena, view, rank, NULL, LONG_TYPE);
    return view;
}

const Symbol *view_of(Spmd *spmd, const Symbol *array, guint number)
{
    GPtrArray *views = g_hash_table_lookup(spmd->views, array);

    if (!views) {
        views = arena_list(spmd->arena);
        g_hash_table_insert(spmd->views, (void *)array, views);
    }
    while (views->len <= number)
        g_ptr_array_add(views, new_view(spmd, array->name, array->type, array->rank));
    return views->pdata[number];
}

/* ---- Questions ---- */

bool expr_is_mapped(const Expr *expr)
{
    return expr_is_reference(expr) && expr->kind != EXPR_SUBSTRING &&
           symbol_is_mapped(expr->symbol);
}

static bool find_mapped(const Expr *expr, void *found)
{
    *(bool *)found |= expr_is_mapped(expr);
    return !*(bool *)found;
}

bool expr_has_mapped(const Expr *expr)
{
    bool found = false;

    expr_walk(expr, find_mapped, &found);
    return found;
}

bool stmt_has_mapped(const Stmt *stmt)
{
    bool found = false;

    stmt_walk_exprs(stmt, find_mapped, &found);
    return found;
}

bool block_has_mapped(Block block)
{
    return block_find(block, stmt_has_mapped) != NULL;
}

const Symbol *dummy_for(const Spmd *spmd, const Expr *call, int index)
{
    const Unit *callee = call->kind == EXPR_CALL ? facts_callee(spmd->facts, call->symbol) : NULL;
    const Entry *entry = call->kind != EXPR_CALL ? NULL : call->symbol->interface ? call->symbol->interface : callee ? callee->entries->pdata[0] : NULL;

    return entry && (guint)index < entry->dummies->len ? entry->dummies->pdata[index] : NULL;
}

/* ---- Notes ---- */

Note *add_note(Spmd *spmd, Sharing sharing, const char *how)
{
    Note *note = NEW(spmd->arena, Note);

    *note = (Note){spmd->unit, spmd->span, sharing,
                   how,        NULL,       arena_array(spmd->arena, sizeof(Message))};
    g_ptr_array_add(spmd->notes, note);
    return note;
}

Message *add_message(Note *note, MessageKind kind, Moment when, const Symbol *variable,
                     const char *cost)
{
    Message message = {kind, when, variable->name, variable->name, cost};

    g_array_append_val(note->messages, message);
    return &g_array_index(note->messages, Message, note->messages->len - 1);
}
