/* Vectors that an EQUIVALENCE lays over one another are all spelled as one of them.
 *
 *     EQUIVALENCE (U(5), V(1))
 *     V(I) = U(I+8)               =>    U(I+4) = U(I+8) */
#include "analysis/access.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loop/transforms.h"
#include "transforms/loops.h"

/* Whether every element of `part` is one of `whole`. */
static bool covers(const Symbol *whole, const Symbol *part)
{
    int64_t size = type_size(part->type), start = part->offset - whole->offset;

    return whole->rank == 1 && part->rank == 1 && part->storage &&
           whole->storage == part->storage && type_equal(whole->type, part->type) &&
           part->type.base != TYPE_CHARACTER && start >= 0 && start % size == 0 &&
           start / size + symbol_elements(part) <= symbol_elements(whole);
}

typedef struct {
    Arena *arena;
    GPtrArray *arrays; /* those that the loop uses */
    bool changed;
} Overlay;

static const Expr *respell(const Expr *expr, void *data)
{
    Overlay *overlay = data;
    Arena *arena = overlay->arena;
    const Symbol *part = expr->kind == EXPR_ELEMENT ? expr->symbol : NULL, *whole = part;

    for (guint i = 0; part && i < overlay->arrays->len; i++)
        if (covers(overlay->arrays->pdata[i], whole))
            whole = overlay->arrays->pdata[i];
    if (whole == part)
        return NULL;

    const Expr *shift = expr_plus(
        arena,
        expr_binary(arena, OP_SUBTRACT, whole->dimensions[0].lower, part->dimensions[0].lower),
        (part->offset - whole->offset) / type_size(part->type));
    const Expr *subscript =
        integer_binary(arena, OP_ADD, expr_rewrite(arena, expr->operands[0], respell, data), shift);

    overlay->changed = true;
    return expr_element(arena, whole, &subscript);
}

const Stmt *overlay_respelled(Arena *arena, const Stmt *loop)
{
    const GArray *accesses = accesses_of(arena, loop->loop.body);
    Overlay overlay = {arena, arena_list(arena), false};

    for (guint i = 0; i < accesses->len; i++)
        if (g_array_index(accesses, Access, i).variable->storage)
            list_include(overlay.arrays, g_array_index(accesses, Access, i).variable);
    if (overlay.arrays->len < 2 || block_calls(loop->loop.body) ||
        block_has(loop->loop.body, STMT_IO))
        return loop;

    Block body = block_copy(arena, loop->loop.body, respell, &overlay);

    return overlay.changed ? loop_with_body(arena, loop, body) : loop;
}

Verdict overlay_check(const Region *region, const Stmt *loop)
{
    return overlay_respelled(region->arena, loop) != loop
               ? allow()
               : decline(region->arena, loop->span, "no vector of the loop lies within another");
}

void overlay_apply(Region *region, Stmt *loop)
{
    Arena *arena = region->arena;

    region_replace(region, loop, block_of(arena, (Stmt *)overlay_respelled(arena, loop)),
                   "overlay");
}
