/* The options that all commands share: doall's own, and gfortran's. */
#pragma once

#include "backend/c/translate.h"
#include "driver/command.h"
#include "frontend/parse.h"

/* How far `doall fc` goes, or what it is asked instead. Of two, the later in this list wins. */
typedef enum {
    GOAL_LINK,
    GOAL_OBJECT,
    GOAL_ASSEMBLY,
    GOAL_SYNTAX,
    GOAL_PREPROCESS,
    GOAL_LIBRARIES,
    GOAL_VERSION,
    GOAL_VERSION_NUMBER,
    GOAL_QUESTION, /* one for the C compiler, such as -dumpmachine */
} Goal;

typedef enum { CPP_BY_EXTENSION, CPP_ALWAYS, CPP_NEVER } Preprocessing;

/* Every list is of strings. */
typedef struct {
    Arena *arena;
    Dialect dialect;
    PlanOptions plan;
    COptions c;
    Goal goal;
    Preprocessing preprocessing;
    const char *output;        /* -o, or NULL */
    const char *module_folder; /* -J: where module files go; NULL to write none */
    const char *simd;          /* --simd, or NULL */
    const char *level;         /* the C compiler's -O flag */
    bool quiet;                /* no warnings */
    bool verbose;              /* show the commands that are run */
    bool static_runtime;       /* link libgfortran statically */
    GPtrArray *operands;       /* the words that are not options */
    GPtrArray *link_line;      /* the operands and the linker's flags, in their order */
    GPtrArray *includes;       /* folders */
    GPtrArray *cpp_flags;
    GPtrArray *machine_flags; /* -march and its kin */
    GPtrArray *c_flags;
    GPtrArray *fortran_flags; /* those that give the source its meaning, as gfortran spells them */
    char **program_arguments; /* those after `--`, ending with NULL; or NULL */
} Options;

/* Reads the shared options and the command's `own` long ones, which may be NULL. Returns NULL,
 * having said why, on wrong usage. For --help, prints it and exits. */
Options *options_parse(Arena *arena, const Command *command, const GOptionEntry *own,
                       char **arguments);

/* The same for a command that needs an operand, and runs no program of the user's. */
Options *options_parse_files(Arena *arena, const Command *command, const GOptionEntry *own,
                             char **arguments);

typedef enum {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_DOT,
    FORMAT_SVG,
    FORMAT_HTML,
    FORMAT_MARKDOWN,
} OutputFormat;

/* The entry for --format. `offered` is like "text|json|dot", with the default first. The caller
 * frees `*given`. */
GOptionEntry format_option(char **given, const char *offered);

/* Reads what --format gave, which may be NULL. False, having said why, if it is not offered. */
bool format_parse(const Command *command, const char *given, const char *offered,
                  OutputFormat *format);

/* Says what is wrong and how the command is used. Returns STATUS_USAGE. */
Status usage_error(const Command *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
