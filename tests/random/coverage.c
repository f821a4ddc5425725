/* What the planner makes of the random routines: they must call on all that it can do. */
#include "tests/random/routines.h"

#include "transforms/catalog.h"

#include <jansson.h>
#include <string.h>

enum { FIRST_SEED = 1000, BATCH = 100, MOST_ROUTINES = 2000 };

/* Only `doall apply` names these; applied.c tries them. */
static const char *const unplanned[] = {"skew", "sink", NULL};

/* Besides the catalog's names: the planner's own, and words of its reasons that tell apart the
 * strategies that share a name. */
static const char *const further[] = {
    "privatize",
    "reduction",
    "team",
    "a guarded scan",
    "a count of packed elements",
    "near the exit",
    "near a new extremum",
    "from a guess",
    "cut into fixed parts",
    "register tile",
    "within each lane",
    "several on its part of the grid",
    "one another across the grid",
    "one another through the inner one",
};

static bool lists(const json_t *loop, const char *key, const char *word)
{
    const json_t *words = json_object_get(loop, key);

    for (size_t i = 0; i < json_array_size(words); i++)
        if (strcmp(json_string_value(json_array_get(words, i)), word) == 0)
            return true;
    return false;
}

static bool shows(const json_t *loop, const char *words)
{
    if (strchr(words, ' '))
        return strstr(json_string_value(json_object_get(loop, "reason")), words);
    return lists(loop, "plan", words) || lists(loop, "transforms", words);
}

static unsigned units_showing(const json_t *report, const char *words)
{
    const json_t *units = json_object_get(report, "units");
    unsigned count = 0;

    for (size_t i = 0; i < json_array_size(units); i++) {
        const json_t *loops = json_object_get(json_array_get(units, i), "loops");
        bool found = false;

        for (size_t j = 0; j < json_array_size(loops); j++)
            found = found || shows(json_array_get(loops, j), words);
        count += found;
    }
    return count;
}

static json_t *report_on(const Test *test, unsigned seed, const char *options)
{
    routines_write(routines_new(test, "routine", seed, BATCH, false));
    return json_loads(run_ok(test, "doall deps --simd avx2 %s --format json routines.f90", options),
                      0, NULL);
}

static void expect_share(const json_t *report, const char *words, unsigned percent)
{
    unsigned count = units_showing(report, words);

    expect(100 * count >= percent * BATCH, "only %u routines show \"%s\"", count, words);
}

TEST(every_transform_is_planned)
{
    GPtrArray *missing = arena_list(test->arena);

    for (int i = 0; catalog_entry(i); i++)
        if (!g_strv_contains(unplanned, catalog_entry(i)->name))
            g_ptr_array_add(missing, (void *)catalog_entry(i)->name);
    for (size_t i = 0; i < G_N_ELEMENTS(further); i++)
        g_ptr_array_add(missing, (void *)further[i]);
    for (unsigned done = 0; done < MOST_ROUTINES && missing->len > 0; done += BATCH) {
        json_auto_t *report = report_on(test, FIRST_SEED + done, "");

        for (guint i = missing->len; i-- > 0;)
            if (units_showing(report, missing->pdata[i]) > 0)
                g_ptr_array_remove_index(missing, i);
    }
    expect(missing->len == 0, "no routine shows \"%s\"",
           missing->len > 0 ? (const char *)missing->pdata[0] : "");
}

TEST(many_are_vectorized_and_threaded)
{
    json_auto_t *usual = report_on(test, FIRST_SEED, "");
    json_auto_t *strict = report_on(test, FIRST_SEED, "--strict-fp");

    expect_share(usual, "vector", 60);
    expect_share(usual, "threads", 40);
    expect_share(strict, "vector", 50);
    expect_share(strict, "threads", 30);
}
