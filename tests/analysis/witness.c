/* Two iterations that show a dependence. */
#include "analysis/witness.h"
#include "analysis/interpreter/interpreter.h"
#include "tests/analysis/subject.h"

TEST(the_first_edge_of_each_loop_is_shown)
{
    static const char *const cases[][2] = {
        {"DO I = 2, N\n Y(I) = Y(I-1)\nEND DO",
         "iteration I = 2 writes Y(2), and I = 3 then reads it (with N = 3)"},
        {"DO I = 9, 1, -2\n Y(I) = Y(I-4)\nEND DO",
         "iteration I = 5 reads Y(1), and I = 1 then overwrites it"},
        {"DO I = 1, 100\n A(2*I) = A(3*I-20)\nEND DO",
         "iteration I = 22 reads A(46), and I = 23 then overwrites it"},
        {"DO I = 1, N\n IF (I > 5) A(I+3) = A(I)\nEND DO",
         "iteration I = 6 writes A(9), and I = 9 then reads it (with N = 9)"},
        {"DO I = 1, 5\n DO J = I, 5\n A(I,J) = A(I-1,J+1)\nEND DO\nEND DO",
         "iteration (I = 1, J = 3) writes A(1,3), and (I = 2, J = 2) then reads it"},
        {"DO I = 1, 9\n A(IP(I)) = 0\nEND DO", "iteration I = 1 writes A(IP(1)), and I = 2 then "
                                               "writes A(IP(2)), which may be the same"},
        {"DO I = 1, 9\n A(1+I*INC) = 0\nEND DO",
         "iteration I = 1 writes A(1), and I = 2 then overwrites it (with INC = 0)"},
        {"REAL A(2,9)\nDO I = 1, 9\n A(I+1,1) = A(I,2)\nEND DO",
         "iteration I = 1 reads A(1,2), and I = 2 then writes A(3,1), in the same storage"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Region *region = region_of_text(test, cases[i][0]);
        const Stmt *loop = region->body.items[0];
        const Dependence *dep = dependences_of(region, loop, DEPS_ARRAYS)->edges->pdata[0];
        const Witness *witness = witness_of(region, loop, dep);

        expect_text(cases[i][0], witness ? witness_describe(test->arena, dep, witness) : "none",
                    cases[i][1]);
    }
}

static bool happens(Arena *arena, const Event *event, const Access *access, Instance instance)
{
    return event->reference == access->expr && event->write == access->write &&
           g_str_equal(cell_text(arena, &event->cell), instance.element) &&
           g_str_equal(iteration_text(arena, event->iteration),
                       settings_text(arena, instance.indices));
}

/* Whether a run with its inputs makes the source's access, and later the sink's, to one element. */
static bool is_borne_out(Arena *arena, const Region *region, const Dependence *dep,
                         const Witness *witness)
{
    Data *data = data_new(arena, region->body, 4, 0);
    Interpreter *run = interpreter_new(arena, memory_new(arena, data));
    bool source = false;

    for (guint i = 0; i < witness->inputs->len; i++) {
        Setting input = g_array_index(witness->inputs, Setting, i);

        data_give(data, &(Cell){.symbol = symbol_named(region->unit, input.name)},
                  value_of_number(INTEGER_TYPE, (double)input.value));
    }
    run->events = arena_array(arena, sizeof(Event));
    CU_ASSERT(interpret_block(run, region->body));
    for (guint i = 0; i < run->events->len; i++) {
        const Event *event = &g_array_index(run->events, Event, i);

        if (source && happens(arena, event, dep->sink, witness->sink))
            return g_str_equal(witness->source.element, witness->sink.element);
        source |= happens(arena, event, dep->source, witness->source);
    }
    return false;
}

TEST(a_run_bears_out_every_proven_edge)
{
    static const char *const ranges[] = {"1, N", "N, 1, -1", "2, N, 3", "K, M", "-3, 4", "1, N, L"};
    static const char *const inner[] = {"1, M", "I, N", "1, I-1", "MAX(1,I-K), I+K", "M, I, -2"};
    static const char *const subscripts[] = {"I",   "J", "I+1", "J-2",      "I+J",  "2*I-J",
                                             "N-J", "K", "I/2", "MOD(J,3)", "I+J*M"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    int checked = 0;

#define ANY(list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]
    for (int i = 0; i < 60; i++) {
        const char *parts[] = {ANY(ranges), ANY(inner), ANY(subscripts), ANY(subscripts),
                               ANY(subscripts)};
        const char *text = arena_printf(
            test->arena, "DO I = %s\nDO J = %s\nA(%s) = A(%s)\nEND DO\nB(I) = A(%s)\nEND DO",
            parts[0], parts[1], parts[2], parts[3], parts[4]);
        const Region *region = region_of_text(test, text);
        const Stmt *loop = region->body.items[0];
        const GPtrArray *edges = dependences_of(region, loop, DEPS_ARRAYS)->edges;

        for (guint j = 0; j < edges->len; j++) {
            const Dependence *dep = edges->pdata[j];
            const Witness *witness = dep->exact ? witness_of(region, loop, dep) : NULL;

            checked += dep->exact;
            expect(!dep->exact || (witness && is_borne_out(test->arena, region, dep, witness)),
                   "%s\n%s: %s", text, dep_describe(test->arena, dep),
                   witness ? witness_describe(test->arena, dep, witness) : "none");
        }
    }
    CU_ASSERT(checked > 200);
}
