/* The front end's way in: Fortran text to typed program units. */
#pragma once

#include "frontend/ast.h"
#include "support/diagnostic.h"

enum { LARGEST_SOURCE = 64 << 20 }; /* bytes, in a file and all that it includes */

typedef enum { FORM_BY_EXTENSION, FORM_FIXED, FORM_FREE, FORM_FRAGMENT } SourceForm;

/* All zeros gives gfortran's defaults. */
typedef struct {
    SourceForm form;
    int fixed_line_length; /* 0 for 72; -1 for no limit */
    bool default_real_8, default_double_8, default_integer_8;
    bool no_automatic;                         /* every local is saved */
    bool recursive;                            /* every procedure is RECURSIVE */
    bool implicit_none;                        /* in every unit */
    bool backslash;                            /* C escapes in strings */
    bool no_range_check;                       /* constants may wrap around or be infinite */
    bool d_lines_as_code, d_lines_as_comments; /* lines with a D in column 1 */
    bool preprocessed; /* the text is cpp's output, whose line markers give the places */
    bool hpf, openmp;  /* `!HPF$` lines, and `!$OMP` and `!$` lines, are more than comments */
    bool
        whole_shifts; /* for a trace: a shift stays one node, and its loop is not cut at the ends */
    const char *const *include_paths; /* ends with NULL; or NULL */
} Dialect;

/* Adds the file's units to `program`; returns false, having said why, if the text has errors.
 * `path` names the text in messages, gives its form and is where INCLUDE starts to look.
 * Branches that spell an IF, a CYCLE, an EXIT or a loop have become those. */
bool parse_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                  const char *text, size_t length, Program *program);

/* The same for several files, whose units may use each other's modules in any order. The program is
 * whole only when they are finished, which returns false if any has errors. */
typedef struct Sources Sources;

Sources *sources_new(Arena *arena, Diagnostics *diagnostics, Program *program);
void sources_add(Sources *sources, const Dialect *dialect, const char *path, const char *text,
                 size_t length);
bool sources_finish(Sources *sources);

Program *program_new(Arena *arena);
