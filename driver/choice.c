/* Choosing a loop by --loop LINE, and units by --unit NAME. */
#include "driver/choice.h"

#include "driver/messages.h"
#include "frontend/walk.h"

enum { MOST_LINES_NAMED = 30 };

GOptionEntry loop_option(int *line)
{
    return (GOptionEntry){
        "loop", 0, 0, G_OPTION_ARG_INT, line, "The line of the loop's DO statement", "LINE"};
}

typedef struct {
    int line;
    Unit *unit;       /* being searched */
    GArray *lines;    /* of int: those of the loops met */
    const Stmt *loop; /* the first that fits */
    Unit *owner;
} Search;

static bool meet_loop(Stmt *stmt, void *data)
{
    Search *search = data;
    int line = span_line(stmt->span);

    if (stmt->kind != STMT_DO)
        return true;
    g_array_append_val(search->lines, line);
    if (!search->loop && (search->line == 0 || search->line == line)) {
        search->loop = stmt;
        search->owner = search->unit;
    }
    return search->line != 0;
}

static char *lines_text(const GArray *lines)
{
    GString *text = g_string_new(NULL);

    for (guint i = 0; i < MIN(lines->len, MOST_LINES_NAMED); i++)
        g_string_append_printf(text, " %d", g_array_index(lines, int, i));
    return g_string_free(g_string_append(text, lines->len > MOST_LINES_NAMED ? " ..." : ""), false);
}

bool complain_of_line(int line, const GArray *lines)
{
    g_autofree char *text = lines_text(lines);

    if (lines->len == 0)
        return complain("there is no DO loop");
    if (line == 0)
        return complain("choose a loop with --loop LINE; these lines have one:%s", text);
    return complain("no DO loop starts on line %d; these lines have one:%s", line, text);
}

Region *chosen_region(const Options *options, const Program *program, int line)
{
    Arena *arena = options->arena;
    Search search = {.line = line, .lines = arena_array(arena, sizeof(int))};

    for (guint i = 0; i < program->units->len; i++) {
        search.unit = program->units->pdata[i];
        block_walk(search.unit->body, meet_loop, &search);
    }
    if (search.loop && (line != 0 || search.lines->len == 1))
        return region_new(arena, facts_new(arena, program), search.owner, search.loop,
                          options->plan.strict_fp);
    complain_of_line(line, search.lines);
    return NULL;
}

const char *const *unit_names(Arena *arena, const char *list)
{
    g_autofree char *upper = list ? g_ascii_strup(list, -1) : NULL;

    return list ? arena_own(arena, g_strsplit(upper, ",", -1), (GDestroyNotify)g_strfreev) : NULL;
}

bool units_exist(const Program *program, const char *const *names)
{
    for (; names && *names; names++) {
        guint i = 0;

        while (i < program->units->len &&
               !g_str_equal(((const Unit *)program->units->pdata[i])->name, *names))
            i++;
        if (i == program->units->len)
            return complain("there is no unit %s in the files given", *names);
    }
    return true;
}
