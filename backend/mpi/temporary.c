/* In A(2:N) = A(N:2:-1) the copy would otherwise be whole on every rank. Any alignment is right, so
 * long as every rank can work it out where the copy is allocated. */
#include "backend/mpi/temporary.h"

#include "analysis/affine.h"
#include "backend/mpi/independence.h"
#include "backend/mpi/layout.h"
#include "frontend/walk.h"
#include "transforms/loops.h"

typedef struct {
    Spmd *spmd;
    Symbol *temporary;
    GPtrArray *changing;       /* of Symbol: what may have another value by the statement in hand */
    const GPtrArray *counters; /* of Symbol: the variables of the loops around the allocation */
} Search;

/* NULL if it is not linear in one index of the temporary's element, or is not known in time. */
static const Expr *subscript_for(const Search *search, const Mapping *mapping, const Expr *own,
                                 const Expr *subscript, bool *used)
{
    Arena *arena = search->spmd->arena;

    for (int d = 0; d < own->count; d++) {
        const Symbol *index = own->operands[d]->kind == EXPR_NAME ? own->operands[d]->symbol : NULL;
        const Expr *slope = index && !used[d] ? affine_slope(arena, subscript, index) : NULL;

        if (slope && !expr_is_integer(slope, 0)) {
            subscript =
                expr_substitute(arena, subscript, index, expr_name(arena, mapping->indices[d]));
            used[d] = expr_is_invariant(subscript, search->changing) && expr_is_harmless(subscript);
            return used[d] ? subscript : NULL;
        }
    }
    return expr_is_invariant(subscript, search->changing) && expr_is_harmless(subscript) ? subscript
                                                                                         : NULL;
}

static void align_with(const Search *search, const Expr *own, const Expr *model)
{
    Spmd *spmd = search->spmd;
    Mapping *mapping = NEW(spmd->arena, Mapping);
    bool used[MOST_MAPPED_DIMENSIONS] = {0}, spread = false;

    *mapping = (Mapping){.span = model->span,
                         .subject = own->symbol,
                         .target = model->symbol,
                         .indices = NEW_ARRAY(spmd->arena, const Symbol *, own->count),
                         .subscripts = NEW_ARRAY(spmd->arena, const Expr *, model->count)};
    for (int d = 0; d < own->count; d++)
        mapping->indices[d] = arena_copy(
            spmd->arena, &(Symbol){.name = "I", .type = own->operands[d]->type}, sizeof(Symbol));
    for (int t = 0; t < model->count; t++) {
        mapping->subscripts[t] = subscript_for(search, mapping, own, model->operands[t], used);
        if (!is_spread(spmd, model->symbol, t))
            continue;
        /* The loop around may be shared out, and each rank then has a copy to itself. */
        if (!expr_is_invariant(model->operands[t], search->counters))
            return;
        for (int d = 0; d < own->count && mapping->subscripts[t]; d++)
            spread |= expr_mentions(mapping->subscripts[t], mapping->indices[d]);
    }
    if (spread)
        search->temporary->mapping = mapping;
}

static bool find_model(Stmt *stmt, void *data)
{
    const Search *search = data;
    Arena *arena = search->spmd->arena;

    if (stmt->kind != STMT_ASSIGN)
        return true;

    const GArray *accesses = accesses_of(arena, block_of(arena, stmt));

    for (guint i = 0; i < accesses->len; i++) {
        for (guint k = 0; k < accesses->len && !search->temporary->mapping; k++) {
            const Expr *own = g_array_index(accesses, Access, i).expr,
                       *model = g_array_index(accesses, Access, k).expr;

            if (own && model && own->kind == EXPR_ELEMENT && own->symbol == search->temporary &&
                model->kind == EXPR_ELEMENT && expr_is_mapped(model) &&
                !list_has(search->changing, model->symbol))
                align_with(search, own, model);
        }
    }
    return false;
}

static void note_change(const Access *access, void *changing)
{
    if (access->write &&
        (!symbol_is_mapped(access->variable) || !access->expr || access->expr->kind == EXPR_WHOLE))
        list_include(changing, access->variable);
}

/* Whether all that is done with it, but for its allocation, is done an element at a time. */
static bool is_used_by_element(Spmd *spmd, const Symbol *array)
{
    const GArray *accesses = accesses_of(spmd->arena, spmd->unit->body);

    for (guint i = 0; i < accesses->len; i++) {
        const Access *access = &g_array_index(accesses, Access, i);

        if (access->variable == array && !access->certain && access->stmt->kind != STMT_IO &&
            !manages_own_temporary(access->stmt))
            return false;
    }
    return array->rank > 0 && array->rank <= MOST_MAPPED_DIMENSIONS && !array->storage &&
           array->type.base != TYPE_CHARACTER && array->type.base != TYPE_DERIVED;
}

static void align_within(Spmd *spmd, Block block, GPtrArray *counters)
{
    for (int i = 0; i < block.count; i++) {
        const Stmt *stmt = block.items[i];

        if (stmt->kind == STMT_DO)
            g_ptr_array_add(counters, (void *)stmt->loop.variable);
        for (int k = 0; stmt_block(stmt, k) && !(stmt->kind == STMT_DO && assertion_on(spmd, stmt));
             k++)
            align_within(spmd, *stmt_block(stmt, k), counters);
        if (stmt->kind == STMT_DO)
            g_ptr_array_remove_index(counters, counters->len - 1);
        if (!manages_own_temporary(stmt) || stmt->value->intrinsic != INTRINSIC_ALLOCATE)
            continue;

        Search search = {spmd, (Symbol *)stmt->value->operands[0]->symbol, arena_list(spmd->arena),
                         counters};

        if (!is_used_by_element(spmd, search.temporary))
            continue;
        for (int k = i + 1; k < block.count && !search.temporary->mapping &&
                            !(manages_own_temporary(block.items[k]) &&
                              block.items[k]->value->operands[0]->symbol == search.temporary);
             k++) {
            block_walk_accesses(block_slice(block, k, k + 1), note_change, search.changing);
            block_walk(block_slice(block, k, k + 1), find_model, &search);
        }
    }
}

void align_temporaries(Spmd *spmd, Block block)
{
    if (block_has_mapped(block))
        align_within(spmd, block, arena_list(spmd->arena));
}
