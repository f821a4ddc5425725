/* The transforms of a single loop. Each has a file of its own, which shows a loop before and after;
 * transforms/catalog.h says what a check and a rewrite promise. */
#pragma once

#include "analysis/region.h"
#include "transforms/verdict.h"

/* ---- Cures for dependences ---- */

Verdict reorder_check(const Region *region, const Stmt *loop);
void reorder_apply(Region *region, Stmt *loop);
void reorder_force(Region *region, Stmt *loop);

Verdict temporaries_check(const Region *region, const Stmt *loop);
void temporaries_apply(Region *region, Stmt *loop);
void temporaries_apply_in_scalars(Region *region, Stmt *loop);

Verdict expand_check(const Region *region, const Stmt *loop);
void expand_apply(Region *region, Stmt *loop);
void expand_force(Region *region, Stmt *loop);

Verdict scalarize_check(const Region *region, const Stmt *loop);
void scalarize_apply(Region *region, Stmt *loop);

Verdict distribute_check(const Region *region, const Stmt *loop);
void distribute_apply(Region *region, Stmt *loop);
void distribute_force(Region *region, Stmt *loop);

Verdict carry_check(const Region *region, const Stmt *loop);
void carry_apply(Region *region, Stmt *loop);

Verdict cascade_check(const Region *region, const Stmt *loop);
void cascade_apply(Region *region, Stmt *loop);

Verdict cyclic_reduction_check(const Region *region, const Stmt *loop);
void cyclic_reduction_apply(Region *region, Stmt *loop);

/* ---- Changes to the set of trips ---- */

Verdict peel_check(const Region *region, const Stmt *loop, int trips);
void peel_apply(Region *region, Stmt *loop, int trips);

Verdict split_check(const Region *region, const Stmt *loop);
void split_apply(Region *region, Stmt *loop);
Verdict split_conditions_check(const Region *region, const Stmt *loop); /* spares the dependences */
Verdict split_at_check(const Region *region, const Stmt *loop, int point);
void split_at_apply(Region *region, Stmt *loop, int point);

Verdict reverse_check(const Region *region, const Stmt *loop);
void reverse_apply(Region *region, Stmt *loop);
bool reverse_stops_early(const Region *region, const Stmt *loop); /* it is allowed, and a search */
bool reverse_regroups(const Region *region, const Stmt *loop);    /* it only turns one sum around */

Verdict fold_check(const Region *region, const Stmt *loop);
void fold_apply(Region *region, Stmt *loop);

Verdict normalize_check(const Region *region, const Stmt *loop);
void normalize_apply(Region *region, Stmt *loop);
Stmt *loop_normalized(Region *region, Stmt *loop, const char *transform); /* returns the new loop */

Verdict unroll_check(const Region *region, const Stmt *loop); /* completely */
void unroll_apply(Region *region, Stmt *loop);
Verdict unroll_by_check(const Region *region, const Stmt *loop, int factor);
void unroll_by_apply(Region *region, Stmt *loop, int factor);

Verdict reroll_check(const Region *region, const Stmt *loop);
void reroll_apply(Region *region, Stmt *loop);

/* ---- Subscripts ---- */

Verdict substitute_check(const Region *region, const Stmt *loop);
void substitute_apply(Region *region, Stmt *loop);
/* region_replace, and then substitution within the last loop of the replacement. */
void substitute_within(Region *region, Stmt *loop, Block replacement, const char *transform);

Verdict induction_check(const Region *region, const Stmt *loop);
void induction_apply(Region *region, Stmt *loop);

Verdict wraparound_check(const Region *region, const Stmt *loop);
void wraparound_apply(Region *region, Stmt *loop);

Verdict choose_check(const Region *region, const Stmt *loop);
void choose_apply(Region *region, Stmt *loop);

Verdict overlay_check(const Region *region, const Stmt *loop);
void overlay_apply(Region *region, Stmt *loop);
const Stmt *overlay_respelled(Arena *arena, const Stmt *loop); /* itself, if nothing changes */

Verdict unit_stride_check(const Region *region, const Stmt *loop);
void unit_stride_apply(Region *region, Stmt *loop);

/* The condition under which the source has a version for unit stride beside this; or NULL. */
const Expr *unit_stride_test(const Region *region, const Stmt *loop);

/* ---- Control flow and operations ---- */

/* Before any analysis of the unit: its DO WHILE and GO TO loops that count become DO loops. */
void unit_count_loops(Arena *arena, Unit *unit);

Verdict inline_check(const Region *region, const Stmt *loop);
void inline_apply(Region *region, Stmt *loop);

Verdict branches_check(const Region *region, const Stmt *loop);
void branches_apply(Region *region, Stmt *loop);

Verdict unswitch_check(const Region *region, const Stmt *loop);
void unswitch_apply(Region *region, Stmt *loop);

Verdict search_check(const Region *region, const Stmt *loop);
void search_apply(Region *region, Stmt *loop);

Verdict complex_parts_check(const Region *region, const Stmt *loop);
void complex_parts_apply(Region *region, Stmt *loop);
