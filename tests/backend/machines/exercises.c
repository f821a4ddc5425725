/* The loops that the exercises on machines pose are plans that the simulators bear out.
 * tests/backend/course/keys.c checks their marking. */
#include "backend/course/topics/topics.h"
#include "backend/machines/pipeline/pipeline.h"
#include "backend/machines/placement/placement.h"
#include "tests/backend/machines/loops.h"

#include <string.h>

static const Exercise *posed(const Test *test, const char *name, Difficulty difficulty, int seed)
{
    int index = 0;

    while (strcmp(topic_at(index)->name, name) != 0)
        index++;
    return exercise_new(test->arena, topic_at(index), difficulty, seed);
}

static int64_t solution(const Exercise *exercise, guint blank)
{
    return g_ascii_strtoll(((const Blank *)exercise->blanks->pdata[blank])->solutions->pdata[0],
                           NULL, 10);
}

TEST(the_best_layout_of_a_key_runs)
{
    for (int seed = 1; seed <= 12; seed++) {
        const Exercise *exercise = posed(test, "place", DIFFICULTY_MEDIUM, seed);
        const Placement *best =
            place_region(region_of(test, exercise->source), (PlaceWish){{0, 1}, .best = true});

        CU_ASSERT_EQUAL(placement_count(best), solution(exercise, 3));
        CU_ASSERT(expect_agreement(exercise->source, placement_simulate(best, (Sample){0})));
    }
}

TEST(the_interval_of_a_key_is_what_one_more_trip_costs)
{
    for (int seed = 1; seed <= 200; seed++) {
        const Exercise *exercise = posed(test, "pipeline", DIFFICULTY_EASY, seed);
        const Pipeline *pipeline = pipeline_plan(region_of(test, exercise->source), USUAL_HARDWARE);
        const Simulation *four = pipeline_simulate(pipeline, (Sample){4, 0});
        const Simulation *five = pipeline_simulate(pipeline, (Sample){5, 0});

        CU_ASSERT(expect_agreement(exercise->source, five));
        CU_ASSERT_EQUAL(five->figures[1].value - four->figures[1].value, solution(exercise, 0));
    }
}
