/* Holds each loop's remark against the words of its `! plan:` comment. */
#include "tests/plans.h"

#include "transforms/plan.h"

#include <string.h>

static bool remark_has(const Remark *remark, const char *word)
{
    static const char *const plans[] = {"vector", "threads", "scan"};

    for (guint i = 0; i < G_N_ELEMENTS(plans); i++)
        if (strcmp(word, plans[i]) == 0)
            return remark->plan & (1U << i);
    return g_ptr_array_find_with_equal_func(remark->transforms, word, g_str_equal, NULL);
}

/* Returns how many words the loop's line asks for. */
static guint expect_marked_plan(const Remark *remark, char **lines)
{
    static const char marker[] = "! plan: ";
    int line = span_line(remark->loop->span);
    const char *mark = strstr(lines[line - 1], marker);
    g_auto(GStrv) words = g_strsplit(mark ? mark + strlen(marker) : "", " ", -1);

    for (char **word = words; *word; word++) {
        bool wanted = **word != '-';

        expect(remark_has(remark, *word + !wanted) == wanted, "line %d: wanted %s, but %s", line,
               *word, remark->reason);
    }
    return g_strv_length(words);
}

guint expect_commented_plans(Test *test, const char *path)
{
    const char *text = read_file(test, project_path(test, path));
    PlanOptions options = {
        .target = target_named("avx2"), .optimize = true, .threads = true, .contract = true};
    const Plan *plan = plan_program(test->arena, parse_text(test, path, text), &options);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    guint words = 0;

    for (guint i = 0; i < plan->units->len; i++) {
        const GPtrArray *remarks = ((const UnitPlan *)plan->units->pdata[i])->remarks;

        for (guint k = 0; k < remarks->len; k++)
            words += expect_marked_plan(remarks->pdata[k], lines);
    }
    return words;
}
