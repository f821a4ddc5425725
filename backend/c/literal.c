/* Types and constants in C. A literal stands for exactly the bits or bytes of its constant. */
#include "backend/c/literal.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LONGEST_PART = 72 };

const char *c_type(Type type)
{
    switch (type.base) {
    case TYPE_NONE:
        break;
    case TYPE_LOGICAL:
    case TYPE_INTEGER:
        if (type.kind == 4)
            return type.base == TYPE_LOGICAL ? "logical" : "int";
        return type.kind == 8 ? "int64_t" : type.kind == 2 ? "int16_t" : "int8_t";
    case TYPE_REAL:
        return type.kind == 4 ? "float" : "double";
    case TYPE_COMPLEX:
        return type.kind == 4 ? "float complex" : "double complex";
    case TYPE_CHARACTER:
        return "char";
    case TYPE_DERIVED:
        return type.record->spelling;
    }
    return "void";
}

const char *c_integer(CWriter *writer, int64_t value, int kind)
{
    if (value == (kind == 8 ? INT64_MIN : INT32_MIN))
        return kind == 8 ? "INT64_MIN" : "INT32_MIN";

    /* Most are single digits, and printf is slow enough to show. */
    if (value >= 0 && value <= 9)
        return c_concat(writer, (char[]){(char)('0' + value), '\0'}, kind == 8 ? "L" : "");
    return c_format(writer, "%" PRId64 "%s", value, kind == 8 ? "L" : "");
}

/* Constants that are given by their bits may be NaNs with a payload. */
static const char *not_a_number(CWriter *writer, double value, int kind)
{
    uint64_t bits = 0, quiet = UINT64_C(1) << (DBL_MANT_DIG - 2);

    memcpy(&bits, &value, sizeof bits);

    uint64_t payload = (bits & (quiet - 1)) >> (kind == 4 ? DBL_MANT_DIG - FLT_MANT_DIG : 0);

    return c_format(writer, "%s__builtin_nan%s%s(\"%#" PRIx64 "\")", signbit(value) ? "-" : "",
                    bits & quiet ? "" : "s", kind == 4 ? "f" : "", payload);
}

static bool reads_back(const char *text, double value, int kind)
{
    double read = g_ascii_strtod(text, NULL);

    if (kind == 8)
        return read == value;
    /* The compiler rounds once where we round twice, so stay clear of ties. */
    return (float)nextafter(read, INFINITY) == (float)value &&
           (float)nextafter(read, -INFINITY) == (float)value;
}

const char *c_real(CWriter *writer, double value, int kind)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[sizeof "%.17g"];

    if (isnan(value))
        return not_a_number(writer, value, kind);
    if (isinf(value))
        return c_concat(writer, value < 0 ? "-" : "", kind == 8 ? "(double)" : "", "INFINITY");
    for (int digits = kind == 4 ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        if (reads_back(g_ascii_formatd(text, sizeof text, format, value), value, kind))
            break;
    }
    return c_concat(writer, text, strpbrk(text, ".e") ? "" : ".0", kind == 4 ? "f" : "");
}

/* Appends the character at `c`, which has `left` bytes after it, and returns its size. Text in
 * UTF-8 stays legible; any other encoding keeps its bytes. */
static int64_t append_escaped(GString *out, const char *c, int64_t left, char quote)
{
    gunichar wide = g_utf8_get_char_validated(c, left);

    if (*c == quote || *c == '\\' || (*c == '?' && out->str[out->len - 1] == '?')) {
        g_string_append_c(out, '\\');
        g_string_append_c(out, *c);
    } else if (g_ascii_isprint(*c)) {
        g_string_append_c(out, *c);
    } else if (g_unichar_validate(wide) && g_unichar_isprint(wide)) {
        g_string_append_unichar(out, wide);
        return g_utf8_next_char(c) - c;
    } else {
        g_string_append_printf(out, "\\%03o", (unsigned char)*c);
    }
    return 1;
}

static const char *quote_bytes(CWriter *writer, const char *bytes, int64_t length, char quote,
                               size_t longest)
{
    g_autoptr(GString) out = g_string_new(NULL);
    size_t part = 0;

    g_string_append_c(out, quote);
    for (int64_t i = 0; i < length;) {
        size_t filled = out->len - part;

        if (filled >= longest || (filled >= longest / 4 * 3 && bytes[i - 1] == ',' &&
                                  (size_t)(length - i) > longest - filled)) {
            g_string_append(out, "\" \"");
            part = out->len;
        }
        i += append_escaped(out, bytes + i, length - i, quote);
    }
    g_string_append_c(out, quote);
    return arena_strndup(writer->arena, out->str, out->len);
}

const char *c_character(CWriter *writer, char value)
{
    return quote_bytes(writer, &value, 1, '\'', SIZE_MAX);
}

const char *c_string(CWriter *writer, const char *bytes, int64_t length, int64_t padded)
{
    char *whole = memset(arena_alloc(writer->arena, (size_t)padded), ' ', (size_t)padded);

    memcpy(whole, bytes, (size_t)MIN(length, padded));
    return quote_bytes(writer, whole, padded, '"', LONGEST_PART);
}

const char *c_quoted(CWriter *writer, const char *text)
{
    return quote_bytes(writer, text, (int64_t)strlen(text), '"', SIZE_MAX);
}
