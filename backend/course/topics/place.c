/* The topic `place`: list the transfers of a loop on a ring of memory modules.
 *
 *     easy    two statements under the plain layout
 *     medium  three, and the least number of transfers
 *     hard    three or four on a given number of modules, where some shifts come full circle */
#include "backend/course/topics/sketch.h"
#include "backend/course/topics/topics.h"
#include "backend/machines/placement/report.h"
#include "transforms/loops.h"

static Placement *place_source(const Exercise *exercise, Ring ring, bool best)
{
    Arena *arena = exercise->arena;
    const Stmt *loop = block_loops(arena, exercise->unit->body)->pdata[0];

    return place_region(
        region_new(arena, facts_new(arena, exercise->program), exercise->unit, loop, false),
        (PlaceWish){ring, .best = best});
}

/* "V -3, W -1", or "none". NULL if one would be named twice, or if single elements move. */
static const char *transfers_at(const Placement *placement, When when)
{
    Arena *arena = placement->region->arena;
    const GArray *transfers = placement->placed->transfers;
    GPtrArray *names = arena_list(arena);

    for (guint i = 0; i < transfers->len; i++) {
        const Transfer *transfer = &g_array_index(transfers, Transfer, i);
        char *name = arena_printf(arena, "%s %s", transfer_array(transfer)->name,
                                  shift_text(arena, transfer));

        if (transfer->when != when)
            continue;
        if (transfer->kind != TRANSFER_SHIFT ||
            g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            return NULL;
        g_ptr_array_add(names, name);
    }
    g_ptr_array_add(names, NULL);
    return names->len > 1 ? arena_own(arena, g_strjoinv(", ", (char **)names->pdata), g_free)
                          : "none";
}

/* It runs as it stands, each time has one answer, no store is in vain, and a value moves while it
 * runs. */
static bool is_instructive(const Placement *plain)
{
    bool fit = plain->region->applied->len == 0 && plain->sweeps.serial->len == 0;

    for (When when = WHEN_BEFORE; fit && when <= WHEN_AFTER; when++)
        fit = transfers_at(plain, when);
    for (guint i = 0; fit && i < plain->placed->sweep->references->len; i++)
        fit = ((const Reference *)plain->placed->sweep->references->pdata[i])->covered >= 0;
    return fit && g_strcmp0(transfers_at(plain, WHEN_DURING), "none") != 0;
}

/* The plain layout, for any number of modules. */
static const Placement *draw_loop(Exercise *exercise)
{
    int statements = 2 + (exercise->difficulty > DIFFICULTY_EASY) +
                     (exercise->difficulty == DIFFICULTY_HARD && exercise_draw(exercise, 0, 1));
    Recipe recipe = {
        1, statements, 5, 2, 2 + (exercise->difficulty > DIFFICULTY_EASY), .range = {4, 99, 1}};

    for (;;) {
        Sketch sketch = sketch_draw(exercise, recipe);

        exercise_set_source(exercise, sketch_text(exercise->arena, &sketch));

        const Placement *plain = place_source(exercise, (Ring){0, 1}, false);

        if (is_instructive(plain))
            return plain;
    }
}

static void ask_plain(Exercise *exercise, const Placement *plain)
{
    static const char *const prompts[] = {
        "The transfers of old values before the loop, as in `V -3, W +1`; or `none`.",
        "The transfers from one statement to a later one, while it runs.",
        "The transfers afterwards, which take the last values of an array home.",
    };

    for (When when = WHEN_BEFORE; when <= WHEN_AFTER; when++)
        exercise_ask(exercise, BLANK_NAMES, when_name(when), transfers_at(plain, when), "%s",
                     prompts[when]);
    document_paragraph(
        exercise->key,
        "Under the plain layout, trip `I` needs `A(I+c)` moved by -c. A new value is "
        "made on module `I`, so a read at distance d needs it moved by +d, and a "
        "store to `A(I+c)` by +c.");
    placement_describe_transfers(plain, exercise->key);
}

static void ask_best(Exercise *exercise, const char *label, int modules)
{
    const Placement *best = place_source(exercise, (Ring){modules, 1}, true);
    const char *ring = modules > 0 ? arena_printf(exercise->arena, "P = %d", modules) : "a large P";

    exercise_ask_number(
        exercise, label, placement_count(best),
        "The fewest transfers for %s, if each array and each statement may move by "
        "an offset of its own. Arrays end where they start; moves of a few elements "
        "at the ends do not count.",
        ring);
    document_paragraph(exercise->key, "A best layout for %s:", ring);
    placement_describe_transfers(best, exercise->key);
}

void pose_place(Exercise *exercise)
{
    const Placement *plain = draw_loop(exercise);

    document_paragraph(
        exercise->question,
        "A SIMD machine has P memory modules in a ring, and runs this loop statement "
        "by statement.");
    document_code(exercise->question, exercise->source);
    document_paragraph(
        exercise->question,
        "Element `I` of each array and trip `I` are on module `I` mod P. A transfer "
        "shifts a whole array, by destination minus source, and serves every later "
        "statement that needs those values there. If it takes an array home, none is "
        "needed afterwards.");
    ask_plain(exercise, plain);
    if (exercise->difficulty > DIFFICULTY_EASY)
        ask_best(exercise, "best", 0);
    if (exercise->difficulty == DIFFICULTY_HARD)
        ask_best(exercise, "small", exercise_draw(exercise, 2, 4));
}
