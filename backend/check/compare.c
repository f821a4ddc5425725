/* Comparing outputs and results. */
#include "backend/check/compare.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double loose = 1e-4, tight = 1e-11;

/* Rounding errors may fall either way, and so cancel in part in a run that rounds one way. */
enum { SENSITIVITY = 8, LONGEST_QUOTED = 160 };

const char *tolerance_text(Arena *arena, Tolerance tolerance, bool printed)
{
    if (tolerance.exact)
        return "exactly";
    if (tolerance.relative > 0 || printed)
        return arena_printf(arena, "to within %g",
                            tolerance.relative > 0 ? tolerance.relative : loose);
    return arena_printf(arena, "to within %g in single and %g in double precision", loose, tight);
}

/* ---- Text ---- */

typedef struct {
    double value, unit; /* of its last digit */
    bool real;
    const char *end;
} Number;

/* As Fortran prints one, with E, D or a bare sign before the exponent. */
static bool read_number(const char *text, Number *number)
{
    static const char digits[] = "0123456789";
    const char *at = text + (*text == '-' || *text == '+');
    size_t whole = strspn(at, digits), places = 0;
    long exponent = 0;

    at += whole;
    number->real = *at == '.';
    if (number->real)
        at += 1 + (places = strspn(at + 1, digits));
    if (whole + places == 0)
        return false;

    g_autofree char *mantissa = g_strndup(text, at - text);
    bool lettered =
        *at && strchr("EeDd", *at) && g_ascii_isdigit(at[1 + (at[1] == '-' || at[1] == '+')]);
    bool bare = (*at == '-' || *at == '+') && strspn(at + 1, digits) == 3 && at[4] != '.';

    if (number->real && (lettered || bare))
        exponent = strtol(at + lettered, (char **)&at, 10);

    g_autofree char *spelled = g_strdup_printf("%se%ld", mantissa, exponent);

    number->value = g_ascii_strtod(spelled, NULL);
    number->unit = pow(10, (double)exponent - (double)places);
    number->end = at;
    return true;
}

/* Whole numbers and words must be the same; blanks need not, as they make room for signs. */
static bool lines_agree(const char *a, const char *b, double relative)
{
    for (;;) {
        Number x, y;

        a += strspn(a, " ");
        b += strspn(b, " ");
        if (read_number(a, &x) && read_number(b, &y) && x.real && y.real) {
            if (fabs(x.value - y.value) >
                relative * fmax(fabs(x.value), fabs(y.value)) + 1.01 * fmin(x.unit, y.unit))
                return false;
            a = x.end;
            b = y.end;
        } else if (*a != *b || !*a) {
            return *a == *b;
        } else {
            a++;
            b++;
        }
    }
}

/* The next line, for the caller to free; NULL at the end. A NUL in it becomes another character. */
static char *take_line(const GString *text, size_t *at)
{
    if (!text || *at >= text->len)
        return NULL;

    const char *start = text->str + *at, *newline = memchr(start, '\n', text->len - *at);
    size_t length = newline ? (size_t)(newline - start) : text->len - *at;
    char *line = g_malloc0(length + 1);

    for (size_t i = 0; i < length; i++)
        line[i] = (char)(start[i] ? start[i] : '\177');
    *at += length + 1;
    return line;
}

/* A long line is quoted from a little before the place where the two part. */
static const char *quoted_line(Arena *arena, const char *line, const char *other)
{
    size_t same = 0;

    if (!line)
        return "missing";
    while (other && line[same] && line[same] == other[same])
        same++;

    size_t start =
        strlen(line) > LONGEST_QUOTED && same > LONGEST_QUOTED / 2 ? same - LONGEST_QUOTED / 2 : 0;

    return arena_printf(arena, "`%s%.*s%s`", start > 0 ? "..." : "", LONGEST_QUOTED, line + start,
                        strlen(line + start) > LONGEST_QUOTED ? "..." : "");
}

const char *compare_output(Arena *arena, const char *const sides[2], const GString *first,
                           const GString *second, const GString *again, Tolerance tolerance)
{
    size_t places[3] = {0};

    for (int number = 1;; number++) {
        g_autofree char *a = take_line(first, &places[0]), *b = take_line(second, &places[1]);
        g_autofree char *repeated = take_line(again, &places[2]);

        if (!a && !b)
            return NULL;
        if (a && b &&
            (g_str_equal(a, b) || (repeated && !g_str_equal(a, repeated)) ||
             (tolerance.ignored && g_regex_match(tolerance.ignored, a, 0, NULL)) ||
             (!tolerance.exact &&
              lines_agree(a, b, tolerance.relative > 0 ? tolerance.relative : loose))))
            continue;
        return arena_printf(arena, "line %d of the output is %s %s, and %s %s", number,
                            quoted_line(arena, a, b), sides[0], quoted_line(arena, b, a), sides[1]);
    }
}

/* ---- Variables ---- */

static bool is_finite(double complex number)
{
    return isfinite(creal(number)) && isfinite(cimag(number));
}

static bool same_part(double a, double b)
{
    return (isnan(a) && isnan(b)) || (a == b && signbit(a) == signbit(b));
}

/* Terms that cancel leave an error of their own size, which the largest element stands for. */
static double largest_of(const Argument *argument, const char *bytes)
{
    double largest = 0;

    for (int64_t i = 0; i < argument->count; i++) {
        double complex number = argument_value(argument, bytes, i).number;

        largest = is_finite(number) ? fmax(largest, cabs(number)) : largest;
    }
    return largest;
}

typedef struct {
    const Argument *argument;
    guint index;
    char **const *nudged;
    Tolerance tolerance;
    double allowed;
} Measure;

static bool numbers_agree(const Measure *measure, int64_t element, double complex a,
                          double complex b)
{
    double allowed = measure->allowed;

    if (same_part(creal(a), creal(b)) && same_part(cimag(a), cimag(b)))
        return true;
    if (measure->tolerance.exact)
        return false;
    for (char **const *other = measure->nudged; *other; other++) {
        double complex moved =
            argument_value(measure->argument, (*other)[measure->index], element).number;

        /* Where rounding decides whether it overflows, any value will do. */
        if (is_finite(moved) != is_finite(a))
            return true;
        allowed += SENSITIVITY * cabs(moved - a);
    }
    return is_finite(a) ? cabs(a - b) <= allowed : !is_finite(b);
}

/* The index of the first element that differs; or -1. */
static int64_t first_different(Measure measure, const char *first, const char *second)
{
    const Argument *argument = measure.argument;
    Type type = argument->symbol->type;
    bool real = type.base == TYPE_REAL || type.base == TYPE_COMPLEX;
    double relative = measure.tolerance.relative;

    if (memcmp(first, second, argument->count * argument->element) == 0)
        return -1;
    measure.allowed = (relative > 0     ? relative
                       : type.kind == 4 ? loose
                                        : tight) *
                      largest_of(argument, first);
    for (int64_t i = 0; i < argument->count; i++) {
        Constant a = argument_value(argument, first, i), b = argument_value(argument, second, i);

        if (real ? !numbers_agree(&measure, i, a.number, b.number)
                 : memcmp(a.bytes, b.bytes, argument->element) != 0)
            return i;
    }
    return -1;
}

/* Whether rounding alone changes a count, an index or a flag: then nothing can be compared. */
static bool is_on_a_knife_edge(const Call *call, char *const *first, char **const *nudged)
{
    for (guint i = 0; i < call->routine->variables->len; i++) {
        const Argument *argument = &call->arguments[i];
        BaseType base = argument->symbol->type.base;

        for (char **const *other = nudged; *other && base != TYPE_REAL && base != TYPE_COMPLEX;
             other++)
            if (memcmp(first[i], (*other)[i], argument->count * argument->element) != 0)
                return true;
    }
    return false;
}

const char *compare_results(const Call *call, const char *const sides[2], char *const *first,
                            char *const *second, char **const *nudged, Tolerance tolerance)
{
    Arena *arena = call->arena;

    if (is_on_a_knife_edge(call, first, nudged))
        return NULL;
    for (guint i = 0; i < call->routine->variables->len; i++) {
        const Argument *argument = &call->arguments[i];
        int64_t at =
            first_different((Measure){argument, i, nudged, tolerance, 0}, first[i], second[i]);

        if (at >= 0)
            return arena_printf(
                arena, "%s is %s %s, and %s %s", argument_element(arena, argument, at),
                constant_text(arena, argument_value(argument, first[i], at)), sides[0],
                constant_text(arena, argument_value(argument, second[i], at)), sides[1]);
    }
    return NULL;
}
