/* An array of explicit shape gives way to a variable that holds its map. An ALLOCATABLE keeps its
 * descriptor, which has the global bounds, and the map in the place of the elements' address. */
#include "backend/mpi/arrays.h"

#include "analysis/liveness.h"
#include "backend/mpi/layout.h"
#include "backend/mpi/value.h"

#include <inttypes.h>

const Expr *new_array(Spmd *spmd, const Symbol *subject, const Dimension *bounds)
{
    bool is_template = subject->mapping && subject->mapping->is_template;
    GPtrArray *arguments = expr_list(spmd, quoted_text(spmd, subject->name), NULL);

    if (!is_template)
        g_ptr_array_add(arguments, (void *)number(spmd, type_size(subject->type)));
    for (int d = 0; d < subject->rank; d++) {
        g_ptr_array_add(arguments, (void *)by_value(spmd, bounds[d].lower));
        g_ptr_array_add(arguments, (void *)by_value(spmd, bounds[d].upper));
    }
    return runtime_list(spmd, LONG_TYPE, is_template ? "hpf_template" : "hpf_array", arguments);
}

/* ---- Mappings ---- */

static const Expr *named_value(Spmd *spmd, const Naming *naming, const Expr *expr)
{
    return by_value(spmd,
                    with_elements_fetched(spmd, naming ? naming->value(expr, naming->data) : expr));
}

static const Expr *grid_of(Spmd *spmd, const Symbol *processors, const Naming *naming)
{
    GPtrArray *extents = arena_list(spmd->arena);

    if (!processors || processors->rank == 0)
        return c_word(spmd, "HPF_ANY_GRID");
    for (int d = 0; d < processors->rank; d++) {
        Dimension side = processors->dimensions[d];

        g_ptr_array_add(extents,
                        (void *)named_value(spmd, naming,
                                            expr_binary(spmd->arena, OP_SUBTRACT, side.upper,
                                                        expr_plus(spmd->arena, side.lower, -1))));
    }
    return runtime_list(spmd, INTEGER_TYPE, "HPF_ONTO", extents);
}

static const Expr *format_of(Spmd *spmd, Deal deal, const Naming *naming)
{
    if (deal.kind == DEAL_WHOLE)
        return c_word(spmd, "HPF_WHOLE");
    return runtime(spmd, INTEGER_TYPE, deal.kind == DEAL_BLOCK ? "HPF_BLOCK" : "HPF_CYCLIC",
                   deal.block ? named_value(spmd, naming, deal.block) : number(spmd, 0), NULL);
}

static const Expr *subscript_of(Spmd *spmd, const Mapping *mapping, const Expr *subscript,
                                const Naming *naming)
{
    const Expr *slope = NULL, *offset = NULL;

    if (!subscript)
        return c_word(spmd, "HPF_EVERY");

    int dimension = alignment_terms(spmd, mapping, subscript, &slope, &offset);

    offset = named_value(spmd, naming, offset);
    return dimension == 0 ? runtime(spmd, INTEGER_TYPE, "HPF_ONLY", offset, NULL)
                          : runtime(spmd, INTEGER_TYPE, "HPF_WITH", number(spmd, dimension),
                                    named_value(spmd, naming, slope), offset, NULL);
}

void emit_mapping(Spmd *spmd, Block *out, const Expr *map, const Mapping *mapping,
                  const Naming *naming)
{
    GPtrArray *arguments = expr_list(spmd, map, NULL);
    const Symbol *target = mapping->target;

    if (mapping->deals) {
        g_ptr_array_add(arguments, (void *)grid_of(spmd, mapping->processors, naming));
        for (int d = 0; d < mapping->subject->rank; d++)
            g_ptr_array_add(arguments, (void *)format_of(spmd, mapping->deals[d], naming));
        emit_list(spmd, out, "hpf_distribute", arguments);
    } else if (target && target->mapping) { /* what lies with a plain array is whole too */
        g_ptr_array_add(
            arguments, (void *)(naming ? naming->map(target, naming->data) : map_of(spmd, target)));
        for (int t = 0; t < target->rank; t++)
            g_ptr_array_add(arguments,
                            (void *)subscript_of(spmd, mapping, mapping->subscripts[t], naming));
        emit_list(spmd, out, "hpf_align", arguments);
    }
    if (mapping->dynamic)
        emit(spmd, out, "hpf_dynamic", map, NULL);
}

/* ---- On entry ---- */

/* What the runtime keeps it under from call to call; NULL if it ends with the call. */
static const char *lasting_key(Spmd *spmd, const Symbol *array)
{
    const Unit *unit = spmd->unit;

    if (symbol_in_common(array))
        return arena_printf(spmd->arena, "%s+%" PRId64, array->storage->common, array->offset);
    if (array->mapping->owner)
        return arena_printf(spmd->arena, "%s %s", array->mapping->owner, array->name);
    if (array->dummy || array->mapping->is_template || unit->kind == UNIT_PROGRAM)
        return NULL;

    /* gfortran makes a large array static. */
    bool lasts =
        array->saved || array->initial ||
        (!unit->recursive && symbol_elements(array) * type_size(array->type) > LARGEST_ON_STACK &&
         live_on_entry(spmd->facts, unit, array));

    return lasts ? arena_printf(spmd->arena, "%s:%d %s", unit->name, span_line(array->span),
                                array->name)
                 : NULL;
}

static void associate_dummy(Spmd *spmd, Block *out, const Symbol *dummy)
{
    bool written = list_has(variables_written(spmd->arena, spmd->unit->body), dummy);

    emit(spmd, out, "hpf_associate", map_of(spmd, dummy), all_of(spmd, name_expr(spmd, dummy)),
         expr_logical(spmd->arena, dummy->intent != INTENT_OUT),
         expr_logical(spmd->arena, written && dummy->intent != INTENT_IN), NULL);
}

static void open_array(Spmd *spmd, const Symbol *array, Block *out);

static void open_target(Spmd *spmd, const Mapping *mapping, Block *out)
{
    if (mapping->target && mapping->target->mapping)
        open_array(spmd, mapping->target, out);
}

static void release_on_return(Spmd *spmd, const char *function, const Expr *argument)
{
    if (spmd->unit->kind != UNIT_PROGRAM)
        emit_first(spmd, &spmd->releases, function, argument);
}

static void open_array(Spmd *spmd, const Symbol *array, Block *out)
{
    if (!g_hash_table_insert(spmd->maps, (void *)array, g_hash_table_lookup(spmd->maps, array)))
        return;
    open_target(spmd, array->mapping, out);
    spmd->span = array->mapping->span;
    if (array->optional)
        diagnose_error(spmd->diagnostics, spmd->span,
                       "%s cannot be distributed: that is not supported for OPTIONAL arguments",
                       array->name);
    if (array->allocatable) {
        if (!array->dummy && !array->saved && !array->storage)
            release_on_return(spmd, "hpf_deallocate", descriptor_of(spmd, array));
        return;
    }

    const char *key = lasting_key(spmd, array);
    const Symbol *map = made_variable(spmd, array->name, "_MAP", LONG_TYPE);
    Block making = NO_STATEMENTS;

    g_hash_table_insert(spmd->maps, (void *)array, (void *)map);
    add_set(spmd, &making, map, new_array(spmd, array, array->dimensions));
    emit_mapping(spmd, &making, map_of(spmd, array), array->mapping, NULL);
    if (array->dummy)
        associate_dummy(spmd, &making, array);
    else if (array->initial)
        emit(spmd, &making, "hpf_fill", map_of(spmd, array), name_expr(spmd, array), NULL);
    else if (!array->storage)
        g_ptr_array_remove(spmd->unit->symbols, (void *)array); /* for its first view's name */
    if (!key) {
        block_append(spmd->arena, out, making);
        release_on_return(spmd, "hpf_release", map_of(spmd, array));
        return;
    }
    emit(spmd, &making, "hpf_keep", map_of(spmd, array), quoted_text(spmd, key), NULL);
    add_set(spmd, out, map, runtime(spmd, LONG_TYPE, "hpf_kept", quoted_text(spmd, key), NULL));
    add_if(spmd, out, expr_binary(spmd->arena, OP_EQ, name_expr(spmd, map), number(spmd, 0)),
           making, NO_STATEMENTS);
}

typedef struct {
    Spmd *spmd;
    Block *out;
} Opener;

static bool open_in_expr(const Expr *expr, void *data)
{
    const Opener *opener = data;

    if (expr_is_mapped(expr))
        open_array(opener->spmd, expr->symbol, opener->out);
    return true;
}

static bool open_in_stmt(Stmt *stmt, void *data)
{
    const Opener *opener = data;
    const Mapping *remapping = stmt_remapping(stmt);

    if (remapping) {
        open_array(opener->spmd, remapping->subject, opener->out);
        open_target(opener->spmd, remapping, opener->out);
    }
    stmt_walk_exprs(stmt, open_in_expr, data);
    return true;
}

void open_arrays(Spmd *spmd, Block *out)
{
    const Unit *unit = spmd->unit;

    block_walk(unit->body, open_in_stmt, &(Opener){spmd, out});
    if (unit->entries->len > 1 && g_hash_table_size(spmd->maps) > 0)
        diagnose_error(spmd->diagnostics, ((const Entry *)unit->entries->pdata[1])->span,
                       "ENTRY statements are not supported in a unit that has distributed arrays");
}

/* ---- ALLOCATE and DEALLOCATE ---- */

/* An internal procedure cannot name its host's templates, so it keeps just the formats. */
static const Mapping *mapping_in_reach(Spmd *spmd, const Symbol *array)
{
    if (!array->mapping->lifted_from)
        return array->mapping;

    Mapping *mapping = arena_copy(spmd->arena, array->mapping, sizeof(Mapping));
    Deal *deals = NEW_ARRAY(spmd->arena, Deal, array->rank);

    for (int d = 0; d < array->rank; d++) {
        deals[d] = placement_of(spmd, array, d).deal;
        if (deals[d].block && !expr_is_integer_constant(deals[d].block))
            deals[d].block = NULL;
    }
    mapping->deals = deals;
    return mapping;
}

/* The statement itself stays, for the case in which it is to fail. */
static void translate_allocation(Spmd *spmd, const Stmt *stmt, int whole, Block *out)
{
    Arena *arena = spmd->arena;
    const Expr *call = stmt->value, *descriptor = call->operands[whole];
    const Symbol *array = descriptor->symbol;
    const Expr *allocated =
        expr_intrinsic(arena, INTRINSIC_ALLOCATED, LOGICAL_TYPE, 1, &descriptor);
    Dimension bounds[MOST_MAPPED_DIMENSIONS] = {0};
    Block work = NO_STATEMENTS, failure = NO_STATEMENTS;
    Stmt *failing = stmt_new(arena, STMT_CALL, NULL);

    failing->value = with_elements_fetched(spmd, call);
    add_stmt(spmd, &failure, failing);
    if (call->intrinsic == INTRINSIC_DEALLOCATE) {
        emit(spmd, &work, "hpf_deallocate", descriptor, NULL);
        add_if(spmd, out, allocated, work, failure);
        return;
    }
    for (int d = 0; d < array->rank; d++)
        bounds[d] = (Dimension){failing->value->operands[whole + 1 + 2 * d],
                                failing->value->operands[whole + 2 + 2 * d]};
    emit(spmd, &work, "hpf_token", new_array(spmd, array, bounds), descriptor, NULL);
    emit_mapping(spmd, &work, map_of(spmd, array), mapping_in_reach(spmd, array), NULL);
    if (whole > 0)
        add_stmt(spmd, &work, stmt_assign(arena, NULL, call->operands[0], number(spmd, 0)));
    add_if(spmd, out, allocated, failure, work);
}

bool translate_memory_statement(Spmd *spmd, const Stmt *stmt, Block *out)
{
    const Expr *call = stmt->value;
    int whole = call->kind == EXPR_INTRINSIC && call->intrinsic == INTRINSIC_TRY_ALLOCATE;

    if (call->kind != EXPR_INTRINSIC || call->intrinsic < INTRINSIC_ALLOCATE)
        return false;
    if (call->intrinsic <= INTRINSIC_DEALLOCATE) {
        if (expr_is_mapped(call->operands[whole]))
            translate_allocation(spmd, stmt, whole, out);
        return expr_is_mapped(call->operands[whole]);
    }
    if (call->intrinsic == INTRINSIC_RECEIVE || call->count == 0)
        return false;
    if (!expr_is_mapped(call->operands[0]) &&
        !(call->count > 1 && expr_is_mapped(call->operands[1])))
        return false;
    if (call->intrinsic == INTRINSIC_MOVE_ALLOC && expr_is_mapped(call->operands[0]) &&
        expr_is_mapped(call->operands[1])) {
        emit(spmd, out, "hpf_deallocate", call->operands[1], NULL);
        add_stmt(spmd, out, stmt_rewrite(spmd->arena, stmt, NULL, NULL));
    } else {
        diagnose_error(
            spmd->diagnostics, stmt->span,
            call->intrinsic == INTRINSIC_MOVE_ALLOC
                ? "MOVE_ALLOC between a distributed array and a plain one is not supported"
                : "pointers and ASSOCIATE names for distributed arrays are not supported");
    }
    return true;
}
