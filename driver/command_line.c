/* Reading a command line. GLib reads a command's own options; flags.c reads the shared ones,
 * since gfortran's spelling (-O2, -Idir, -fno-automatic) is beyond an ordinary option parser. */
#include "driver/command_line.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "backend/simd/loop.h"
#include "driver/flags.h"
#include "driver/machine.h"
#include "driver/messages.h"
#include "driver/mpi.h"
#include "driver/reference.h"
#include "driver/words.h"
#include "support/file.h"
#include "support/text.h"

Status usage_error(const Command *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    complain("%s", message);
    fprintf(stderr, "Usage: doall %s %s\n", command->name, command->usage);
    return STATUS_USAGE;
}

static Options *options_new(Arena *arena)
{
    Options *options = NEW(arena, Options);

    *options = (Options){
        .arena = arena,
        .plan = {.optimize = true, .threads = true, .contract = true},
        .c = {.write_vector_loop = simd_write_loop},
        .level = "-O3",
        .ledger = ledger_new(arena),
        .operands = arena_list(arena),
        .link_line = arena_list(arena),
        .includes = arena_list(arena),
        .cpp_flags = arena_list(arena),
        .machine_flags = arena_list(arena),
        .c_flags = arena_list(arena),
        .fortran_flags = arena_list(arena),
    };
    return options;
}

/* False if a quotation is left open. */
static bool add_file_words(Arena *arena, GPtrArray *words, char *text)
{
    text = g_strstrip(g_strdelimit(text + text_start(text), "\r", ' '));
    return !*text || words_split(arena, words, text);
}

/* Build systems pass long command lines as @FILE. Returns NULL, having said why, on failure. */
static char **expand_response_files(const Options *options, char **arguments)
{
    Arena *arena = options->arena;
    GPtrArray *words = arena_list(arena);
    bool ours = true;

    for (char **word = arguments; *word; word++) {
        g_autoptr(GString) text = g_string_new(NULL);
        const char *path = *word + 1;

        ours = ours && strcmp(*word, "--") != 0;
        if (!ours || **word != '@' || !g_file_test(path, G_FILE_TEST_EXISTS)) {
            g_ptr_array_add(words, *word);
        } else if (!read_path(path, text, LARGEST_SOURCE)) {
            complain("%s", read_failure(arena, path, errno, LARGEST_SOURCE));
            return NULL;
        } else if (!add_file_words(arena, words, text->str)) {
            complain("'%s' has an unclosed quotation", path);
            return NULL;
        } else if (!ledger_add_input(options->ledger, path)) {
            return NULL;
        }
    }
    g_ptr_array_add(words, NULL);
    return (char **)words->pdata;
}

/* How many words, from this one on, belong to one of the command's own options. */
static int own_option_length(const GOptionEntry *own, char **word)
{
    if (strcmp(*word, "--help") == 0 || strcmp(*word, "-h") == 0)
        return 1;
    if (!g_str_has_prefix(*word, "--"))
        return 0;

    const char *name = *word + 2;
    size_t length = strcspn(name, "=");
    for (; own && own->long_name; own++)
        if (strlen(own->long_name) == length && strncmp(own->long_name, name, length) == 0)
            return own->arg == G_OPTION_ARG_NONE || name[length] == '=' || !word[1] ? 1 : 2;
    return 0;
}

static bool parse_own_options(Arena *arena, const Command *command, const GOptionEntry *own,
                              GPtrArray *words)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    char **line = (char **)words->pdata;
    int count = (int)words->len;

    g_set_prgname(arena_printf(arena, "doall %s %s", command->name, command->usage));
    g_option_context_set_summary(
        context, arena_printf(arena, "%s\n\n  doall %s", command->summary, command->example));
    g_option_context_set_description(context, shared_help(arena));
    if (own)
        g_option_context_add_main_entries(context, own, NULL);
    if (g_option_context_parse(context, &count, &line, &error))
        return true;
    usage_error(command, "%s", error->message);
    return false;
}

/* What follows from the flags as a whole. */
static bool settle(Options *options)
{
    if (options->dialect.hpf)
        mpi_find_includes(options);

    const char **includes = NEW_ARRAY(options->arena, const char *, options->includes->len + 1);

    for (guint i = 0; i < options->includes->len; i++)
        includes[i] = options->includes->pdata[i];
    options->dialect.include_paths = includes;
    options->plan.contract = options->plan.contract && !options->plan.strict_fp;
    options->plan.trapping = options->c.fpe_traps != 0;
    return ledger_add_inputs(options->ledger, options->operands) &&
           ledger_add_output(options->ledger, options->output) && machine_choose(options);
}

Options *options_parse(Arena *arena, const Command *command, const GOptionEntry *own,
                       char **arguments)
{
    Options *options = options_new(arena);
    GPtrArray *own_words = arena_list(arena);
    char **word = expand_response_files(options, arguments);

    if (answer_reference(arena, command, own, arguments) || !word)
        return NULL;
    words_add(own_words, command->name, NULL);
    while (*word && strcmp(*word, "--") != 0) {
        int length = own_option_length(own, word);

        if (length > 0) {
            words_add(own_words, word[0], length > 1 ? word[1] : NULL, NULL);
        } else if ((*word)[0] != '-' || (*word)[1] == '\0') {
            words_add(options->operands, *word, NULL);
            words_add(options->link_line, *word, NULL);
            length = 1;
        } else if ((length = flag_take(options, word)) == 0) {
            return NULL;
        }
        word += length;
    }
    options->program_arguments = *word ? word + 1 : NULL;
    if (own_words->len > 1 && !parse_own_options(arena, command, own, own_words))
        return NULL;
    if (options->dialect.hpf &&
        !g_strv_contains((const char *[]){"translate", "fc", "run", "deps", NULL}, command->name)) {
        usage_error(command, "--mpi is for translate, fc, run and deps");
        return NULL;
    }
    return settle(options) ? options : NULL;
}

Options *options_parse_files(Arena *arena, const Command *command, const GOptionEntry *own,
                             char **arguments)
{
    Options *options = options_parse(arena, command, own, arguments);

    if (!options)
        return NULL;
    words_add_all(options->operands, options->program_arguments);
    if (options->operands->len == 0) {
        usage_error(command, "no input file");
        return NULL;
    }
    return ledger_add_inputs(options->ledger, options->operands) ? options : NULL;
}
