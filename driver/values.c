/* Numbers within bounds, words from a list, formats and thread counts. */
#include "driver/values.h"

#include <string.h>

#include "driver/command_line.h"

enum { LARGEST_SIZE = 10000, MOST_THREADS = 4096 };

static const char node_kinds[] = "statement|reference";

bool number_settle(const Command *command, const char *option, int *number, NumberRule rule)
{
    if (*number == NOT_GIVEN) {
        *number = rule.usual;
        return true;
    }
    if (*number >= rule.least && *number <= rule.most)
        return true;
    if (rule.most == INT_MAX)
        usage_error(command, "%s must be at least %d", option, rule.least);
    else
        usage_error(command, "%s must lie between %d and %d", option, rule.least, rule.most);
    return false;
}

bool size_settle(const Command *command, int *size, int usual)
{
    return number_settle(command, "--size", size, (NumberRule){0, LARGEST_SIZE, usual});
}

bool word_parse(const Command *command, const char *option, const char *given, const char *offered,
                int *place)
{
    g_auto(GStrv) words = g_strsplit(offered, "|", -1);
    g_autoptr(GString) choice = g_string_new(NULL);

    for (int i = 0; words[i]; i++) {
        if (!given || strcmp(given, words[i]) == 0) {
            *place = i;
            return true;
        }
        g_string_append_printf(choice, "%s%s",
                               i == 0         ? ""
                               : words[i + 1] ? ", "
                                              : " or ",
                               words[i]);
    }
    usage_error(command, "%s is %s, not '%s'", option, choice->str, given);
    return false;
}

GOptionEntry format_option(char **given, const char *offered)
{
    return (GOptionEntry){
        "format", 0, 0, G_OPTION_ARG_STRING, given, "The form of the output; by default the first",
        offered};
}

bool format_parse(const Command *command, const char *given, const char *offered,
                  OutputFormat *format)
{
    static const char *const names[] = {"text", "json", "dot", "svg", "html", "markdown"};
    g_auto(GStrv) choices = g_strsplit(offered, "|", -1);
    const char *name = given ? given : choices[0];

    for (*format = 0; *format < G_N_ELEMENTS(names); ++*format)
        if (strcmp(name, names[*format]) == 0 && g_strv_contains((const char **)choices, name))
            return true;
    usage_error(command, "there is no format '%s'; the choice is %s", name, offered);
    return false;
}

GOptionEntry nodes_option(char **given)
{
    return (GOptionEntry){
        "by",      0, 0, G_OPTION_ARG_STRING, given, "The nodes of a graph; by default the first",
        node_kinds};
}

bool nodes_parse(const Command *command, const char *given, Nodes *nodes)
{
    int place = 0;
    bool offered = word_parse(command, "--by", given, node_kinds, &place);

    *nodes = place == 0 ? BY_STATEMENT : BY_REFERENCE;
    return offered;
}

GArray *threads_parse(Arena *arena, const Command *command, const char *list)
{
    GArray *counts = arena_array(arena, sizeof(int));
    g_auto(GStrv) parts = g_strsplit(list ? list : "", ",", 0);

    for (char **part = parts; *part; part++) {
        guint64 count;

        if (!g_ascii_string_to_unsigned(*part, 10, 1, MOST_THREADS, &count, NULL)) {
            usage_error(command, "--threads takes a list of counts, such as 1,2,8");
            return NULL;
        }
        g_array_append_vals(counts, &(int){(int)count}, 1);
    }
    return counts;
}
