/* The options that all commands share: doall's own, and gfortran's. */
#pragma once

#include "backend/c/translate.h"
#include "driver/command.h"
#include "driver/ledger.h"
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
    Ledger *ledger;            /* has the operands and -o; a command adds its other files */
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
