/* Chooses the cheapest instructions that move lanes in a constant pattern.
 *
 * Each instruction of the set's table is tried on each pair of vectors at hand. So is each after
 * whole blocks have been moved to the half that needs them, and so is a blend of two shuffles. */
#include "backend/simd/table.h"

#include <string.h>

enum {
    BLOCK_BYTES = 16,
    ZERO = -1,     /* a lane of zero bits */
    ANYTHING = -2, /* a lane that nobody reads */
    IMPOSSIBLE = 1000,
};

/* What each lane holds: a lane of a followed by b, ZERO or ANYTHING. */
typedef struct {
    int lane[MOST_LANES];
} Lanes;

/* A vector, and how it is made: it is a, b or zero, or an instruction makes it of x and y. */
typedef struct Recipe Recipe;
struct Recipe {
    Lanes holds;
    int cost;
    const char *name; /* of a or b */
    const Shuffle *instruction;
    const Recipe *x, *y;
    int choices[MOST_LANES]; /* for each field of the instruction's control */
};

typedef struct {
    CWriter *writer;
    const VectorShape *shape;
    LaneType type;
    int lanes;
    int block; /* lanes in one */
    GPtrArray *given;
} Search;

/* An instruction's control is a number of fields, each of which steers some lanes. */
typedef struct {
    int fields;
    int span; /* lane k follows field k / span % fields */
    int choices;
} Control;

static int block_lanes(const VectorShape *shape, LaneType type)
{
    int lanes = BLOCK_BYTES / (shape_type(shape, type) & WIDE ? 8 : 4);

    return MIN(lanes, shape_lanes(shape));
}

static Control control_of(const Search *search, Movement movement)
{
    int lanes = search->lanes, block = search->block;

    switch (movement) {
    case MOVE_BLEND:
        return (Control){lanes, 1, 2};
    case MOVE_PERMUTE:
        return (Control){lanes, 1, lanes};
    case MOVE_PERMUTE_TWO:
        return (Control){lanes, 1, 2 * lanes};
    case MOVE_BROADCAST:
    case MOVE_SLIDE:
        return (Control){1, 1, lanes};
    case MOVE_BLOCKS:
        return (Control){lanes / block, block, 16};
    case MOVE_BLOCK_PERMUTE:
    case MOVE_BLOCK_PICK:
        /* Blocks of four lanes all go alike; blocks of two each have their own way. */
        return (Control){block == 2 ? lanes : block, 1, block};
    case MOVE_BLOCK_SLIDE:
        return (Control){1, 1, block};
    case MOVE_LOW_HIGH:
    case MOVE_EVENS:
    case MOVE_ODDS:
    case MOVE_BLOCK_ZIP_LOW:
    case MOVE_BLOCK_ZIP_HIGH:
        break;
    }
    return (Control){1, 1, 1};
}

/* The lane of x followed by y, or ZERO, that goes to `lane` when its field holds `choice`. */
static int source_of(const Search *search, Movement movement, int lane, int choice)
{
    int y = search->lanes, block = search->block;
    int place = lane % block, start = lane - place;

    switch (movement) {
    case MOVE_BLEND:
        return choice * y + lane;
    case MOVE_LOW_HIGH:
        return (lane < y / 2 ? 0 : y) + lane;
    case MOVE_BROADCAST:
    case MOVE_PERMUTE:
    case MOVE_PERMUTE_TWO:
        return choice;
    case MOVE_SLIDE:
        return lane + choice;
    case MOVE_EVENS:
        return 2 * lane;
    case MOVE_ODDS:
        return 2 * lane + 1;
    case MOVE_BLOCKS:
        return choice & 8 ? ZERO : choice % 4 * block + place;
    case MOVE_BLOCK_PERMUTE:
        return start + choice;
    case MOVE_BLOCK_PICK:
        return (place < block / 2 ? 0 : y) + start + choice;
    case MOVE_BLOCK_SLIDE:
        return (place + choice < block ? 0 : y - block) + lane + choice;
    case MOVE_BLOCK_ZIP_LOW:
        return place % 2 * y + start + place / 2;
    case MOVE_BLOCK_ZIP_HIGH:
        return place % 2 * y + start + (block + place) / 2;
    }
    g_assert_not_reached();
}

static bool serves(int held, int wanted)
{
    return wanted == ANYTHING || held == wanted;
}

static bool choice_serves(const Search *search, const Recipe *recipe, Control control, int field)
{
    for (int lane = 0; lane < search->lanes; lane++) {
        if (lane / control.span % control.fields != field)
            continue;

        int source = source_of(search, recipe->instruction->movement, lane, recipe->choices[field]);
        const Recipe *from = source < search->lanes ? recipe->x : recipe->y;

        if (!serves(source == ZERO ? ZERO : from->holds.lane[source % search->lanes],
                    recipe->holds.lane[lane]))
            return false;
    }
    return true;
}

/* Looks for a control under which the recipe's instruction makes what the recipe is to hold. */
static bool find_choices(const Search *search, Recipe *recipe)
{
    Control control = control_of(search, recipe->instruction->movement);

    for (int field = 0; field < control.fields; field++)
        while (!choice_serves(search, recipe, control, field))
            if (++recipe->choices[field] == control.choices)
                return false;
    return true;
}

static bool takes_one_vector(Movement movement)
{
    return movement == MOVE_BROADCAST || movement == MOVE_PERMUTE || movement == MOVE_BLOCK_PERMUTE;
}

/* Replaces `best` if one instruction makes the same of x and y for less. */
static void try_instructions(const Search *search, const Recipe *x, const Recipe *y, Recipe *best)
{
    Types type = shape_type(search->shape, search->type);

    for (const Shuffle *instruction = search->shape->set->shuffles; instruction->pattern;
         instruction++) {
        bool alone = takes_one_vector(instruction->movement);
        int cost = instruction->cost + x->cost + (alone ? 0 : y->cost);

        if (!(instruction->types & type) || cost >= best->cost || (alone && x != y))
            continue;

        Recipe recipe = {best->holds, cost, NULL, instruction, x, y, {0}};

        if (find_choices(search, &recipe))
            *best = recipe;
    }
}

/* The cheapest way to the wanted lanes with at most one more instruction. */
static Recipe *one_step(const Search *search, const GPtrArray *at_hand, const Lanes *wanted)
{
    Recipe *best = NEW(c_arena(search->writer), Recipe);

    *best = (Recipe){.holds = *wanted, .cost = IMPOSSIBLE};
    for (guint i = 0; i < at_hand->len; i++) {
        const Recipe *x = at_hand->pdata[i];
        bool ready = x->cost < best->cost;

        for (int lane = 0; lane < search->lanes; lane++)
            ready = ready && serves(x->holds.lane[lane], wanted->lane[lane]);
        if (ready) {
            *best = *x;
            best->holds = *wanted;
        }
        for (guint j = 0; j < at_hand->len; j++)
            try_instructions(search, x, at_hand->pdata[j], best);
    }
    return best;
}

/* The blocks that one half of the wanted vector draws on, as a set: bit 0 is a block of zeros, and
 * bit n the nth of a followed by b. Any block serves a half that nobody reads. */
static unsigned blocks_read(const Search *search, const Lanes *wanted, int half)
{
    unsigned blocks = 0;

    for (int lane = half * search->block; lane < (half + 1) * search->block; lane++)
        if (wanted->lane[lane] != ANYTHING)
            blocks |= wanted->lane[lane] == ZERO ? 1U : 2U << wanted->lane[lane] / search->block;
    return blocks;
}

/* The same, with blocks first moved to where they are needed, in a vector that has two. */
static const Recipe *two_steps(const Search *search, const Lanes *wanted)
{
    g_autoptr(GPtrArray) at_hand = g_ptr_array_new();
    int block = search->block;

    g_ptr_array_extend(at_hand, search->given, NULL, NULL);
    if (search->lanes != 2 * block)
        return one_step(search, at_hand, wanted);

    unsigned lows = blocks_read(search, wanted, 0), highs = blocks_read(search, wanted, 1);

    for (int low = 0; (lows ? lows : highs) >> low; low++) {
        for (int high = 0; (highs ? highs : lows) >> high; high++) {
            Lanes moved = {{0}};

            if (!((lows ? lows : highs) >> low & (highs ? highs : lows) >> high & 1))
                continue;
            for (int place = 0; place < block; place++) {
                moved.lane[place] = low ? (low - 1) * block + place : ZERO;
                moved.lane[block + place] = high ? (high - 1) * block + place : ZERO;
            }
            g_ptr_array_add(at_hand, one_step(search, search->given, &moved));
        }
    }
    return one_step(search, at_hand, wanted);
}

static const Recipe *cheapest(const Search *search, const Lanes *wanted)
{
    Recipe *best = NEW(c_arena(search->writer), Recipe);
    Lanes from_a = *wanted, from_b = *wanted;

    *best = *two_steps(search, wanted);
    for (int lane = 0; lane < search->lanes; lane++) {
        bool in_a = wanted->lane[lane] >= 0 && wanted->lane[lane] < search->lanes;

        (in_a ? &from_b : &from_a)->lane[lane] = ANYTHING;
    }
    try_instructions(search, two_steps(search, &from_a), two_steps(search, &from_b), best);
    g_assert(best->cost < IMPOSSIBLE);
    return best;
}

static const char *spell_recipe(const Search *search, const Recipe *recipe)
{
    if (!recipe->instruction)
        return pattern_expand(search->writer, search->shape, search->type,
                              recipe->name ? "$1" : "<zero>", &recipe->name);

    Control control = control_of(search, recipe->instruction->movement);
    g_autoptr(GString) list = g_string_new(NULL);
    unsigned immediate = 0;

    for (int field = control.fields - 1; field >= 0; field--)
        immediate = immediate * (unsigned)control.choices + (unsigned)recipe->choices[field];
    for (int field = 0; field < control.fields; field++)
        g_string_append_printf(list, "%s%d", field ? ", " : "", recipe->choices[field]);

    const char *operands[] = {
        spell_recipe(search, recipe->x),
        spell_recipe(search, recipe->y),
        arena_printf(c_arena(search->writer), control.fields > 1 ? "0x%02x" : "%u", immediate),
        list->str,
    };

    return pattern_expand(search->writer, search->shape, search->type, recipe->instruction->pattern,
                          operands);
}

/* Puts at hand the vector whose lanes count up from `first`, or with no name the vector of zeros.
 */
static void give(const Search *search, const char *name, int first)
{
    Recipe *recipe = NEW(c_arena(search->writer), Recipe);

    recipe->name = name;
    for (int lane = 0; lane < search->lanes; lane++)
        recipe->holds.lane[lane] = name ? first + lane : ZERO;
    g_ptr_array_add(search->given, recipe);
}

static const char *spell_moves(CWriter *writer, const VectorShape *shape, LaneType type,
                               const int *lanes, const char *a, const char *b, bool b_is_zero)
{
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    Search search = {writer, shape, type, shape_lanes(shape), block_lanes(shape, type), given};
    Lanes wanted = {{0}};

    give(&search, a, 0);
    if (b || b_is_zero)
        give(&search, b_is_zero ? NULL : b, search.lanes);
    for (int lane = 0; lane < search.lanes; lane++)
        wanted.lane[lane] = b_is_zero && lanes[lane] >= search.lanes ? ZERO : lanes[lane];
    return spell_recipe(&search, cheapest(&search, &wanted));
}

enum { LONGEST_IN_PLACE = 44 }; /* characters: more than one intrinsic gets a name */

/* What a function that does the shuffle is called. */
static const char *job_of(Arena *arena, const int *lanes, int width, bool two, bool b_is_zero)
{
    GString *job = arena_string(arena);
    int total = two || b_is_zero ? 2 * width : width;
    bool spreads = true, slides = true;

    for (int k = 0; k < width; k++) {
        spreads &= lanes[k] == lanes[0];
        slides &= lanes[k] == (lanes[0] + k) % total;
    }
    if (spreads)
        g_string_printf(job, "spread_lane_%d", lanes[0]);
    else if (slides && total == width)
        g_string_printf(job, "rotate_down_%d", lanes[0]);
    else if (slides)
        g_string_printf(job, "shift_%s_%d", lanes[0] < width ? "down" : "up",
                        MIN(lanes[0], total - lanes[0]));
    for (int k = 0; !spreads && !slides && k < width; k++)
        g_string_append_printf(job, "%s_%d", k == 0 ? "pick" : "", lanes[k]);
    return arena_printf(arena, "%s%s", job->str, b_is_zero ? "_zeros" : "");
}

const char *spell_shuffle(CWriter *writer, const VectorShape *shape, LaneType type,
                          const int *lanes, const char *a, const char *b, bool b_is_zero)
{
    Arena *arena = c_arena(writer);
    bool two = b && !b_is_zero;
    const char *moves = spell_moves(writer, shape, type, lanes, "a", two ? "b" : NULL, b_is_zero);

    if (strlen(moves) <= LONGEST_IN_PLACE)
        return spell_moves(writer, shape, type, lanes, a, b, b_is_zero);

    const char *name = define_function(writer, shape, type,
                                       job_of(arena, lanes, shape_lanes(shape), two, b_is_zero),
                                       two ? 2 : 1, moves);

    return two ? arena_printf(arena, "%s(%s, %s)", name, a, b)
               : arena_printf(arena, "%s(%s)", name, a);
}

const int *shape_pair_order(const VectorShape *shape, LaneType type)
{
    static const int natural[MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    static const int four_by_block[] = {0, 2, 1, 3};
    static const int eight_by_block[] = {0, 1, 4, 5, 2, 3, 6, 7};

    if (!shape->set->pairs_by_block || block_lanes(shape, type) == shape_lanes(shape))
        return natural;
    return shape->wide ? four_by_block : eight_by_block;
}
