/* Reads N=5, V=3,1,4, V=1..8, Y(0)=2,7, Y=0 (every element) and G=1,2;3,4 (row by row). */
#include "driver/settings.h"

#include "analysis/access.h"
#include "driver/messages.h"
#include "frontend/walk.h"

#include <math.h>
#include <string.h>

enum { MOST_VALUES = 10000 };

typedef struct {
    Cell cell;
    Constant value;
    bool fills;
} Value;

struct Settings {
    Arena *arena;
    GArray *values;
    int longest;
};

static const Symbol *variable_named(Arena *arena, Block block, const char *name)
{
    const GPtrArray *read = variables_read(arena, block), *counters = block_counters(arena, block);
    GString *names = arena_string(arena);

    for (guint i = 0; i < read->len; i++) {
        const Symbol *symbol = read->pdata[i];

        if (list_has(counters, symbol) || !symbol->span.file || symbol->rank > CELL_RANK)
            continue;
        if (g_ascii_strcasecmp(symbol->name, name) == 0)
            return symbol;
        g_string_append_printf(names, " %s", symbol->name);
    }
    complain("--set: the statements read no variable '%s'%s%s", name,
             names->len > 0 ? "; they read" : "", names->str);
    return NULL;
}

/* `text` is what stands between the parentheses, or NULL. */
static bool read_subscripts(const char *text, Cell *cell)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "", ",", -1);
    bool fits = !text || (int)g_strv_length(parts) == cell->symbol->rank;

    for (int i = 0; fits && i < cell->symbol->rank; i++) {
        gint64 subscript = 1;

        fits = !text || g_ascii_string_to_signed(g_strstrip(parts[i]), 10, -INT_MAX / 2,
                                                 INT_MAX / 2, &subscript, NULL);
        cell->subscripts[i] = (int)subscript;
    }
    return fits || complain("--set: %s takes %d subscript%s, in whole numbers", cell->symbol->name,
                            cell->symbol->rank, cell->symbol->rank == 1 ? "" : "s");
}

static bool read_number(const Symbol *symbol, const char *word, double *number)
{
    g_autofree char *text = g_ascii_strup(word, -1);
    char *end;

    if (symbol->type.base == TYPE_LOGICAL) {
        *number = g_strv_contains((const char *[]){"T", "TRUE", ".TRUE.", "1", NULL}, text);
        return *number != 0 ||
               g_strv_contains((const char *[]){"F", "FALSE", ".FALSE.", "0", NULL}, text) ||
               complain("--set: %s takes T or F, not '%s'", symbol->name, word);
    }
    *number = g_ascii_strtod(g_strdelimit(text, "D", 'E'), &end);
    if (*end || end == text)
        return complain("--set: %s takes numbers, not '%s'", symbol->name, word);
    return symbol->type.base != TYPE_INTEGER ||
           (*number == trunc(*number) && fabs(*number) <= INT_MAX) ||
           complain("--set: %s is an INTEGER, and cannot hold %s", symbol->name, word);
}

/* The values run along the last subscript. Returns how many there are, or -1. */
static int read_row(Settings *settings, Cell cell, const char *row)
{
    g_auto(GStrv) words = g_strsplit_set(row, ", \t", -1);
    int count = 0;

    for (char **word = words; *word; word++) {
        g_auto(GStrv) ends = g_strsplit(*word, "..", 2);
        double first = 0, last = 0;

        if (!**word)
            continue;
        if (!read_number(cell.symbol, ends[0], &first) ||
            (ends[1] && !read_number(cell.symbol, ends[1], &last)))
            return -1;

        double span = ends[1] ? fabs(last - first) : 0;

        if (!(count + span < MOST_VALUES))
            return complain("--set: at most %d values can be given", MOST_VALUES) - 1;
        for (int i = 0; i <= span; i++, count++) {
            Value value = {
                cell, value_of_number(cell.symbol->type, first + (last < first ? -i : i)), false};

            g_array_append_val(settings->values, value);
            cell.subscripts[MAX(cell.symbol->rank - 1, 0)]++;
        }
    }
    return count;
}

static bool read_values(Settings *settings, Cell cell, bool subscripted, const char *text)
{
    g_auto(GStrv) rows = g_strsplit(text, ";", -1);
    int rank = cell.symbol->rank, total = 0;

    if (rank < 2 && strchr(text, ';'))
        return complain("--set: %s has no rows to part with ';'", cell.symbol->name);
    for (char **row = rows; *row; row++, cell.subscripts[0]++) {
        int count = read_row(settings, cell, *row);

        if (count < 0)
            return false;
        total += count;
        if (count > 1 && !subscripted)
            settings->longest = MAX(settings->longest, count);
    }
    if (total == 0 || (rank == 0 && total > 1))
        return complain("--set: %s takes %s", cell.symbol->name,
                        rank == 0 ? "one value" : "at least one value");
    g_array_index(settings->values, Value, settings->values->len - 1).fills =
        total == 1 && !subscripted;
    return true;
}

static bool read_setting(Settings *settings, const char *text, Block block)
{
    g_autoptr(GRegex) form = g_regex_new(
        "^ *([A-Za-z][\\w%]*) *(?:\\(([^)]+)\\))? *= *[[(]?([^])]*)[])]? *$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(form, text, 0, &match))
        return complain("--set takes the likes of N=5, V=3,1,4 or Y(0)=2, not '%s'", text);

    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    Cell cell = {.symbol = variable_named(settings->arena, block, parts[1])};

    return cell.symbol && read_subscripts(*parts[2] ? parts[2] : NULL, &cell) &&
           read_values(settings, cell, *parts[2], parts[3]);
}

Settings *settings_parse(Arena *arena, char **given, Block block)
{
    Settings *settings = NEW(arena, Settings);

    *settings = (Settings){arena, arena_array(arena, sizeof(Value)), 0};
    for (; given && *given; given++)
        if (!read_setting(settings, *given, block))
            return NULL;
    return settings;
}

int settings_longest(const Settings *settings)
{
    return settings->longest;
}

void settings_give(const Settings *settings, Data *data)
{
    for (guint i = 0; i < settings->values->len; i++) {
        const Value *value = &g_array_index(settings->values, Value, i);

        if (value->fills)
            data_fill(data, value->cell.symbol, value->value);
        else
            data_give(data, &value->cell, value->value);
    }
}
