/* Follows alignments to the distribution at their root. */
#include "backend/mpi/layout.h"

#include "analysis/affine.h"
#include "transforms/loops.h"

/* REALIGN can close a cycle, though no array is ever aligned with itself. */
enum { LONGEST_CHAIN = 32 };

int alignment_terms(Spmd *spmd, const Mapping *mapping, const Expr *subscript, const Expr **slope,
                    const Expr **offset)
{
    *offset = subscript;
    for (int d = 0; d < mapping->subject->rank; d++) {
        const Symbol *index = mapping->indices[d];

        if (expr_mentions(subscript, index)) {
            *slope = affine_slope(spmd->arena, subscript, index);
            *offset = affine_simplify(spmd->arena,
                                      expr_substitute(spmd->arena, subscript, index,
                                                      expr_integer(spmd->arena, index->type, 0)));
            return d + 1;
        }
    }
    return 0;
}

const Expr *placement_cell(Spmd *spmd, Placement placement, const Expr *subscript)
{
    return integer_binary(spmd->arena, OP_ADD,
                          expr_binary(spmd->arena, OP_MULTIPLY, placement.slope, subscript),
                          placement.offset);
}

static Placement follow(Spmd *spmd, const Symbol *array, int dimension, int links)
{
    Arena *arena = spmd->arena;
    const Mapping *latest = g_hash_table_lookup(spmd->mappings, array);
    const Mapping *mapping = latest ? latest : array->mapping;
    Dimension bounds = array->dimensions[dimension];
    Placement placement = {.slope = number(spmd, 1),
                           .offset = expr_unary(arena, OP_NEGATE, bounds.lower),
                           .root = array};

    if (mapping && mapping->lifted_from)
        return follow(spmd, mapping->lifted_from, dimension, links + 1);
    if (!mapping || array->part || links > LONGEST_CHAIN)
        return placement;
    for (int t = 0; mapping->target && t < mapping->target->rank; t++) {
        const Expr *slope = NULL, *offset = NULL;

        if (mapping->subscripts[t] && alignment_terms(spmd, mapping, mapping->subscripts[t], &slope,
                                                      &offset) == dimension + 1) {
            placement = follow(spmd, mapping->target, t, links + 1);
            placement.offset = placement_cell(spmd, placement, offset);
            placement.slope = integer_binary(arena, OP_MULTIPLY, placement.slope, slope);
        }
    }
    if (mapping->target)
        return placement;
    placement.extent = integer_binary(arena, OP_SUBTRACT, bounds.upper, bounds.lower);
    if (mapping->deals) {
        placement.deal = mapping->deals[dimension];
        for (int d = 0; d < dimension; d++)
            placement.side += mapping->deals[d].kind != DEAL_WHOLE;
    } else if (array->dummy) { /* inherited: any dimension may be spread */
        placement.deal.kind = DEAL_BLOCK;
        placement.side = dimension;
    }
    return placement;
}

Placement placement_of(Spmd *spmd, const Symbol *array, int dimension)
{
    return follow(spmd, array, dimension, 0);
}

bool is_spread(Spmd *spmd, const Symbol *array, int dimension)
{
    return placement_of(spmd, array, dimension).deal.kind != DEAL_WHOLE;
}

static bool same_value(Spmd *spmd, const Expr *a, const Expr *b)
{
    int64_t difference = 0;

    return a && b ? affine_difference(spmd->arena, a, b, &difference) && difference == 0 : a == b;
}

static int sides_of(Spmd *spmd, const Symbol *root)
{
    int sides = 0;

    for (int d = 0; d < root->rank; d++)
        sides += is_spread(spmd, root, d);
    return sides;
}

/* Two arrays whose extents are found at run time are taken to have the same. */
bool placements_agree(Spmd *spmd, Placement a, Placement b)
{
    if (a.deal.kind == DEAL_WHOLE || a.deal.kind != b.deal.kind || a.side != b.side)
        return false;
    if (a.root == b.root)
        return true;
    return sides_of(spmd, a.root) == sides_of(spmd, b.root) &&
           same_value(spmd, a.deal.block, b.deal.block) &&
           (a.deal.kind == DEAL_CYCLIC || a.deal.block || same_value(spmd, a.extent, b.extent) ||
            (symbol_has_descriptor(a.root) && symbol_has_descriptor(b.root)));
}
