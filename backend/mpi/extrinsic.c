/* Each array argument gets a stand-in with the mapping that the interface gives, which shares the
 * argument's memory if the two agree. The procedure is called with the stand-ins' pieces. */
#include "backend/mpi/extrinsic.h"

#include "backend/mpi/argument.h"
#include "backend/mpi/arrays.h"

typedef struct {
    Spmd *spmd;
    const Expr *call;
    const Entry *entry;
    Block *before, releases;
    GHashTable *maps;   /* a dummy or a template of the interface to its stand-in's map */
    GHashTable *bounds; /* a dummy to its stand-in's Dimensions */
} Caller;

bool is_extrinsic(const Expr *call)
{
    return call->symbol->interface && call->symbol->interface->extrinsic != EXTRINSIC_NONE;
}

static const Expr *argument_for(const Caller *caller, const Symbol *dummy)
{
    guint index = 0;

    return g_ptr_array_find(caller->entry->dummies, dummy, &index) ? caller->call->operands[index]
                                                                   : NULL;
}

/* NULL unless it passes a whole array or a section. */
static const Expr *section_for(const Caller *caller, const Symbol *dummy)
{
    const Expr *argument = argument_for(caller, dummy);
    const Expr *array = argument && dummy->rank > 0 ? array_passed(argument) : NULL;

    if (!array || array->kind == EXPR_SECTION)
        return array;
    return array->symbol->dimensions[array->symbol->rank - 1].upper ? all_of(caller->spmd, array)
                                                                    : NULL;
}

static const Expr *map_in_interface(const Symbol *subject, void *data);

static const Expr *in_callers_terms(const Expr *expr, void *data)
{
    Caller *caller = data;

    if (expr->kind != EXPR_NAME)
        return NULL;
    if (!symbol_is_bound(expr->symbol))
        return argument_for(caller, expr->symbol);

    const Symbol *dummy = symbol_root(expr->symbol);
    const Part *part = expr->symbol->part;

    if (!section_for(caller, dummy))
        return NULL;
    map_in_interface(dummy, caller);

    const Dimension *bounds = g_hash_table_lookup(caller->bounds, dummy);

    return part->kind == PART_LOWER ? bounds[part->dimension].lower : bounds[part->dimension].upper;
}

static const Expr *value_in_interface(const Expr *expr, void *data)
{
    return expr_rewrite(((Caller *)data)->spmd->arena, expr, in_callers_terms, data);
}

static const Expr *map_in_interface(const Symbol *subject, void *data)
{
    Caller *caller = data;
    Spmd *spmd = caller->spmd;
    const Expr *map = g_hash_table_lookup(caller->maps, subject),
               *section = section_for(caller, subject);
    Dimension *bounds =
        NEW_ARRAY(spmd->arena, Dimension, MAX(subject->rank, section ? section->count : 0));

    if (map)
        return map;
    for (int d = 0; d < subject->rank; d++) {
        bounds[d].lower = symbol_is_dynamic(subject)
                              ? number(spmd, 1)
                              : value_in_interface(subject->dimensions[d].lower, caller);
        bounds[d].upper = section ? NULL : value_in_interface(subject->dimensions[d].upper, caller);
    }
    if (section) {
        map = emit_stand_in(spmd, subject, section, bounds, caller->before);
    } else {
        const Symbol *variable = made_variable(spmd, subject->name, "_MAP", LONG_TYPE);

        add_set(spmd, caller->before, variable, new_array(spmd, subject, bounds));
        map = by_value(spmd, name_expr(spmd, variable));
    }
    g_hash_table_insert(caller->maps, (void *)subject, (void *)map);
    g_hash_table_insert(caller->bounds, (void *)subject, bounds);
    if (subject->mapping)
        emit_mapping(spmd, caller->before, map, subject->mapping,
                     &(Naming){value_in_interface, map_in_interface, caller});
    if (section)
        emit(spmd, caller->before, "hpf_associate", map, section,
             expr_logical(spmd->arena, subject->intent != INTENT_OUT),
             expr_logical(spmd->arena, subject->intent != INTENT_IN), NULL);
    emit_first(spmd, &caller->releases, "hpf_release", map);
    return map;
}

static int rank_of_section(const Expr *section)
{
    int rank = 0;

    for (int d = 0; d < section->count; d++)
        rank += section->operands[d]->kind == EXPR_RANGE;
    return rank;
}

/* A dummy as the procedure really has it. */
static Symbol *plain_dummy(Spmd *spmd, const Symbol *dummy, Type type, int rank)
{
    Symbol *plain = NEW(spmd->arena, Symbol);
    Dimension any = {number(spmd, 1), NULL};

    *plain = (Symbol){.name = dummy->name,
                      .type = type,
                      .rank = rank,
                      .dummy = true,
                      .dimensions = arena_copy(spmd->arena, &any, sizeof any)};
    return plain;
}

static void pass_piece(Caller *caller, const Symbol *dummy, GPtrArray *arguments,
                       GPtrArray *dummies, Block *after)
{
    Spmd *spmd = caller->spmd;
    const Expr *section = section_for(caller, dummy), *map = map_in_interface(dummy, caller);
    int rank = rank_of_section(section);
    const Symbol *view =
        new_view(spmd, arena_printf(spmd->arena, "%s_PIECE", dummy->name), section->type, rank);
    bool described = dummy->assumed_shape && caller->entry->extrinsic == EXTRINSIC_HPF_LOCAL;

    if (rank != dummy->rank && (dummy->mapping || described))
        diagnose_error(spmd->diagnostics, spmd->span, "the argument %s of %s must have rank %d",
                       dummy->name, caller->entry->name, dummy->rank);
    emit(spmd, caller->before, "hpf_piece", map, descriptor_of(spmd, view), NULL);
    if (dummy->passing == PASS_HANDLE)
        emit(spmd, caller->before, "hpf_token", map, descriptor_of(spmd, view), NULL);
    emit(spmd, after, "hpf_forget", descriptor_of(spmd, view), NULL);
    g_ptr_array_add(arguments, (void *)(described ? all_of(spmd, name_expr(spmd, view))
                                                  : name_expr(spmd, view)));
    g_ptr_array_add(dummies, described ? (void *)dummy : plain_dummy(spmd, dummy, dummy->type, 1));
    for (int d = 0; dummy->passing == PASS_SHAPE && d < rank; d++) {
        Symbol *extent = plain_dummy(spmd, dummy, INTEGER_TYPE, 0);

        extent->by_value = caller->entry->extrinsic == EXTRINSIC_C_LOCAL;
        g_ptr_array_add(arguments, (void *)runtime(spmd, INTEGER_TYPE, "hpf_piece_extent", map,
                                                   number(spmd, d + 1), NULL));
        g_ptr_array_add(dummies, extent);
    }
}

void translate_extrinsic_call(Spmd *spmd, Stmt *stmt, Block *out)
{
    Arena *arena = spmd->arena;
    const Expr *call = *call_in(stmt);
    Caller caller = {spmd,
                     call,
                     call->symbol->interface,
                     out,
                     NO_STATEMENTS,
                     arena_map(arena),
                     arena_map(arena)};
    Entry *entry = arena_copy(arena, caller.entry, sizeof(Entry));
    Symbol *procedure = arena_copy(arena, call->symbol, sizeof(Symbol));
    GPtrArray *arguments = arena_list(arena);
    Block after = NO_STATEMENTS;

    entry->dummies = arena_list(arena);
    entry->extrinsic = EXTRINSIC_NONE;
    procedure->interface = entry;
    for (int i = 0; i < call->count; i++) {
        const Symbol *dummy = caller.entry->dummies->pdata[i];

        if (dummy && dummy->type.base != TYPE_CHARACTER && dummy->type.base != TYPE_DERIVED &&
            !symbol_is_dynamic(dummy) && section_for(&caller, dummy)) {
            pass_piece(&caller, dummy, arguments, entry->dummies, &after);
        } else {
            g_ptr_array_add(arguments, (void *)call->operands[i]);
            g_ptr_array_add(entry->dummies, (void *)dummy);
        }
    }

    Expr *made = expr_new(arena, EXPR_CALL, call->type, (int)arguments->len,
                          (const Expr *const *)arguments->pdata);

    made->symbol = procedure;
    made->span = call->span;
    g_ptr_array_add(spmd->unit->symbols, procedure);
    *call_in(stmt) = made;
    emit(spmd, out, "hpf_enter_local", NULL);
    add_stmt(spmd, out, stmt);
    emit(spmd, out, "hpf_leave_local", NULL);
    block_append(arena, out, after);
    block_append(arena, out, caller.releases);
    add_note(spmd, SHARING_PARALLEL,
             arena_printf(arena, "each rank calls %s with its own pieces", entry->name));
}
