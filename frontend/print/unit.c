/* Program units as Fortran: which declarations they need, and in what order. */
#include "frontend/build.h"
#include "frontend/part.h"
#include "frontend/print/text.h"
#include "frontend/walk.h"

#include <inttypes.h>

/* ---- Types ---- */

typedef struct {
    Printer *printer;
    const Unit *unit;
    GHashTable *declared;
} Declarations;

/* A fragment leaves out what its reader infers. */
static bool goes_without_saying(const Symbol *symbol)
{
    BaseType implied = symbol->name[0] >= 'I' && symbol->name[0] <= 'N' ? TYPE_INTEGER : TYPE_REAL;

    return symbol->kind != SYMBOL_CONSTANT && symbol->type.base == implied &&
           symbol->type.kind == 4 && !(symbol->rank > 0 && !symbol->dummy);
}

/* As a recursive procedure's name is, where it calls itself. */
static bool is_own_entry(const Unit *unit, const Symbol *symbol)
{
    for (guint i = 0; symbol->kind == SYMBOL_PROCEDURE && i < unit->entries->len; i++)
        if (g_strcmp0(((const Entry *)unit->entries->pdata[i])->name, symbol->name) == 0)
            return true;
    return false;
}

static void declare(Declarations *declarations, const Symbol *symbol);

static bool declare_name(const Expr *expr, void *data)
{
    if (expr_is_reference(expr))
        declare(data, symbol_root(expr->symbol));
    return true;
}

/* Declares first whatever the declaration mentions. */
static void declare(Declarations *declarations, const Symbol *symbol)
{
    Printer *printer = declarations->printer;

    if (!g_hash_table_add(declarations->declared, (void *)symbol) ||
        symbol->type.base == TYPE_NONE || symbol->kind == SYMBOL_INTRINSIC ||
        is_own_entry(declarations->unit, symbol) ||
        (declarations->unit->fragment && goes_without_saying(symbol)))
        return;
    expr_walk(symbol->type.length, declare_name, declarations);
    for (int i = 0; i < symbol->rank; i++) {
        expr_walk(symbol->dimensions[i].lower, declare_name, declarations);
        expr_walk(symbol->dimensions[i].upper, declare_name, declarations);
    }
    if (symbol->kind == SYMBOL_CONSTANT)
        expr_walk(symbol->value, declare_name, declarations);
    print_declaration(printer, symbol);
    if (symbol->kind == SYMBOL_CONSTANT)
        print_line(printer, "PARAMETER (%s = %s)", symbol->name,
                   fortran_expr(printer->arena, symbol->value));
}

/* A helper declares its own locals. */
static bool leave_to_helper(Stmt *stmt, void *data)
{
    for (guint i = 0; stmt->kind == STMT_HELPER && i < stmt->helper->locals->len; i++)
        if (((const Symbol *)stmt->helper->locals->pdata[i])->temporary)
            g_hash_table_add(data, stmt->helper->locals->pdata[i]);
    return true;
}

static void declare_types(Printer *printer, const Unit *unit)
{
    Declarations declarations = {printer, unit, arena_map(printer->arena)};
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    block_walk(unit->body, leave_to_helper, declarations.declared);
    for (guint i = 0; i < unit->symbols->len; i++) {
        declare(&declarations, unit->symbols->pdata[i]);
        g_hash_table_add(names, (void *)((const Symbol *)unit->symbols->pdata[i])->name);
    }

    /* A statement function's dummy takes its type from the variable of that name. */
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        for (guint j = 0; symbol->kind == SYMBOL_STATEMENT_FUNCTION && j < symbol->members->len;
             j++)
            if (g_hash_table_add(names, (void *)((const Symbol *)symbol->members->pdata[j])->name))
                declare(&declarations, symbol->members->pdata[j]);
    }
}

/* ---- Storage and initial values ---- */

/* Members that share bytes are all laid over one array of bytes. */
static void declare_storage(Printer *printer, const Storage *storage, guint number)
{
    const char *members = fortran_names(printer->arena, storage->members);

    if (storage->overlaid || !storage->common) {
        members = arena_printf(printer->arena, "STORAGE_%u", number);
        print_line(printer, "INTEGER*1 %s(%" PRId64 ")", members, storage->size);
        for (guint i = 0; i < storage->members->len; i++) {
            const Symbol *member = storage->members->pdata[i];

            print_line(printer, "EQUIVALENCE (%s(%" PRId64 "), %s)", members, member->offset + 1,
                       member->name);
        }
    }
    if (storage->common)
        print_line(printer, "COMMON /%s/ %s", storage->common, members);
}

/* The element at `offset` in storage order. */
static const char *element_text(Arena *arena, const Symbol *symbol, int64_t offset)
{
    const Expr **subscripts = NEW_ARRAY(arena, const Expr *, symbol->rank);

    for (int i = 0; i < symbol->rank; i++) {
        int64_t lower = 1, upper = 1;

        expr_integer_value(symbol->dimensions[i].lower, &lower);
        expr_integer_value(symbol->dimensions[i].upper, &upper);
        subscripts[i] = expr_integer(arena, INTEGER_TYPE, lower + offset % (upper - lower + 1));
        offset /= upper - lower + 1;
    }
    return symbol->rank ? fortran_expr(arena, expr_element(arena, symbol, subscripts))
                        : symbol->name;
}

static void declare_initial_values(Printer *printer, const Symbol *symbol)
{
    Arena *arena = printer->arena;

    for (guint i = 0; i < symbol->initial->len; i++) {
        Initializer run = g_array_index(symbol->initial, Initializer, i);
        const char *value = fortran_expr(arena, run.value);

        if (run.count > 1 && run.count == symbol_elements(symbol)) {
            print_line(printer, "DATA %s /%" PRId64 "*%s/", symbol->name, run.count, value);
            continue;
        }
        for (int64_t offset = run.offset; offset < run.offset + run.count; offset++)
            print_line(printer, "DATA %s /%s/", element_text(arena, symbol, offset), value);
    }
}

static void declare_attributes(Printer *printer, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_PROCEDURE)
        print_line(printer, "EXTERNAL %s", symbol->name);
    if (symbol->kind == SYMBOL_INTRINSIC)
        print_line(printer, "INTRINSIC %s", symbol->name);
    if (symbol->kind == SYMBOL_NAMELIST)
        print_line(printer, "NAMELIST /%s/ %s", symbol->name,
                   fortran_names(printer->arena, symbol->members));
    if (symbol->allocatable)
        print_line(printer, "ALLOCATABLE %s", symbol->name);
    if (symbol->pointer)
        print_line(printer, "POINTER %s", symbol->name);
    if (symbol->target)
        print_line(printer, "TARGET %s", symbol->name);
    if (symbol->is_volatile)
        print_line(printer, "VOLATILE %s", symbol->name);
    if (symbol->saved && !symbol->initial && !symbol_in_common(symbol))
        print_line(printer, "SAVE %s", symbol->name);
    if (symbol->initial)
        declare_initial_values(printer, symbol);
}

/* ---- Units ---- */

/* One may use those that stand before it in the source. */
static int by_place(gconstpointer a, gconstpointer b)
{
    const Symbol *first = *(const Symbol *const *)a, *second = *(const Symbol *const *)b;

    return span_line(first->value->span) - span_line(second->value->span);
}

static void print_specifications(Printer *printer, const Unit *unit)
{
    GPtrArray *functions = arena_list(printer->arena);

    declare_types(printer, unit);
    for (guint i = 0; i < unit->storages->len; i++) {
        const Storage *storage = unit->storages->pdata[i];

        if (!((const Symbol *)storage->members->pdata[0])->result)
            declare_storage(printer, storage, i + 1);
    }
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (!is_own_entry(unit, symbol))
            declare_attributes(printer, symbol);
        if (symbol->kind == SYMBOL_STATEMENT_FUNCTION)
            g_ptr_array_add(functions, (void *)symbol);
    }
    g_ptr_array_sort(functions, by_place);
    for (guint i = 0; i < functions->len; i++) {
        const Symbol *function = functions->pdata[i];

        print_line(printer, "%s(%s) = %s", function->name,
                   fortran_names(printer->arena, function->members),
                   fortran_expr(printer->arena, function->value));
    }
}

static void print_heading(Printer *printer, const Unit *unit)
{
    const char *keyword = unit->kind == UNIT_FUNCTION ? "FUNCTION" : "SUBROUTINE";

    if (unit->kind == UNIT_PROGRAM || unit->kind == UNIT_BLOCK_DATA)
        print_line(printer, "%s %s", unit->kind == UNIT_PROGRAM ? "PROGRAM" : "BLOCK DATA",
                   unit->name ? unit->name : "");
    else
        print_line(printer, "%s%s", unit->recursive ? "RECURSIVE " : "",
                   fortran_heading(printer->arena, keyword, unit->entries->pdata[0]));
}

void fortran_print_unit(GString *out, const Unit *unit)
{
    g_autoptr(Arena) arena = arena_new();
    Printer printer = {arena, out, 0, arena_list(arena), 0};

    print_comments(&printer, unit->comments);
    if (!unit->fragment) {
        print_heading(&printer, unit);
        printer.indent = INDENT;
    }
    print_specifications(&printer, unit);
    print_block(&printer, unit->body);
    for (guint i = 0; i < unit->formats->len; i++) {
        const Format *format = unit->formats->pdata[i];

        print_labelled(&printer, format->label,
                       arena_printf(arena, "FORMAT %.*s", format->length, format->text));
    }
    if (!unit->fragment)
        g_string_append(out, "END\n");
}

bool fortran_can_print(const Unit *unit)
{
    for (guint i = 0; i < unit->symbols->len && !unit->fragment; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if ((symbol->storage && symbol->storage->owner) || symbol->interface || symbol->optional ||
            symbol->by_value || symbol->type.base == TYPE_DERIVED || symbol->assumed_shape ||
            symbol->pointer || (symbol->allocatable && (symbol->dummy || symbol->result)))
            return false;
    }
    return !unit->host && unit->kind != UNIT_MODULE &&
           !((const Entry *)unit->entries->pdata[0])->label;
}

static bool note_variable(const Expr *expr, void *mentioned)
{
    if (expr_is_reference(expr))
        g_hash_table_add(mentioned, (void *)symbol_root(expr->symbol));
    return true;
}

static bool note_variables(Stmt *stmt, void *mentioned)
{
    if (stmt->kind == STMT_DO)
        g_hash_table_add(mentioned, (void *)stmt->loop.variable);
    stmt_walk_exprs(stmt, note_variable, mentioned);
    return true;
}

void fortran_print_excerpt(GString *out, const Unit *unit, Block block)
{
    g_autoptr(Arena) arena = arena_new();
    Printer printer = {arena, out, 0, arena_list(arena), 0};
    GHashTable *mentioned = arena_map(arena);

    block_walk(block, note_variables, mentioned);
    for (guint i = 0; i < unit->symbols->len; i++) {
        const Symbol *symbol = unit->symbols->pdata[i];

        if (!(symbol->temporary || symbol->made) || !g_hash_table_contains(mentioned, symbol))
            continue;
        if (printer.indent == 0)
            print_line(&printer, "BLOCK");
        printer.indent = INDENT;
        print_declaration(&printer, symbol);
        declare_attributes(&printer, symbol);
    }
    print_block(&printer, block);
    g_string_append(out, printer.indent > 0 ? "END BLOCK\n" : "");
}
