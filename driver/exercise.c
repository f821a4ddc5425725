/* doall exercise: an exercise, its key, or the marks of an answer. */
#include "backend/course/exercise/marking.h"
#include "backend/course/topics/topics.h"
#include "driver/command_line.h"
#include "driver/document.h"
#include "driver/load.h"
#include "driver/messages.h"
#include "driver/output.h"
#include "driver/values.h"

#include <string.h>

static const char formats[] = "markdown|html|text";
static const char difficulties[] = "easy|medium|hard";

typedef struct {
    gboolean key, template, solution, source;
    const char *answer; /* the path of the file to mark */
    OutputFormat format;
} Request;

static Status write_text(const Options *options, const char *text)
{
    return write_output(options->output, g_string_append(arena_string(options->arena), text))
               ? STATUS_DONE
               : STATUS_FAULT;
}

static Status list_topics(const Options *options)
{
    GString *list = arena_string(options->arena);

    for (int i = 0; topic_at(i); i++)
        g_string_append_printf(list, "%-18s %s\n", topic_at(i)->name, topic_at(i)->title);
    return write_text(options, list->str);
}

static const char *topic_name(int index, const char **summary)
{
    const Topic *topic = topic_at(index);

    *summary = topic ? topic->title : NULL;
    return topic ? topic->name : NULL;
}

static const Topic *topic_named(Arena *arena, const char *name)
{
    GString *names = arena_string(arena);

    for (int i = 0; topic_at(i); i++) {
        if (g_strcmp0(topic_at(i)->name, name) == 0)
            return topic_at(i);
        g_string_append_printf(names, "%s%s", i > 0 ? ", " : "", topic_at(i)->name);
    }
    usage_error(&exercise_command, "%s; the topics are %s",
                name ? arena_printf(arena, "there is no topic '%s'", name) : "--topic is needed",
                names->str);
    return NULL;
}

static const SourceFile *load_answer(Arena *arena, const char *path)
{
    const GString *text = load_bytes(arena, path);

    return text ? source_file_new(arena, strcmp(path, "-") == 0 ? "<stdin>" : path, text->str,
                                  text->len)
                : NULL;
}

static Status mark_answer(const Options *options, const Exercise *exercise, const Request *request)
{
    if (!ledger_add_input(options->ledger, request->answer))
        return STATUS_USAGE;

    const SourceFile *file = load_answer(options->arena, request->answer);
    Diagnostics *diagnostics = diagnostics_new(options->arena);
    bool all_right = false;
    const Document *marks = file ? exercise_mark(exercise, file, diagnostics, &all_right) : NULL;

    print_diagnostics(diagnostics);
    return marks && write_document(options, marks, request->format) && all_right ? STATUS_DONE
                                                                                 : STATUS_FAULT;
}

static Status serve(const Options *options, const Exercise *exercise, const Request *request)
{
    if (request->answer)
        return mark_answer(options, exercise, request);
    if (request->source)
        return write_text(options, exercise->source);
    if (request->template || request->solution)
        return write_text(options, exercise_answers(exercise, request->solution));
    return write_document(options, request->key ? exercise_key(exercise) : exercise_sheet(exercise),
                          request->format)
               ? STATUS_DONE
               : STATUS_FAULT;
}

/* Without --format, a page is what the output's name asks for, and marks are plain text. */
static const char *usual_format(const Options *options, const Request *request)
{
    if (options->output && g_str_has_suffix(options->output, ".html"))
        return "html";
    return request->answer ? "text" : NULL;
}

static Status exercise(Arena *arena, char **arguments)
{
    g_autofree char *name = NULL, *level = NULL, *format = NULL, *answer = NULL;
    Request request = {0};
    gboolean list = false;
    int seed = 1;
    const GOptionEntry own[] = {
        {"topic", 0, 0, G_OPTION_ARG_STRING, &name, "What it is about", "TOPIC"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "Name the topics", NULL},
        {"difficulty", 0, 0, G_OPTION_ARG_STRING, &level, "By default the first", difficulties},
        {"seed", 0, 0, G_OPTION_ARG_INT, &seed, "Which exercise; 1 by default", "N"},
        {"key", 0, 0, G_OPTION_ARG_NONE, &request.key, "Print the worked key", NULL},
        {"mark", 0, 0, G_OPTION_ARG_FILENAME, &answer, "Mark the answers in this file", "FILE"},
        {"template", 0, 0, G_OPTION_ARG_NONE, &request.template, "Print an answer file to fill in",
         NULL},
        {"solution", 0, 0, G_OPTION_ARG_NONE, &request.solution, "Print a right answer file", NULL},
        {"source", 0, 0, G_OPTION_ARG_NONE, &request.source,
         "Print just the loop, for deps, apply or trace", NULL},
        format_option(&format, formats),
        G_OPTION_ENTRY_NULL,
    };
    const Options *options = options_parse(arena, &exercise_command, own, arguments);
    int difficulty = 0;

    if (!options)
        return STATUS_USAGE;
    if (list)
        return list_topics(options);
    if (options->operands->len > 0)
        return usage_error(&exercise_command,
                           "'%s' is not an option; a file of answers follows --mark",
                           (char *)options->operands->pdata[0]);
    request.answer = answer;
    if (request.key + request.template + request.solution + request.source + (answer != NULL) > 1)
        return usage_error(&exercise_command,
                           "give only one of --key, --mark, --template, --solution and --source");

    const Topic *topic = topic_named(arena, name);

    if (!topic ||
        !word_parse(&exercise_command, "--difficulty", level, difficulties, &difficulty) ||
        !format_parse(&exercise_command, format ? format : usual_format(options, &request), formats,
                      &request.format))
        return STATUS_USAGE;
    return serve(options, exercise_new(arena, topic, difficulty, seed), &request);
}

const Command exercise_command = {
    .name = "exercise",
    .usage = "--topic TOPIC [--seed N] [--key | --mark FILE] | --list",
    .summary = "Set an exercise, print its key, or mark an answer",
    .example = "exercise --topic dependences --difficulty medium --seed 7",
    .run = exercise,
    .names = topic_name,
    .names_follow = "--topic",
};
