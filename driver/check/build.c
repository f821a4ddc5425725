/* Building the translation for a check, and the words that its reports share. */
#include "driver/check/check.h"

#include "driver/compiler.h"
#include "driver/translation.h"
#include "driver/words.h"

#include <string.h>
#include <sys/wait.h>

const Plan *check_build(const Check *check, const PlanOptions *plan_options)
{
    Options options = *check->options;
    GPtrArray *inputs = arena_list(options.arena);
    char *object = arena_printf(options.arena, "%s/translation.o", check->folder);

    options.plan = *plan_options;
    options.c.line_directives = true;
    words_add(inputs, object, NULL);
    words_extend(inputs, check->linked);

    const Plan *plan = plan_loaded(&options, check->program);
    const CFile *file = translate_plan(&options, plan);

    /* The first build has given the warnings. */
    check->options->quiet = true;
    return file && compiler_compile(&options, file, object) &&
                   compiler_link(&options, inputs, check->translation)
               ? plan
               : NULL;
}

const char *threads_text(const Check *check)
{
    const GArray *counts = check->threads;
    GString *text = arena_string(check->options->arena);

    for (guint i = 0; i < counts->len; i++)
        g_string_append_printf(text, "%s%d",
                               i == 0                ? ""
                               : i + 1 < counts->len ? ", "
                                                     : " and ",
                               g_array_index(counts, int, i));
    return g_string_append(text, g_str_equal(text->str, "1") ? " thread" : " threads")->str;
}

const char *ending_text(Arena *arena, int status)
{
    return WIFSIGNALED(status)
               ? arena_printf(arena, "is ended by a signal (%s)", strsignal(WTERMSIG(status)))
               : arena_printf(arena, "ends with status %d", WEXITSTATUS(status));
}
