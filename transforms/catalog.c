/* The table of transforms. */
#include "transforms/catalog.h"

#include "transforms/loop/transforms.h"
#include "transforms/nest/product.h"
#include "transforms/nest/transforms.h"
#include "transforms/nest/wavefront.h"

#include <string.h>

/* The planner goes on with the loop that these return; here it is found again. */
static void interchange(Region *region, Stmt *loop)
{
    interchange_apply(region, loop);
}

static void fuse(Region *region, Stmt *loop)
{
    fuse_apply(region, loop);
}

static void tile(Region *region, Stmt *loop, int size)
{
    tile_apply(region, loop, size);
}

static void jam(Region *region, Stmt *loop, int factor)
{
    jam_apply(region, loop, factor);
}

/* A transform of many steps is checked by making it and taking it back. It cannot be forced. */
static Verdict taken_back(Region *region, const Checkpoint *start, Verdict verdict)
{
    region_roll_back(region, start);
    return (Verdict){.allowed = verdict.allowed, .span = verdict.span, .reason = verdict.reason};
}

static Verdict sink_check(const Region *region, const Stmt *loop, int strip)
{
    Region trial = *region;
    const Checkpoint *start = region_checkpoint(region);

    return taken_back(&trial, start, sink_attempt(&trial, (Stmt *)loop, strip));
}

static void sink(Region *region, Stmt *loop, int strip)
{
    sink_attempt(region, loop, strip);
}

/* Printed Fortran is the same on any machine, so its tiles have the sizes of one. */
static const char PRINTED_TARGET[] = "avx2";

static Verdict pack_check(const Region *region, const Stmt *loop)
{
    Region trial = *region;
    const Checkpoint *start = region_checkpoint(region);

    return taken_back(&trial, start,
                      pack_attempt(&trial, (Stmt *)loop, target_named(PRINTED_TARGET)));
}

static void pack(Region *region, Stmt *loop)
{
    pack_attempt(region, loop, target_named(PRINTED_TARGET));
}

static Verdict time_tile_check(const Region *region, const Stmt *loop, int width)
{
    Verdict verdict = width < 1 ? decline(region->arena, loop->span, "a tile is at least 1 wide")
                                : wavefront_check(region, loop, &(Wavefront){0});

    verdict.blame = (Blame){0};
    return verdict;
}

static void time_tile(Region *region, Stmt *loop, int width)
{
    Wavefront wavefront;

    wavefront_check(region, loop, &wavefront);
    wavefront_apply(region, &wavefront, width);
}

static const Transform transforms[] = {
    {"reorder", "sort the statements so that dependences run forward", reorder_check,
     .apply = reorder_apply, .force = reorder_force},
    {"expand", "give each trip its own copy of the scalars and work arrays that all reuse",
     expand_check, .apply = expand_apply, .force = expand_force},
    {"scalarize", "replace by a scalar each work array whose elements live for one trip",
     scalarize_check, .apply = scalarize_apply},
    {"temporaries", "copy what is read before a backward antidependence overwrites it",
     temporaries_check, .apply = temporaries_apply},
    {"distribute", "make a loop of each cycle of dependences", distribute_check,
     .apply = distribute_apply, .force = distribute_force},
    {"carry", "keep in scalars the values that flow through an array", carry_check,
     .apply = carry_apply},
    {"cascade", "compute running sums, products or extrema by shifting and adding", cascade_check,
     cascade_apply, .final = true},
    {"cyclic-reduction", "solve a first-order linear recurrence by shifting and adding",
     cyclic_reduction_check, cyclic_reduction_apply, .final = true},
    {"reverse", "run the trips in the opposite order", reverse_check, .apply = reverse_apply},
    {"fold", "run each trip together with its mirror image", fold_check, .apply = fold_apply},
    {"peel", "take the first trips out of the loop, or the last for a negative number",
     .check_with = peel_check, .apply_with = peel_apply, .number = "TRIPS", .usual = 1},
    {"split", "cut the range where a condition or a dependence turns, or below a value",
     split_check, split_apply, split_at_check, split_at_apply, .number = "VALUE"},
    {"unroll", "spell out every trip, or repeat the body", unroll_check, unroll_apply,
     unroll_by_check, unroll_by_apply, .number = "FACTOR"},
    {"reroll", "roll up a loop that was unrolled by hand", reroll_check, .apply = reroll_apply},
    {"normalize", "count the trips from 1 in steps of 1", normalize_check,
     .apply = normalize_apply},
    {"substitute", "put the values of INTEGER scalars in their places", substitute_check,
     .apply = substitute_apply},
    {"induction", "express steadily growing scalars by the DO variable", induction_check,
     .apply = induction_apply},
    {"choose", "pick between two elements where an IF picks between two subscripts", choose_check,
     .apply = choose_apply},
    {"overlay", "spell vectors that share storage as one of them", overlay_check,
     .apply = overlay_apply},
    {"unit-stride", "add a version for strides and steps of 1", unit_stride_check,
     .apply = unit_stride_apply},
    {"unswitch", "test an invariant condition before the loop", unswitch_check,
     .apply = unswitch_apply},
    {"branches", "turn CYCLE and SELECT CASE into IF and ELSE", branches_check,
     .apply = branches_apply},
    {"search", "end the loop by EXIT, and take its branch out afterwards", search_check,
     .apply = search_apply},
    {"inline", "put small routines and statement functions in the place of their calls",
     inline_check, .apply = inline_apply},
    {"complex-parts", "do COMPLEX arithmetic on the real and imaginary parts", complex_parts_check,
     .apply = complex_parts_apply},
    {"interchange", "swap the loop and the one that is its body", interchange_check,
     .apply = interchange},
    {"fuse", "join the loop and the one that follows it", fuse_check, fuse, .takes_next = true},
    {"skew", "shift the inner loop's range by a multiple of this loop's variable",
     .check_with = skew_check, .apply_with = skew_apply, .number = "FACTOR", .usual = 1},
    {"tile", "cut the loop, and the one that is its body, into strips", .check_with = tile_check,
     .apply_with = tile, .number = "SIZE", .usual = 32},
    {"jam", "unroll an outer loop and fuse the copies of its inner loops", .check_with = jam_check,
     .apply_with = jam, .number = "FACTOR", .usual = 2},
    {"sink", "move an outer loop innermost, so that its trips can fill a vector",
     .check_with = sink_check, .apply_with = sink, .number = "STRIP", .usual = 8},
    {"pack", "compute a product in register tiles, from packed copies of its operands", pack_check,
     .apply = pack},
    {"wavefront", "run all the steps of a time loop on one slanted tile of the grid after another",
     .check_with = time_tile_check, .apply_with = time_tile, .number = "WIDTH", .usual = 8},
};

const Transform *catalog_entry(int index)
{
    return index < (int)G_N_ELEMENTS(transforms) ? &transforms[index] : NULL;
}

const Transform *catalog_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(transforms); i++)
        if (strcmp(transforms[i].name, name) == 0)
            return &transforms[i];
    return NULL;
}
