/* How Fortran text is to be read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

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
    GPtrArray *files_read;            /* gains the path of each INCLUDE and module file; or NULL */
} Dialect;
