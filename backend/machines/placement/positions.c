/* Chooses which subscripts place an array's elements, and what places a statement's trips. */
#include "backend/machines/placement/positions.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"

int swept_dimension(Arena *arena, const Sweep *sweep, const Expr *element)
{
    int found = -1;

    for (int i = element->count - 1; i >= 0; i--) {
        const Expr *slope = affine_slope(arena, element->operands[i], sweep->loop->loop.variable);

        if (!slope || !expr_is_integer(slope, 0))
            found = found < 0 || slope ? i : found;
    }
    return found;
}

const Home *placement_home(const Placement *placement, const Symbol *array)
{
    for (int i = 0; i < placement->home_count; i++)
        if (placement->homes[i].array == array)
            return &placement->homes[i];
    return NULL;
}

void choose_homes(Placement *placement, Skew skew)
{
    Arena *arena = placement->region->arena;
    GArray *homes = arena_array(arena, sizeof(Home));
    unsigned crossed = 0;

    for (guint i = 0; i < placement->sweeps.sweeps->len; i++) {
        const Sweep *sweep = placement->sweeps.sweeps->pdata[i];

        for (guint j = 0; j < sweep->references->len; j++) {
            const Expr *element = ((const Reference *)sweep->references->pdata[j])->expr;
            int dimension = swept_dimension(arena, sweep, element);
            Home *home = (Home *)placement_home(placement, element->symbol);

            if (dimension >= 0 && !home) {
                g_array_append_val(homes, ((Home){element->symbol, .dimensions = 1U << dimension}));
                placement->homes = (Home *)homes->data;
                placement->home_count++;
            } else if (dimension >= 0 && skew != SKEW_NONE && home->dimensions != 1U << dimension) {
                crossed = home->dimensions |= 1U << dimension;
            }
        }
    }
    for (int i = 0; i < placement->home_count; i++)
        if (skew == SKEW_ALL && crossed < 1U << placement->homes[i].array->rank)
            placement->homes[i].dimensions |= crossed;
}

/* Without the array's offset. */
static Affine element_position(Arena *arena, const Home *home, const Expr *element)
{
    const Expr *sum = expr_integer(arena, INTEGER_TYPE, 0);

    for (int i = 0; i < element->count; i++)
        if (home->dimensions >> i & 1)
            sum = expr_binary(arena, OP_ADD, sum, element->operands[i]);
    return affine_of(arena, sum);
}

static const Expr *varying_part(Arena *arena, Affine form)
{
    return form.count > 0 ? affine_expr(arena, (Affine){0, form.count, form.terms}, INTEGER_TYPE)
                          : NULL;
}

/* What a statement that followed the element would have as its base; or NULL. */
static const Expr *base_for(const Placement *placement, const Sweep *sweep, const Expr *element)
{
    Arena *arena = placement->region->arena;
    const Home *home = placement_home(placement, element->symbol);
    const Expr *base = home ? varying_part(arena, element_position(arena, home, element)) : NULL;
    const Expr *slope = base ? affine_slope(arena, base, sweep->loop->loop.variable) : NULL;

    return slope && !expr_is_integer(slope, 0) &&
                   expr_is_invariant(base, variables_written(arena, sweep->loop->loop.body))
               ? base
               : NULL;
}

/* The base that most elements of the site ask for. A write breaks a tie. */
static const Expr *common_base(const Placement *placement, const Sweep *sweep, int site)
{
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    const Expr *best = NULL;
    int most = 0;

    for (guint i = 0; i < sweep->references->len; i++) {
        const Reference *reference = sweep->references->pdata[i];
        const Expr *base =
            reference->site == site ? base_for(placement, sweep, reference->expr) : NULL;
        int votes = 1;

        if (!base)
            continue;
        for (guint j = 0; j < bases->len; j++)
            votes += expr_equal(bases->pdata[j], base);
        g_ptr_array_add(bases, (void *)base);
        if (votes >= most) {
            most = votes;
            best = base;
        }
    }
    return best;
}

Site *choose_sites(const Placement *placement, const Sweep *sweep, bool follow)
{
    Arena *arena = placement->region->arena;
    const Loop *loop = &sweep->loop->loop;
    Site *sites = NEW_ARRAY(arena, Site, loop->body.count);

    for (int i = 0; i < loop->body.count; i++) {
        const Expr *base = follow ? common_base(placement, sweep, i) : NULL;

        sites[i] = (Site){loop->body.items[i], base ? base : expr_name(arena, loop->variable), 0};
    }
    return sites;
}

bool is_aligned(const Placement *placement, const PlacedSweep *placed, const Reference *reference,
                Displacement *rest)
{
    Arena *arena = placement->region->arena;
    const Home *home = placement_home(placement, reference->expr->symbol);

    if (!home || swept_dimension(arena, placed->sweep, reference->expr) < 0)
        return false;

    const Expr *position =
        affine_expr(arena, element_position(arena, home, reference->expr), INTEGER_TYPE);
    Affine gap = affine_of(
        arena, expr_binary(arena, OP_SUBTRACT, placed->sites[reference->site].base, position));

    *rest = (Displacement){varying_part(arena, gap), gap.constant};
    return !rest->varying || is_steady(arena, placed->sweep->loop, rest->varying);
}
