/* The pass as a whole. All units are analysed as they were written, so their new bodies are put in
 * place last. */
#include "backend/mpi/distribute.h"

#include "analysis/summary.h"
#include "backend/mpi/arrays.h"
#include "backend/mpi/statement.h"
#include "backend/mpi/temporary.h"
#include "transforms/loop/transforms.h"

#include <string.h>

/* ---- COMMON ---- */

static const Symbol *member_at(const Storage *storage, const Symbol *model)
{
    for (guint i = 0; i < storage->members->len; i++) {
        const Symbol *member = storage->members->pdata[i];

        if (member->offset == model->offset && member->mapping &&
            type_equal(member->type, model->type) && member->rank == model->rank)
            return member;
    }
    return NULL;
}

static bool have_same_bounds(const Symbol *a, const Symbol *b)
{
    for (int d = 0; d < a->rank; d++) {
        int64_t lower = 0, upper = 0;

        if (!expr_integer_value(a->dimensions[d].lower, &lower) ||
            !expr_integer_value(a->dimensions[d].upper, &upper) ||
            !expr_is_integer(b->dimensions[d].lower, lower) ||
            !expr_is_integer(b->dimensions[d].upper, upper))
            return false;
    }
    return true;
}

/* A unit that took the array for a plain one would find no values in it. */
static bool check_common_array(Diagnostics *diagnostics, const Program *program,
                               const Symbol *array, bool whole)
{
    const char *block = array->storage->common;

    if (!whole) {
        diagnose_error(diagnostics, array->mapping->span,
                       "a distributed array in COMMON is not supported in a file that is compiled "
                       "apart; compile and "
                       "link all the Fortran in one command, or move %s to a module",
                       array->name);
        return false;
    }
    for (guint i = 0; i < program->units->len; i++) {
        const Unit *unit = program->units->pdata[i];

        for (guint k = 0; k < unit->storages->len; k++) {
            const Storage *storage = unit->storages->pdata[k];
            const Symbol *other =
                g_strcmp0(storage->common, block) == 0 ? member_at(storage, array) : array;

            if (other && have_same_bounds(array, other) && !other->initial)
                continue;
            diagnose_error(diagnostics, unit->span,
                           "%s in COMMON /%s/ is distributed on line %d, so %s must declare and "
                           "distribute it alike, "
                           "and give it no DATA",
                           array->name, block, span_line(array->mapping->span), unit->name);
            return false;
        }
    }
    return true;
}

static void check_common_blocks(Diagnostics *diagnostics, const Program *program, bool whole)
{
    for (guint i = 0; i < program->units->len; i++) {
        const GPtrArray *symbols = ((const Unit *)program->units->pdata[i])->symbols;

        for (guint k = 0; k < symbols->len; k++) {
            const Symbol *array = symbols->pdata[k];

            if (symbol_is_mapped(array) && symbol_in_common(array) && !array->storage->owner &&
                !check_common_array(diagnostics, program, array, whole))
                return;
        }
    }
}

/* ---- Units ---- */

/* The references in a statement function have to be in sight. */
static const Expr *expand_function(const Expr *expr, void *arena)
{
    if (expr->kind != EXPR_CALL || expr->symbol->kind != SYMBOL_STATEMENT_FUNCTION)
        return NULL;

    const Expr *own = expr_rewrite_operands(arena, expr, expand_function, arena);
    const Expr *body = expr_rewrite(arena, expr->symbol->value, expand_function, arena);

    if (!expr_has_mapped(body))
        return own;
    return expr_parens(
        arena, expr_rewrite(arena, statement_function_value(arena, own->symbol, own->operands),
                            expand_function, arena));
}

static bool forget_origin(Stmt *stmt, G_GNUC_UNUSED void *data)
{
    stmt->origin = NULL;
    return true;
}

static bool find_last_label(Stmt *stmt, void *last)
{
    *(int *)last = MAX(*(int *)last, stmt->label);
    return true;
}

/* The runtime takes an array by name only to learn where its argument or its DATA lie. */
static bool refuse_in_expr(const Expr *expr, void *data)
{
    Spmd *spmd = data;

    if (expr->kind == EXPR_CALL && expr->symbol->in_runtime &&
        (g_str_equal(expr->symbol->name, "hpf_associate") ||
         g_str_equal(expr->symbol->name, "hpf_fill")))
        return false;
    if (expr_is_mapped(expr) && expr->kind != EXPR_WHOLE)
        diagnose_error(spmd->diagnostics, spmd->span,
                       "this use of the distributed array %s is not supported", expr->symbol->name);
    return true;
}

static bool refuse_what_is_left(Stmt *stmt, void *data)
{
    ((Spmd *)data)->span = stmt->span;
    stmt_walk_exprs(stmt, refuse_in_expr, data);
    return true;
}

static Block translate_unit(Spmd *spmd, Unit *unit)
{
    Block body = NO_STATEMENTS;

    spmd->unit = unit;
    spmd->span = unit->span;
    spmd->maps = arena_map(spmd->arena);
    spmd->views = arena_map(spmd->arena);
    spmd->mappings = arena_map(spmd->arena);
    spmd->releases = NO_STATEMENTS;
    spmd->last_label = 0;
    block_walk(unit->body, find_last_label, &spmd->last_label);
    for (guint i = 0; i < unit->formats->len; i++)
        spmd->last_label = MAX(spmd->last_label, ((const Format *)unit->formats->pdata[i])->label);
    summarize_callees(spmd->facts, unit);
    if (unit->kind == UNIT_PROGRAM)
        emit(spmd, &body, "hpf_start", NULL);
    align_temporaries(spmd, unit->body);
    open_arrays(spmd, &body);
    translate_block(spmd, unit->body, &body);
    spmd->span = (Span){0};
    block_append(spmd->arena, &body, spmd->releases);
    if (unit->kind == UNIT_PROGRAM)
        emit(spmd, &body, "hpf_finish", NULL);
    if (spmd->diagnostics->errors == 0)
        block_walk(body, refuse_what_is_left, spmd);
    block_walk(body, forget_origin, NULL);
    return body;
}

/* The runtime has the elements of a module's array, so it needs no variable. */
static void drop_globals(const Unit *unit)
{
    for (guint i = unit->symbols->len; i-- > 0;) {
        const Symbol *array = unit->symbols->pdata[i];

        if (symbol_is_mapped(array) && array->storage && array->storage->owner &&
            !array->allocatable && !array->initial) {
            g_ptr_array_remove(unit->storages, array->storage);
            g_ptr_array_remove_index(unit->symbols, i);
        }
    }
}

GPtrArray *distribute_program(Arena *arena, Diagnostics *diagnostics, const Program *program,
                              const PlanOptions *options, bool whole)
{
    const GPtrArray *units = program->units;
    Block *bodies = NEW_ARRAY(arena, Block, units->len);
    int errors = diagnostics->errors;

    check_common_blocks(diagnostics, program, whole);
    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];

        unit->body = block_copy(arena, unit->body, expand_function, arena);
        block_walk(unit->body, forget_origin, NULL);
        unit_count_loops(arena, unit);
    }

    Spmd spmd = {arena, diagnostics, options, facts_new(arena, program),
                 .notes = arena_list(arena)};

    for (guint i = 0; i < units->len; i++) {
        Unit *unit = units->pdata[i];

        bodies[i] = unit->kind == UNIT_MODULE || unit->kind == UNIT_BLOCK_DATA
                        ? unit->body
                        : translate_unit(&spmd, unit);
    }
    for (guint i = 0; i < units->len; i++) {
        ((Unit *)units->pdata[i])->body = bodies[i];
        drop_globals(units->pdata[i]);
    }
    return diagnostics->errors == errors ? spmd.notes : NULL;
}
