/* Names the messages of each window, by where its elements lie as seen from the nest's home. */
#include "backend/mpi/note.h"

#include "analysis/affine.h"
#include "backend/mpi/scan.h"
#include "frontend/print.h"
#include "transforms/loops.h"

/* What a window needs of other ranks along one dimension; of several, the last in this list counts.
 */
typedef enum {
    NEED_NOTHING,
    NEED_HALO,
    NEED_SHIFT,
    NEED_BROADCAST,
    NEED_TRANSPOSE,
    NEED_GATHER
} Need;

typedef struct {
    Need need;
    int64_t below, above; /* of a halo or a shift */
} Distance;

enum { WIDEST_HALO = 8 };

static const char *subscript_text(Spmd *spmd, Reach reach, const Expr *end)
{
    Arena *arena = spmd->arena;

    if (reach.cut)
        end = integer_binary(arena, OP_ADD,
                             expr_binary(arena, OP_MULTIPLY, number(spmd, reach.slope),
                                         name_expr(spmd, reach.cut->loop->loop.variable)),
                             end);
    return fortran_expr(arena, end);
}

static const char *section_text(Spmd *spmd, const Symbol *array, const Reach *reaches)
{
    GString *text = arena_string(spmd->arena);

    g_string_append(text, array->name);
    for (int d = 0; d < array->rank; d++) {
        Reach reach = reaches[d];

        g_string_append_c(text, d == 0 ? '(' : ',');
        if (!reach.low || !reach.high)
            g_string_append_c(text, ':');
        else if (expr_equal(reach.low, reach.high))
            g_string_append(text, subscript_text(spmd, reach, reach.low));
        else
            g_string_append_printf(text, "%s:%s", subscript_text(spmd, reach, reach.low),
                                   subscript_text(spmd, reach, reach.high));
    }
    return g_string_append_c(text, ')')->str;
}

static bool is_pinned_alike(Spmd *spmd, const Nest *nest, Placement own, const Expr *index)
{
    int64_t difference = 0;

    for (int d = 0; nest->home && d < nest->home->expr->count; d++) {
        Placement home = placement_of(spmd, nest->home->variable, d);

        if (nest->pinned[d] && placements_agree(spmd, own, home) &&
            affine_difference(spmd->arena, placement_cell(spmd, own, index),
                              placement_cell(spmd, home, nest->home->expr->operands[d]),
                              &difference) &&
            difference == 0)
            return true;
    }
    return false;
}

static Distance distance_along(Spmd *spmd, const Nest *nest, Placement own, Reach reach)
{
    Arena *arena = spmd->arena;
    Distance distance = {NEED_TRANSPOSE, 0, 0};

    if (!reach.cut && (!reach.low || !reach.high || !expr_equal(reach.low, reach.high)))
        return (Distance){NEED_GATHER, 0, 0};
    if (!reach.cut)
        return (Distance){
            is_pinned_alike(spmd, nest, own, reach.low) ? NEED_NOTHING : NEED_BROADCAST, 0, 0};

    Placement home = placement_of(spmd, nest->home->variable, reach.cut->dimension);
    const Expr *centre = placement_cell(spmd, home, reach.cut->offset);
    int64_t difference = 0;

    if (!placements_agree(spmd, own, home) ||
        !affine_difference(
            arena, expr_binary(arena, OP_MULTIPLY, own.slope, number(spmd, reach.slope)),
            expr_binary(arena, OP_MULTIPLY, home.slope, number(spmd, reach.cut->slope)),
            &difference) ||
        difference != 0)
        return distance;
    distance.need = NEED_SHIFT;
    if (!affine_difference(arena, centre, placement_cell(spmd, own, reach.low), &distance.below) ||
        !affine_difference(arena, placement_cell(spmd, own, reach.high), centre, &distance.above))
        return (Distance){symbol_has_descriptor(own.root) && own.root != home.root ? NEED_HALO
                                                                                   : NEED_SHIFT,
                          0, 0};
    if (distance.below == 0 && distance.above == 0)
        distance.need = NEED_NOTHING;
    else if (!reach.cut->dealt && MAX(ABS(distance.below), ABS(distance.above)) <= WIDEST_HALO)
        distance.need = NEED_HALO;
    return distance;
}

static bool is_followed(const Symbol *array, const Reach *reaches, const Cut *cut)
{
    for (int d = 0; d < array->rank; d++)
        if (reaches[d].cut == cut)
            return true;
    return false;
}

static Need need_of(Spmd *spmd, const Nest *nest, const Symbol *array, const Reach *reaches)
{
    Need need = NEED_NOTHING;
    bool turned = false;

    for (int d = 0; d < array->rank; d++) {
        if (is_spread(spmd, array, d))
            need = MAX(need,
                       distance_along(spmd, nest, placement_of(spmd, array, d), reaches[d]).need);
        else
            turned |= reaches[d].cut != NULL;
    }
    for (int i = 0; i < nest->count; i++)
        turned &= is_followed(array, reaches, &nest->cuts[i]);
    return need == NEED_GATHER && turned ? NEED_TRANSPOSE : need;
}

static void note_fetch(Spmd *spmd, const Nest *nest, const Window *window, Note *note)
{
    static const struct {
        MessageKind kind;
        const char *cost;
    } needs[] = {
        [NEED_HALO] = {MESSAGE_HALO, "the edges, from each neighbour"},
        [NEED_SHIFT] = {MESSAGE_SHIFT, "up to a whole piece, from one or two ranks"},
        [NEED_BROADCAST] = {MESSAGE_BROADCAST, "from its owners to each rank that needs it"},
        [NEED_TRANSPOSE] = {MESSAGE_TRANSPOSE, "up to a whole piece, in a message from each rank"},
        [NEED_GATHER] = {MESSAGE_GATHER,
                         "each rank that runs holds all of that, from a message by each other"},
    };
    Need need = need_of(spmd, nest, window->array, window->reads);

    if (need != NEED_NOTHING && window->storing != STORE_SUMS)
        add_message(note, needs[need].kind,
                    nest->sharing == SHARING_IN_TURN ? SENT_DURING : SENT_BEFORE, window->array,
                    nest->sharing == SHARING_FIRST ? "the first rank holds all of that"
                                                   : needs[need].cost)
            ->elements = section_text(spmd, window->array, window->reads);
}

static void note_store(Spmd *spmd, const Nest *nest, const Window *window, Note *note)
{
    const Symbol *array = window->array;
    const char *section =
        section_text(spmd, array, window->storing == STORE_ALL ? window->writes : window->reads);
    const char *cost = window->storing == STORE_SUMS ? "the owners add each rank's sums"
                       : window->storing == STORE_CHANGES
                           ? "each rank sends all of that, and the owners take what has changed"
                       : symbol_is_mapped(array) ? "to the owners"
                                                 : "to every rank, since it is not distributed";

    if (nest->sharing != SHARING_EVERYWHERE &&
        (window->storing != STORE_ALL || !symbol_is_mapped(array) ||
         need_of(spmd, nest, array, window->writes) != NEED_NOTHING))
        add_message(note, window->storing == STORE_SUMS ? MESSAGE_REDUCTION : MESSAGE_SCATTER,
                    SENT_AFTER, array, cost)
            ->elements = section;
}

static const char *description_of(Spmd *spmd, const Nest *nest)
{
    Arena *arena = spmd->arena;
    const char *home = nest->home ? fortran_expr(arena, nest->home->expr) : NULL;
    GString *loops = arena_string(arena);

    for (int i = 0; i < nest->count; i++)
        g_string_append_printf(loops, "%s%s", i > 0 ? " and " : "",
                               nest->cuts[i].loop->loop.variable->name);
    switch (nest->sharing) {
    case SHARING_PARALLEL:
        if (nest->home && nest->root->loop.variable->made) /* for array syntax */
            return arena_printf(arena, "`%s` is worked out where the elements of %s lie",
                                span_text(arena, nest->root->span), nest->home->variable->name);
        return arena_printf(arena, "the trips of %s run where %s lies", loops->str, home);
    case SHARING_SCAN:
        return arena_printf(
            arena, "a scan across ranks: the trips of %s run where %s lies, after a first pass",
            loops->str, home);
    case SHARING_IN_TURN:
        return arena_printf(arena,
                            "the trips of %s run where %s lies, but the ranks take turns, so it is "
                            "no faster than on one",
                            loops->str, home);
    case SHARING_OWNER:
        return arena_printf(arena, "it runs where %s lies", home);
    case SHARING_EVERYWHERE:
        return "every rank runs all of it";
    case SHARING_FIRST:
        return "the first rank runs it";
    }
    g_assert_not_reached();
}

static void note_scalars(Spmd *spmd, Note *note, MessageKind kind, Moment when,
                         const GPtrArray *scalars, const char *cost)
{
    for (guint i = 0; i < scalars->len; i++) {
        const Symbol *scalar = scalars->pdata[i];
        Message *message = add_message(note, kind, when, scalar, cost);

        /* One that a transform has put in the place of an element goes by that. */
        if (scalar->value && scalar->value->kind == EXPR_ELEMENT) {
            message->variable = scalar->value->symbol->name;
            message->elements = fortran_expr(spmd->arena, scalar->value);
        }
    }
}

Note *note_nest(Spmd *spmd, const Nest *nest)
{
    Note *note = add_note(spmd, nest->sharing, description_of(spmd, nest));

    if (!nest->obstacle.allowed && nest->sharing != SHARING_SCAN)
        note->obstacle = nest->obstacle.reason;
    for (guint i = 0; i < nest->windows->len; i++)
        note_fetch(spmd, nest, nest->windows->pdata[i], note);
    if (nest->scan)
        note_scalars(spmd, note, MESSAGE_SCAN, SENT_DURING, nest->scan->scalars,
                     "one value, from each rank to the next");
    note_scalars(spmd, note, MESSAGE_RELAY, SENT_DURING, nest->carried,
                 "one value, from each rank to the next");
    for (guint i = 0; i < nest->windows->len; i++)
        if (((const Window *)nest->windows->pdata[i])->storing != STORE_NOTHING)
            note_store(spmd, nest, nest->windows->pdata[i], note);
    for (guint i = 0; i < nest->reductions->len; i++) {
        const Symbol *variable = g_array_index(nest->reductions, Reduction, i).variable;

        if (!symbol_is_mapped(variable))
            add_message(note, MESSAGE_REDUCTION, SENT_AFTER, variable, "one collective");
    }
    note_scalars(spmd, note, MESSAGE_BROADCAST, SENT_AFTER, nest->shared,
                 "its last value, in one collective");
    return note;
}

typedef struct {
    Spmd *spmd;
    Note *note;
} Noter;

static void note_element(const Access *access, void *data)
{
    Noter *noter = data;

    if (access->write || !access->expr || access->expr->kind != EXPR_ELEMENT ||
        !expr_is_mapped(access->expr))
        return;
    if (!noter->note)
        noter->note = add_note(noter->spmd, SHARING_EVERYWHERE, "every rank runs it");
    add_message(noter->note, MESSAGE_ELEMENT, SENT_BEFORE, access->variable,
                "a collective each time it runs")
        ->elements = fortran_expr(noter->spmd->arena, access->expr);
}

void note_elements(Spmd *spmd, const Stmt *stmt)
{
    stmt_walk_accesses(stmt, note_element, &(Noter){spmd, NULL});
}
