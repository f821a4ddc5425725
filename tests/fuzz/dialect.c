/* Lets the fuzzer choose the flags. */
#include "tests/fuzz/fuzz.h"

#include <string.h>

static bool has_flag(const char *text, const char *flag)
{
    return g_strstr_len(text, (gssize)strcspn(text, "\n"), flag);
}

Dialect dialect_named_in(const char *text)
{
    return (Dialect){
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
}
