/* Random routines after `doall apply`: gfortran builds both the source and what was printed. */
#include "tests/random/routines.h"

#include "frontend/print.h"
#include "frontend/walk.h"
#include "transforms/loops.h"
#include "transforms/nest/shape.h"
#include "transforms/steps.h"

enum {
    MOST_FURTHER_TRIES = 6, /* of any transforms, to follow the one in hand */
    PATIENCE = 3000,        /* routines in a row that no transform still wanted accepts */
};

typedef struct {
    const Test *test;
    GRand *random;
    GPtrArray *wanted; /* of Transform: those that have not had their turn */
    GString *printed;  /* the results so far */
} Search;

static int catalog_size(void)
{
    int size = 0;

    while (catalog_entry(size))
        size++;
    return size;
}

/* Applies the transform if it accepts the region, and adds it to the command. */
static bool try_step(Search *search, Region *region, const Transform *transform, GString *words)
{
    static const int numbers[] = {1, 2, 3, 5, 8, 20, -1, -3};
    Step step = step_of(transform);

    if (transform->check_with && g_rand_boolean(search->random))
        step = (Step){transform, true,
                      numbers[g_rand_int_range(search->random, 0, G_N_ELEMENTS(numbers))]};
    if (!region_first_loop(region) || !step_check(region, step).allowed)
        return false;
    step_apply(region, step);
    g_string_append_printf(words, step.numbered ? " %s=%d" : " %s", transform->name, step.number);
    return true;
}

/* The words for `doall apply` that start with this transform; or NULL. */
static const char *steps_from(Search *search, Region *region, const Transform *first)
{
    GString *words = arena_string(search->test->arena);
    const Stmt *next = stmt_after(region->unit->body, region->source);

    region->strict_fp = !first->final;

    /* Only the command itself puts two loops together, so it may yet refuse. */
    if (first->takes_next)
        return next && next->kind == STMT_DO ? first->name : NULL;
    if (!try_step(search, region, first, words))
        return NULL;
    for (int tries = g_rand_int_range(search->random, 0, MOST_FURTHER_TRIES + 1);
         tries > 0 && !first->final; tries--) {
        const Transform *other = catalog_entry(g_rand_int_range(search->random, 0, catalog_size()));

        if (!other->final && !other->takes_next)
            try_step(search, region, other, words);
    }
    return words->str;
}

static bool print_applied(Search *search, Routine *routine, const Region *region,
                          const Transform *first, const char *words)
{
    const Test *test = search->test;
    const char *command = arena_printf(test->arena, "doall apply one.f90 %s --loop %d %s",
                                       region->strict_fp ? "--strict-fp" : "",
                                       span_line(region->source->span), words);

    write_file("one.f90", routine->source);

    Outcome outcome = run(test, "%s", command);

    if (outcome.status != 0) {
        expect(first->takes_next && outcome.status == 1, "`%s` failed:\n%s%s", command, outcome.err,
               routine->source);
        return false;
    }
    g_string_append(search->printed, outcome.out);
    routine->note = arena_printf(test->arena, "after `%s`:\n%s", command, outcome.out);
    g_ptr_array_add(routine->marks, "apart"); /* the command takes the standard's word for that */
    if (first->final) {                       /* it has no guard, so an infinity may become a NaN */
        g_ptr_array_add(routine->marks, "regroups");
        g_ptr_array_add(routine->marks, "fragile");
    }
    return true;
}

/* Gives its turn to the first transform that accepts a loop of the routine. */
static bool apply_one(Search *search, Routine *routine)
{
    g_autoptr(Arena) arena = arena_new();
    Program *program = parse_text(&(Test){.arena = arena}, "one.f90", routine->source);
    Unit *unit = program->units->pdata[0];
    Facts *facts = facts_new(arena, program);
    GPtrArray *loops = block_loops(arena, unit->body);

    for (guint i = 0; i < program->units->len; i++)
        if (!fortran_can_print(program->units->pdata[i]))
            return false;
    while (loops->len > 0) {
        const Stmt *loop =
            g_ptr_array_steal_index(loops, g_rand_int_range(search->random, 0, (int)loops->len));
        Region *region = region_new(arena, facts, unit, loop, false);

        for (guint i = 0; i < search->wanted->len; i++) {
            const Transform *transform = search->wanted->pdata[i];
            const char *words = steps_from(search, region, transform);

            if (words)
                return print_applied(search, routine, region, transform, words) &&
                       g_ptr_array_remove(search->wanted, (void *)transform);
        }
    }
    return false;
}

/* The transforms take turns, so that the choosy ones are tried as often as the rest. */
TEST(every_transform_keeps_the_results)
{
    const Grammar *grammar = routines_grammar(test);
    unsigned seed = first_seed(8000), count = routine_count((unsigned)catalog_size());
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Search search = {test, random, arena_list(test->arena), arena_string(test->arena)};
    GPtrArray *routines = arena_list(test->arena);

    for (int in_vain = 0; routines->len < count; in_vain++) {
        Routine *routine = routine_new(test, grammar, "routine", seed++, false);

        for (int i = search.wanted->len > 0 ? 0 : catalog_size(); i-- > 0;)
            g_ptr_array_add(search.wanted, (void *)catalog_entry(i));
        CU_ASSERT_FATAL(expect(in_vain < PATIENCE, "no routine suits %s",
                               ((const Transform *)search.wanted->pdata[0])->name));
        if (apply_one(&search, routine)) {
            g_ptr_array_add(routines, routine);
            in_vain = 0;
        }
    }
    routines_record(test, routines);
    write_file("applied.f90", search.printed->str);
    run_ok(test, "gfortran -std=legacy -w -O0 -ffp-contract=off -c applied.f90 -o routines.o");

    Build build = {machine_for(test, "none"), "-fopenmp -lgfortran", .strict = true};
    Replay found = routines_replay(test, routines, build);

    expect(!*found.faults, "%s", found.faults);
    CU_ASSERT(found.compared >= count);
}
