/* Fortran, from its bytes to typed units and back to text. The first line, a comment, names the
 * flags to read it with; it is a fragment unless they give a form. */
#include "frontend/parse.h"
#include "frontend/print.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

static bool has_flag(const char *text, const char *flag)
{
    return g_strstr_len(text, (gssize)strcspn(text, "\n"), flag);
}

bool fuzz(Arena *arena, Diagnostics *diagnostics, const char *text, size_t length)
{
    Program *program = program_new(arena);
    Dialect dialect = {
        .form = has_flag(text, "--fixed-form")  ? FORM_FIXED
                : has_flag(text, "--free-form") ? FORM_FREE
                                                : FORM_FRAGMENT,
        .fixed_line_length = has_flag(text, "-ffixed-line-length-none") ? -1 : 0,
        .default_real_8 = has_flag(text, "-fdefault-real-8"),
        .default_integer_8 = has_flag(text, "-fdefault-integer-8"),
        .no_automatic = has_flag(text, "-fno-automatic"),
        .backslash = has_flag(text, "-fbackslash"),
        .no_range_check = has_flag(text, "-fno-range-check"),
        .d_lines_as_code = has_flag(text, "-fd-lines-as-code"),
        .hpf = has_flag(text, "--mpi"),
        .openmp = has_flag(text, "-fopenmp"),
    };

    if (!parse_source(arena, diagnostics, &dialect, "input", text, length, program))
        return false;
    for (guint i = 0; i < program->units->len; i++)
        if (fortran_can_print(program->units->pdata[i]))
            fortran_print_unit(arena_string(arena), program->units->pdata[i]);
    return true;
}
