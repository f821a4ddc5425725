/* Threads on a nest. Results do not depend on their number: each trip runs the same code in any
 * part, and a reduction is always cut into the same parts.
 *
 *     DO J = 1, N            IF (there is enough work) THEN
 *        ...          to        DO PART = 0, THREADS() - 1, on threads
 *                                  J_FROM = 1 + PART*J_SHARE
 *                                  J_TO = J_FROM + J_SHARE - 1
 *                                  the helper: DO J = J_FROM, MIN(J_TO, N) ...
 *                            ELSE
 *                               the helper, from 1 to N                          */
#include "transforms/nest/share.h"

#include "analysis/affine.h"
#include "frontend/build.h"
#include "frontend/walk.h"
#include "transforms/loops.h"
#include "transforms/marks.h"
#include "transforms/nest/copies.h"
#include "transforms/nest/references.h"
#include "transforms/nest/variables.h"
#include "transforms/outline.h"

enum { IRREGULAR_PARTS = 16 }; /* to a thread, where trips differ in cost */

struct Sharing {
    Region *region;
    Arena *arena;
    const Stmt *cut; /* with its whole range */
    Variables variables;
    const Expr *from, *to, *part, *parts;
    Stmt *last_trip, *enclosure, *setting[4];
    Stmt *choice; /* IF the part, ELSE the nest as it was, where arrays have copies; or NULL */
    Block before, entering, leaving, after; /* around all the parts, and around each */
    Block reminders;                        /* stand in for `after` while the part is planned */
    GPtrArray *kept; /* of Symbol: the scalars to which the last part hands its values */
};

static bool note_private(Stmt *stmt, void *privates)
{
    if (stmt->kind == STMT_ASSIGN && stmt->assign.target->kind == EXPR_NAME)
        list_include(privates, stmt->assign.target->symbol);
    if (stmt->kind == STMT_HELPER)
        list_include_all(privates, stmt->helper->results);
    return stmt->kind != STMT_HELPER;
}

Stmt *loop_on_threads(Arena *arena, const Stmt *from, const Symbol *variable, const Expr *last,
                      Block body, bool uneven)
{
    Stmt *loop =
        loop_counting(arena, from, variable, expr_integer(arena, INTEGER_TYPE, 0), last, 1, body);
    LoopMarks *marks = NEW(arena, LoopMarks);

    *marks = (LoopMarks){.threads = true, .uneven = uneven, .privates = arena_list(arena)};
    block_walk(body, note_private, marks->privates);
    loop->loop.marks = marks;
    return loop;
}

Verdict share_check(const Region *region, const Stmt *nest, const Stmt *cut)
{
    return sharable(region, nest, cut, &(Variables){0});
}

static const Expr *new_scalar(const Sharing *sharing, const Symbol *model, const char *suffix)
{
    Arena *arena = sharing->arena;

    return expr_name(arena,
                     unit_temporary(arena, sharing->region->unit,
                                    arena_printf(arena, "%s%s", model->name, suffix), model->type));
}

static void assign(const Sharing *sharing, Block *block, const Expr *target, const Expr *value)
{
    block_add(sharing->arena, block, stmt_assign(sharing->arena, NULL, target, value));
}

static const Expr *number(const Sharing *sharing, int64_t value)
{
    return expr_integer(sharing->arena, INTEGER_TYPE, value);
}

/* `stmt` for one part after another. */
static Stmt *over_parts(const Sharing *sharing, Stmt *stmt)
{
    Arena *arena = sharing->arena;
    const Symbol *each = unit_temporary(arena, sharing->region->unit, "PART", INTEGER_TYPE);

    return loop_counting(arena, NULL, each, number(sharing, 0),
                         expr_plus(arena, sharing->parts, -1), 1,
                         block_renamed(arena, block_of(arena, stmt), sharing->part->symbol, each));
}

/* ---- What passes from the parts to the whole ---- */

static void reduce_scalar(Sharing *sharing, Reduction reduction)
{
    Arena *arena = sharing->arena;
    const Expr *total = expr_name(arena, reduction.variable);
    const Expr *start = new_scalar(sharing, reduction.variable, "_START");
    Dimension layers = {number(sharing, 0), number(sharing, MOST_PARTS - 1)};
    const Expr *own = expr_element(
        arena, region_stack(sharing->region, reduction.variable, "_PARTS", layers), &sharing->part);

    assign(sharing, &sharing->before, start, total);
    assign(sharing, &sharing->entering, total, reduction_start(arena, reduction, start));
    assign(sharing, &sharing->leaving, own, total);
    assign(sharing, &sharing->after, total, start);
    block_add(arena, &sharing->after,
              over_parts(sharing, reduction_combine(arena, reduction, total, own)));
}

static Stmt *reduce_array(Sharing *sharing, Reduction reduction, Stmt *nest)
{
    Arena *arena = sharing->arena;
    Copies copies = copies_of(sharing->region, reduction, sharing->part, sharing->parts);

    block_add(arena, &sharing->entering, copies.clear);
    block_add(arena, &sharing->after, over_parts(sharing, copies.combine));
    block_add(arena, &sharing->reminders, stmt_copy(arena, copies.combine, NULL, NULL));
    return block_in_layer(arena, block_of(arena, nest), reduction.variable, copies.stack,
                          sharing->part)
        .items[0];
}

static const Expr *holds_last_trip(const Sharing *sharing)
{
    Arena *arena = sharing->arena;
    const Expr *last = sharing->cut->loop.last;
    bool rising = loop_step(sharing->cut) > 0;

    return expr_binary(arena, OP_AND,
                       expr_binary(arena, rising ? OP_LE : OP_GE, sharing->from, last),
                       expr_binary(arena, rising ? OP_GE : OP_LE, sharing->to, last));
}

static void keep_last_value(Sharing *sharing, const Symbol *scalar)
{
    Arena *arena = sharing->arena;
    const Expr *name = expr_name(arena, scalar), *last = new_scalar(sharing, scalar, "_LAST");
    Block keep = NO_STATEMENTS;

    g_ptr_array_add(sharing->kept, (void *)last->symbol);
    assign(sharing, &sharing->before, last, name);
    assign(sharing, &sharing->entering, name,
           expr_convert(arena, scalar->type,
                        scalar->type.base == TYPE_LOGICAL ? expr_logical(arena, false)
                                                          : number(sharing, 0)));
    assign(sharing, &keep, last, name);
    block_add(arena, &sharing->leaving,
              stmt_if(arena, NULL, holds_last_trip(sharing), keep, NO_STATEMENTS));
    assign(sharing, &sharing->after, name, last);
}

Stmt *share_privatize(Region *region, WorkArray work, Stmt *nest)
{
    Arena *arena = region->arena;
    Symbol *own = unit_temporary(arena, region->unit,
                                 arena_printf(arena, "%s_OWN", work.array->name), work.array->type);

    own->rank = work.array->rank;
    own->dimensions = work.box;
    region_record(region, nest, "privatize");
    return block_renamed(arena, block_of(arena, nest), work.array, own).items[0];
}

/* Returns the loop without its last trip, which now follows it. */
static Stmt *peel_last_trip(Sharing *sharing, Stmt *loop)
{
    Arena *arena = sharing->arena;
    const Loop *whole = &loop->loop;
    Stmt *most = loop_with_range(arena, loop, whole->first,
                                 expr_plus(arena, whole->last, -loop_step(loop)), whole->body);
    Stmt *last = loop_with_range(arena, loop, whole->last, whole->last,
                                 block_copy(arena, whole->body, NULL, NULL));
    Block both = block_of(arena, most);

    sharing->last_trip = last;
    block_append(
        arena, &both,
        block_if(arena, NULL, loop_runs(arena, whole), block_of(arena, last), NO_STATEMENTS));
    region_replace(sharing->region, loop, both, "peel");
    return most;
}

/* ---- The nest for one part ---- */

/* The source's first bound stays in sight where it may be what keeps two references apart. */
static bool needs_first_bound(Arena *arena, const Stmt *nest)
{
    GPtrArray *elements = block_elements(arena, nest->loop.body);

    for (guint i = 0; i < elements->len; i++)
        for (guint k = 0; k < elements->len; k++) {
            const Access *a = elements->pdata[i], *b = elements->pdata[k];

            if (i != k && a->write && a->variable == b->variable)
                return true;
        }
    return false;
}

static Stmt *narrowed(const Sharing *sharing, Stmt *nest, Stmt *cut)
{
    Arena *arena = sharing->arena;
    bool rising = loop_step(cut) > 0;
    const Expr *first = sharing->from;

    if (sharing->cut != cut || (needs_first_bound(arena, nest) && ABS(loop_step(cut)) == 1))
        first = (rising ? expr_max : expr_min)(arena, first, cut->loop.first);

    Stmt *part = loop_with_range(arena, cut, first,
                                 (rising ? expr_min : expr_max)(arena, sharing->to, cut->loop.last),
                                 cut->loop.body);

    region_replace(sharing->region, cut, block_of(arena, part), NULL);
    return nest == cut ? part : nest;
}

Sharing *share_begin(Region *region, Stmt *nest, Stmt *cut)
{
    Arena *arena = region->arena;
    Sharing *sharing = NEW(arena, Sharing);
    const Variables *variables = &sharing->variables;
    Block block = NO_STATEMENTS;

    *sharing = (Sharing){.region = region,
                         .arena = arena,
                         .cut = cut_hull(arena, nest, cut),
                         .kept = arena_list(arena)};
    sharable(region, nest, cut, &sharing->variables);
    if (variables->last_trip_apart)
        sharing->cut = nest = cut = peel_last_trip(sharing, nest);
    sharing->from = expr_name(arena, loop_temporary(region, cut, "_FROM"));
    sharing->to = expr_name(arena, loop_temporary(region, cut, "_TO"));
    sharing->part = expr_name(arena, loop_temporary(region, cut, "_PART"));
    sharing->parts = expr_name(arena, loop_temporary(region, cut, "_PARTS"));

    Stmt *whole = variables_copy_arrays(variables) ? stmt_copy(arena, nest, NULL, NULL) : NULL;
    Stmt *placed = nest = narrowed(sharing, nest, cut);

    for (guint i = 0; i < variables->reductions->len; i++) {
        Reduction reduction = g_array_index(variables->reductions, Reduction, i);

        if (reduction.variable->rank > 0)
            nest = reduce_array(sharing, reduction, nest);
        else
            reduce_scalar(sharing, reduction);
    }
    for (guint i = 0; i < variables->last_values->len; i++)
        keep_last_value(sharing, variables->last_values->pdata[i]);
    for (guint i = 0; i < variables->work_arrays->len; i++)
        nest = share_privatize(region, g_array_index(variables->work_arrays, WorkArray, i), nest);

    /* While the part is planned, its limits are values that nothing can foresee. */
    const Expr *unknowns[] = {sharing->from, sharing->to, sharing->part, sharing->parts};

    for (size_t i = 0; i < G_N_ELEMENTS(unknowns); i++)
        block_add(arena, &block, sharing->setting[i] = stmt_unknown(arena, unknowns[i]));
    Block part = block_of(arena, nest);

    block_append(arena, &part, sharing->reminders);
    if (whole) {
        const Expr *unknown = expr_binary(arena, OP_GT, sharing->parts, number(sharing, 0));

        sharing->choice = stmt_if(arena, NULL, unknown, part, block_of(arena, whole));
        part = block_of(arena, sharing->choice);
    }
    block_append(arena, &block, part);
    region_replace(region, placed, block, NULL);
    sharing->enclosure = region_enclose(region, nest);
    return sharing;
}

Block share_part(const Sharing *sharing)
{
    return sharing->enclosure->branch.then;
}

Block share_last_trip(const Sharing *sharing)
{
    return sharing->last_trip ? sharing->last_trip->loop.body : NO_STATEMENTS;
}

Block share_in_place(const Sharing *sharing)
{
    return sharing->choice ? sharing->choice->branch.otherwise : NO_STATEMENTS;
}

bool share_reduces(const Sharing *sharing)
{
    return sharing->variables.reductions->len > 0;
}

/* ---- Dealing out the parts ---- */

static Helper *outline_part(const Sharing *sharing)
{
    Arena *arena = sharing->arena;
    const Variables *variables = &sharing->variables;
    GPtrArray *wanted = arena_list(arena);
    const char *comment =
        arena_printf(arena, "One thread's part of the %s loop of line %d.",
                     sharing->cut->loop.variable->name, span_line(sharing->cut->span));

    for (guint i = 0; i < variables->reductions->len; i++)
        g_ptr_array_add(wanted,
                        (void *)g_array_index(variables->reductions, Reduction, i).variable);
    return outline(sharing->region, sharing->enclosure, share_part(sharing), wanted,
                   outline_name(sharing->region, sharing->cut, "part"), comment);
}

/* Runs the part of that number. */
static Block one_part(const Sharing *sharing, const Expr *index, const Expr *share, Helper *helper)
{
    Arena *arena = sharing->arena;
    const Loop *loop = &sharing->cut->loop;
    bool rising = loop_step(sharing->cut) > 0;
    Operator onward = rising ? OP_ADD : OP_SUBTRACT;
    const Expr *stride =
        expr_binary(arena, OP_MULTIPLY, number(sharing, ABS(loop_step(sharing->cut))), share);
    Block block = NO_STATEMENTS;

    assign(sharing, &block, sharing->from,
           expr_binary(arena, onward, loop->first, expr_binary(arena, OP_MULTIPLY, index, stride)));
    assign(sharing, &block, sharing->to,
           expr_plus(arena, expr_binary(arena, onward, sharing->from, stride), rising ? -1 : 1));
    block_append(arena, &block, sharing->entering);
    block_add(arena, &block, outline_call(arena, sharing->cut, helper));
    block_append(arena, &block, sharing->leaving);
    return block;
}

/* In a triangle each thread takes a part and its mirror image, which together cost the same. */
static Block with_mirror_image(const Sharing *sharing, const Expr *count, const Expr *share,
                               Helper *helper)
{
    Arena *arena = sharing->arena;
    const Expr *side = expr_name(arena, loop_temporary(sharing->region, sharing->cut, "_SIDE"));
    const Expr *operands[] = {
        sharing->part,
        integer_binary(arena, OP_SUBTRACT, expr_plus(arena, count, -1), sharing->part),
        expr_binary(arena, OP_EQ, side, number(sharing, 0))};
    const Expr *index = expr_intrinsic(arena, INTRINSIC_MERGE, side->type, 3, operands);

    return block_of(arena,
                    loop_counting(arena, NULL, side->symbol, number(sharing, 0), number(sharing, 1),
                                  1, one_part(sharing, index, share, helper)));
}

/* Sets the trips to a part, and the number of parts. Returns that number with the mirror images. */
static const Expr *choose_share(const Sharing *sharing, Dealing dealing, const Expr *share,
                                Block *block)
{
    Arena *arena = sharing->arena;
    const Expr *trips = loop_trips(arena, &sharing->cut->loop);
    const Expr *grain = number(sharing, dealing.grain), *count = dealing.most_parts;

    if (!share_reduces(sharing)) {
        int each = dealing.balance == BALANCE_IRREGULAR ? IRREGULAR_PARTS : 1;
        int images = dealing.balance == BALANCE_TRIANGULAR ? 2 : 1;

        assign(sharing, block, sharing->parts,
               expr_binary(arena, OP_MULTIPLY, number(sharing, each), expr_threads(arena)));
        count = expr_binary(arena, OP_MULTIPLY, number(sharing, images), sharing->parts);
    }

    const Expr *grains = expr_ceiling(arena, trips, expr_binary(arena, OP_MULTIPLY, grain, count));

    if (dealing.least > dealing.grain)
        grains = expr_max(arena, grains, number(sharing, dealing.least / dealing.grain));
    assign(sharing, block, share, expr_binary(arena, OP_MULTIPLY, grain, grains));
    if (share_reduces(sharing))
        assign(sharing, block, sharing->parts, expr_ceiling(arena, trips, share));
    return count;
}

/* The first thread has the lowest values whichever way the loop runs, and so finds its own data. */
static const Expr *own_part(const Sharing *sharing)
{
    if (loop_step(sharing->cut) > 0 || share_reduces(sharing))
        return sharing->part;
    return integer_binary(sharing->arena, OP_SUBTRACT,
                          expr_plus(sharing->arena, sharing->parts, -1), sharing->part);
}

/* Adds to `sizes` what has to come first. */
static Block on_threads(const Sharing *sharing, Dealing dealing, Helper *helper, Block *sizes)
{
    Arena *arena = sharing->arena;
    const Expr *share = expr_name(arena, loop_temporary(sharing->region, sharing->cut, "_SHARE"));
    const Expr *count = choose_share(sharing, dealing, share, sizes);
    bool mirrored = dealing.balance == BALANCE_TRIANGULAR && !share_reduces(sharing);
    Stmt *parts = loop_on_threads(arena, sharing->cut, sharing->part->symbol,
                                  expr_plus(arena, sharing->parts, -1),
                                  mirrored ? with_mirror_image(sharing, count, share, helper)
                                           : one_part(sharing, own_part(sharing), share, helper),
                                  !mirrored && dealing.balance != BALANCE_EVEN);
    Block block = sharing->before;

    for (guint i = 0; i < sharing->kept->len; i++)
        g_ptr_array_remove(parts->loop.marks->privates, sharing->kept->pdata[i]);
    block_add(arena, &block, parts);
    block_append(arena, &block, sharing->after);
    return block;
}

/* The copies of arrays are the locals of a helper, and so are there only while they are needed. */
static void finish_with_copies(Sharing *sharing, const Expr *test, Block sizes, Block parts)
{
    Arena *arena = sharing->arena;
    Region *region = sharing->region;
    Stmt *place = stmt_if(arena, NULL, expr_logical(arena, true), parts, NO_STATEMENTS);
    const char *comment = arena_printf(
        arena, "The %s loop of line %d, with copies for each part of the arrays that it sums into.",
        sharing->cut->loop.variable->name, span_line(sharing->cut->span));

    block_add(arena, &sizes, place);
    region_replace(region, sharing->choice,
                   block_if(arena, sharing->cut, test, sizes, share_in_place(sharing)), NULL);
    if (!block_contains(region->body, place))
        return;

    Helper *helper =
        outline(region, place, parts, NULL, outline_name(region, sharing->cut, "sums"), comment);

    region_replace(region, place, block_of(arena, outline_call(arena, sharing->cut, helper)), NULL);
}

void share_finish(Sharing *sharing, Dealing dealing)
{
    Arena *arena = sharing->arena;
    const Loop *loop = &sharing->cut->loop;
    Helper *helper = outline_part(sharing);
    const Expr *several =
        integer_binary(arena, OP_GE, loop_trips(arena, loop),
                       number(sharing, 2 * (int64_t)MAX(dealing.least, dealing.grain)));
    const Expr *test = expr_binary(arena, OP_AND, dealing.worthwhile, several);
    Block serial = NO_STATEMENTS, sizes = NO_STATEMENTS;
    Block parts = on_threads(sharing, dealing, helper, &sizes);

    for (size_t i = 0; i < G_N_ELEMENTS(sharing->setting); i++)
        region_replace(sharing->region, sharing->setting[i], NO_STATEMENTS, NULL);
    if (sharing->choice) {
        finish_with_copies(sharing, test, sizes, parts);
        return;
    }
    if (!share_reduces(sharing))
        test = expr_binary(arena, OP_AND, test,
                           expr_binary(arena, OP_GT, expr_threads(arena), number(sharing, 1)));
    assign(sharing, &serial, sharing->from, loop->first);
    assign(sharing, &serial, sharing->to, loop->last);
    block_add(arena, &serial, outline_call(arena, sharing->cut, helper));
    block_append(arena, &sizes, parts);
    region_replace(sharing->region, sharing->enclosure,
                   block_if(arena, sharing->cut, test, sizes, serial), NULL);
}
