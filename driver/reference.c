/* Options as help, as roff and as completions. */
#include "driver/reference.h"

#include "driver/version.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *spelling;
    const char *argument; /* NULL, a word for what it is, or its choices between bars */
    const char *description;
} Option;

/* Those that flags.c reads. It takes many more of gfortran's. */
static const Option shared_options[] = {
    {"-o", "FILE", "Write to FILE"},
    {"--simd", "native|avx512|avx2|neon|omp|none",
     "By default what -march says, else this processor's"},
    {"-O0", NULL, "Leave every loop as it is"},
    {"--no-threads", NULL, "Use no OpenMP threads"},
    {"--strict-fp", NULL, "Keep every rounding"},
    {"--mpi", NULL, "Distribute by the HPF directives"},
    {"--fixed-form", NULL, "Read fixed form, whatever the extension"},
    {"--free-form", NULL, "Read free form, whatever the extension"},
    {"-J", "DIR", "Write module files to DIR, and look for them there"},
    {"-v", NULL, "Show the commands that doall runs"},
};

static const char gfortran_note[] =
    "-I DIR, -D NAME, -cpp, -g, -march=CPU, -fopenmp and most other flags are as for gfortran.";
static const char fragment_note[] =
    "A .loop file, or - for standard input, is a fragment: statements as a textbook prints them.";

static GArray *options_of(Arena *arena, const GOptionEntry *own)
{
    GArray *options = arena_array(arena, sizeof(Option));

    for (; own && own->long_name; own++) {
        Option option = {arena_printf(arena, "--%s", own->long_name), own->arg_description,
                         own->description};

        g_array_append_val(options, option);
    }
    return options;
}

/* ---- Help ---- */

const char *shared_help(Arena *arena)
{
    enum { COLUMN = 26 };
    GString *text = g_string_append(arena_string(arena), "Options of every command:\n");

    for (size_t i = 0; i < G_N_ELEMENTS(shared_options); i++) {
        const Option *option = &shared_options[i];
        const char *term = arena_printf(arena, "%s %s", option->spelling,
                                        option->argument ? option->argument : "");

        if (strlen(term) > COLUMN) {
            g_string_append_printf(text, "  %s\n", term);
            term = "";
        }
        g_string_append_printf(text, "  %-*s  %s\n", COLUMN, term, option->description);
    }
    return arena_printf(arena, "%s  %s\n\n%s\n", text->str, gfortran_note, fragment_note);
}

/* ---- The manual page ---- */

/* Plain text, even at the start of a line. */
static const char *roff(Arena *arena, const char *text)
{
    GString *escaped = g_string_append(arena_string(arena), text);

    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "'", "\\(aq", 0);
    return *text == '.' ? g_string_prepend(escaped, "\\&")->str : escaped->str;
}

static void print_options(Arena *arena, const Option *options, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf(".TP\n\\fB%s\\fR", roff(arena, options[i].spelling));
        if (options[i].argument)
            printf(" \\fI%s\\fR", roff(arena, options[i].argument));
        printf("\n%s.\n", roff(arena, options[i].description));
    }
}

static void print_section(Arena *arena, const Command *command, const GArray *options)
{
    printf(".SS %s\n\\fBdoall %s\\fR %s\n.PP\n%s.\n", command->name, command->name,
           roff(arena, command->usage), roff(arena, command->summary));
    print_options(arena, (const Option *)options->data, options->len);
    printf(".PP\nFor example:\n.IP\n.EX\ndoall %s\n.EE\n", roff(arena, command->example));
}

void print_manual(Arena *arena, const Command *const *commands)
{
    printf(".TH DOALL 1 %s \"%s\" \"User Commands\"\n"
           ".nh\n.ad l\n"
           ".SH NAME\n"
           "doall, doall\\-fc \\- turn Fortran loops into C with SIMD intrinsics and OpenMP\n"
           ".SH SYNOPSIS\n"
           "\\fBdoall\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...] \\fIFILE\\fR...\n.br\n"
           "\\fBdoall\\-fc\\fR [\\fIOPTION\\fR...] \\fIFILE\\fR...\n"
           ".SH DESCRIPTION\n"
           "doall works out which iterations of a Fortran loop depend on each other,\n"
           "rewrites the loops that can be cured, and writes readable C.\n"
           "It says why for every loop.\n"
           "\\fBdoall\\-fc\\fR is \\fBdoall fc\\fR in one word, for build systems.\n"
           ".PP\n%s\n"
           ".SH COMMANDS\n",
           DOALL_DATE, DOALL_VERSION_LINE, roff(arena, fragment_note));
    for (; *commands; commands++)
        (*commands)->run(arena, (char *[]){"--manual", NULL});
    puts(".SH OPTIONS OF EVERY COMMAND");
    print_options(arena, shared_options, G_N_ELEMENTS(shared_options));
    printf(".PP\n%s\n"
           ".SH ENVIRONMENT\n"
           ".TP\n.B CC\nThe C compiler; by default cc.\n"
           ".TP\n.B MPICC\nOpen MPI's compiler, for \\-\\-mpi; by default mpicc.\n"
           ".TP\n.B OMP_NUM_THREADS\nThe threads of a program that doall has built; by default one "
           "for each processor.\n"
           ".SH EXIT STATUS\n"
           "0 when done; 1 for a fault in the input, a failed check or a refused transform;\n"
           "2 for wrong usage.\n"
           ".SH FILES\n"
           "The full manual is in \\fIshare/doc/doall\\fR under the prefix of the installation,\n"
           "with the \\fIsamples\\fR that the examples use.\n"
           ".SH SEE ALSO\n"
           ".BR gfortran (1)\n",
           roff(arena, gfortran_note));
}

/* ---- Completions ---- */

static void offer(const char *typed, const char *lead, const char *word, const char *description)
{
    if (g_str_has_prefix(word, typed))
        printf("%s%s\t%s\n", lead, word, description);
}

static void offer_names(const Command *command, const char *option, const char *lead,
                        const char *typed)
{
    const char *name, *summary;

    for (int i = 0; command->names && g_strcmp0(command->names_follow, option) == 0 &&
                    (name = command->names(i, &summary));
         i++)
        offer(typed, lead, name, summary);
}

static void offer_values(const Command *command, const Option *option, const char *lead,
                         const char *typed)
{
    g_auto(GStrv) choices = g_strsplit(option->argument, "|", -1);

    for (char **choice = choices; choices[1] && *choice; choice++)
        offer(typed, lead, *choice, "");
    offer_names(command, option->spelling, lead, typed);
}

/* The words after the command's name. Bash parts `--format=js` at the =; other shells do not. */
static void complete_command(Arena *arena, const Command *command, GArray *options, char **words)
{
    int last = (int)g_strv_length(words) - 1;
    const char *typed = strcmp(words[last], "=") == 0 ? "" : words[last];
    int before = last - 1 - (last > 1 && strcmp(words[last - 1], "=") == 0);
    bool has_file = false;

    g_array_append_vals(options, shared_options, G_N_ELEMENTS(shared_options));
    g_array_append_val(options, ((Option){"--help", NULL, "Show the options"}));
    for (guint i = 0; i < options->len; i++) {
        const Option *option = &g_array_index(options, Option, i);
        const char *joined = arena_printf(arena, "%s=", option->spelling);

        if (option->argument && before >= 0 && strcmp(words[before], option->spelling) == 0) {
            offer_values(command, option, "", typed);
            return;
        }
        if (option->argument && g_str_has_prefix(typed, joined))
            offer_values(command, option, joined, typed + strlen(joined));
    }
    for (guint i = 0; *typed == '-' && i < options->len; i++)
        offer(typed, "", g_array_index(options, Option, i).spelling,
              g_array_index(options, Option, i).description);
    for (int i = 0; i < last; i++)
        has_file |= strcmp(words[i], "-") == 0 || g_file_test(words[i], G_FILE_TEST_IS_REGULAR);
    if (has_file)
        offer_names(command, NULL, "", typed);
}

void print_completions(Arena *arena, const Command *const *commands, char **words)
{
    const char *name = words[0] ? words[0] : "";
    bool typing_name = !words[0] || !words[1];

    for (; *commands; commands++) {
        if (typing_name) {
            offer(name, "", (*commands)->name, (*commands)->summary);
        } else if (strcmp(name, (*commands)->name) == 0) {
            words[0] = "--complete";
            (*commands)->run(arena, words);
        }
    }
    if (typing_name && *name == '-') {
        offer(name, "", "--help", "List the commands");
        offer(name, "", "--version", "Give the version");
    }
}

bool answer_reference(Arena *arena, const Command *command, const GOptionEntry *own,
                      char **arguments)
{
    if (g_strcmp0(arguments[0], "--manual") == 0)
        print_section(arena, command, options_of(arena, own));
    else if (g_strcmp0(arguments[0], "--complete") == 0 && arguments[1])
        complete_command(arena, command, options_of(arena, own), arguments + 1);
    else
        return false;
    return true;
}
