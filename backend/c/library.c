/* The run-time library is C text, embedded here, from which a translation gets only the pieces
 * that it names: so it compiles anywhere, with nothing to install.
 *
 * A piece is a paragraph at the top level of a file in backend/runtime. It defines the functions,
 * macros and types that start in its first column. In a piece that defines `name_T`, T stands for
 * any type, and `name_double` asks for the copy in which it is double. */
#include "backend/c/library.h"

#include <string.h>

#define EMBED(file) ".incbin \"backend/runtime/" file "\"\n.byte 10\n"
__asm__(".pushsection .rodata\nruntime_text:\n" EMBED("numbers.h") EMBED("strings.h")
            EMBED("process.h") EMBED("descriptors.h") EMBED("transfer.h") EMBED("files.h")
                EMBED("mpi/calls.h") ".byte 0\n.popsection");
extern const char runtime_text[] __attribute__((visibility("hidden")));

enum { LONGEST_NAME = 80 };

/* Either a header that declares the name, or the piece that defines it; neither for a name that
 * is only to be avoided. */
typedef struct {
    const char *header;
    const char *text, *end;
} Source;

struct Library {
    Arena *arena;
    GHashTable *sources;
};

/* What we use of C's library. Its other functions can be hidden by a variable with no harm. */
static const char *const standard_names[][2] = {
    {NULL,
     "auto break case char const continue default do double else enum extern float for goto if "
     "inline int long register restrict return short signed sizeof static struct switch typedef "
     "union unsigned void volatile while asm typeof alignas alignof constexpr nullptr "
     "static_assert thread_local typeof_unqual defined linux unix i386 errno stdin stdout "
     "math_errhandling alloca main I EOF BUFSIZ FILE HUGE MAXFLOAT NFDBITS WNOHANG WUNTRACED "
     "WSTOPPED WEXITED WCONTINUED WNOWAIT WEXITSTATUS WTERMSIG WSTOPSIG WIFEXITED WIFSIGNALED "
     "WIFSTOPPED WIFCONTINUED CMPLXL BYTE_ORDER BIG_ENDIAN PDP_ENDIAN LITTLE_ENDIAN"},
    {"stdbool.h", "bool true false"},
    {"stddef.h", "NULL size_t ptrdiff_t"},
    {"stdint.h", "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uintptr_t "
                 "INT32_MIN INT64_MIN INT32_MAX INT64_MAX"},
    {"stdio.h", "fprintf fputs stderr"},
    {"stdlib.h", "abs labs abort exit malloc aligned_alloc free"},
    {"string.h", "memcpy memmove memset memcmp memchr strchr strlen strcmp"},
    {"math.h",
     "INFINITY NAN isnan isinf isfinite signbit fabs fabsf fmod fmodf copysign copysignf trunc "
     "truncf round roundf lround lroundf floor floorf ceil ceilf fma fmaf sqrt sqrtf exp expf "
     "log logf log10 log10f pow powf sin sinf cos cosf tan tanf asin asinf acos acosf atan atanf "
     "atan2 atan2f sinh sinhf cosh coshf tanh tanhf asinh asinhf acosh acoshf atanh atanhf erf "
     "erff erfc erfcf tgamma tgammaf lgamma lgammaf hypot hypotf frexp frexpf scalbn scalbnf "
     "nextafter nextafterf isnormal"},
    {"complex.h",
     "complex creal crealf cimag cimagf conj conjf cabs cabsf csqrt csqrtf cexp cexpf clog clogf "
     "cpow cpowf csin csinf ccos ccosf ctan ctanf casin casinf cacos cacosf catan catanf csinh "
     "csinhf ccosh ccoshf ctanh ctanhf casinh casinhf cacosh cacoshf catanh catanhf "},
};

/* Families of macros in the headers that a file may include, and of our own vector functions. */
static const char *const reserved_prefixes[] = {
    "M_",   "FP_",  "MATH_", "HUGE_", "EXIT_", "SEEK_",  "FD_",    "omp_",   "doall_",
    "vec_", "f64x", "f32x",  "i64x",  "i32x",  "mask2_", "mask4_", "mask8_", "mask16_",
};
static const char *const limit_prefixes[] = {"INT",   "UINT",   "SIZE_",     "PTRDIFF_",
                                             "RAND_", "WCHAR_", "WINT_",     "SIG_",
                                             "MB_",   "FOPEN_", "FILENAME_", "TMP_"};

static const char *const generic_types[] = {"int", "long", "float", "double"};

static bool is_name_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static const char *name_end(const char *name)
{
    while (is_name_character(*name))
        name++;
    return name;
}

static void define(Library *library, const char *name, const Source *source)
{
    char *key = arena_strndup(library->arena, name, (size_t)(name_end(name) - name));

    g_hash_table_insert(library->sources, key, (void *)source);
}

/* The name that a line at the top level defines, or NULL. */
static const char *defined_by(const char *line)
{
    const char *stop = line + strcspn(line, "(;\n");

    if (g_str_has_prefix(line, "#define "))
        return line + strlen("#define ");
    if (*stop == '\n' || !(g_ascii_isalpha(*line) || *line == '_' || *line == '}'))
        return NULL;
    while (is_name_character(stop[-1]))
        stop--;
    return is_name_character(*stop) ? stop : NULL;
}

static void index_pieces(Library *library)
{
    Source *piece = NULL;

    for (const char *line = runtime_text, *next = NULL; *line; line = next) {
        next = strchr(line, '\n') + 1;
        if (*line == '\n') {
            piece = line[1] == ' ' ? piece : NULL;
            continue;
        }
        if (!piece) {
            piece = NEW(library->arena, Source);
            piece->text = line;
        }
        piece->end = next;

        const char *name = *line == ' ' ? NULL : defined_by(line);

        if (name && name_end(name) > name + 1)
            define(library, name, piece);
    }
}

Library *library_new(Arena *arena)
{
    Library *library = NEW(arena, Library);

    library->arena = arena;
    library->sources = arena_text_map(arena);
    for (size_t i = 0; i < G_N_ELEMENTS(standard_names); i++) {
        Source *source = NEW(arena, Source);

        source->header = standard_names[i][0];
        for (const char *name = standard_names[i][1]; *name; name += *name == ' ') {
            define(library, name, source);
            name = name_end(name);
        }
    }
    index_pieces(library);
    return library;
}

/* Sets `type` if the name is that of a generic piece's copy. */
static const Source *source_of(const Library *library, const char *name, const char **type)
{
    const Source *source = g_hash_table_lookup(library->sources, name);
    const char *last = source ? NULL : strrchr(name, '_');

    for (size_t i = 0; last && i < G_N_ELEMENTS(generic_types); i++) {
        if (strcmp(last + 1, generic_types[i]) == 0) {
            char generic[LONGEST_NAME];

            g_snprintf(generic, sizeof generic, "%.*s_T", (int)(last - name), name);
            *type = generic_types[i];
            return g_hash_table_lookup(library->sources, generic);
        }
    }
    return source;
}

static bool has_any_prefix(const char *name, const char *const *prefixes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    return false;
}

bool library_reserves(const Library *library, const char *name)
{
    const char *type = NULL, *last = strrchr(name, '_');

    if (source_of(library, name, &type))
        return true;
    if (!last || last[1] == '\0')
        return false;
    if (strcmp(last, "_MAX") == 0 || strcmp(last, "_MIN") == 0 || strcmp(last, "_C") == 0)
        return has_any_prefix(name, limit_prefixes, G_N_ELEMENTS(limit_prefixes));
    return has_any_prefix(name, reserved_prefixes, G_N_ELEMENTS(reserved_prefixes));
}

bool library_reserved_in_cpp(const char *name)
{
    static const char *const keywords[] = {
        "and",       "and_eq",   "bitand",    "bitor",    "catch",    "class",    "compl",
        "concept",   "decltype", "delete",    "explicit", "export",   "friend",   "mutable",
        "namespace", "new",      "noexcept",  "not",      "not_eq",   "operator", "or",
        "or_eq",     "private",  "protected", "public",   "requires", "template", "this",
        "throw",     "try",      "typeid",    "typename", "using",    "virtual",  "wchar_t",
        "xor",       "xor_eq",   NULL};

    return g_strv_contains(keywords, name);
}

Selection *selection_new(Arena *arena, GString *pieces)
{
    Selection *selection = NEW(arena, Selection);

    selection->headers = arena_list(arena);
    selection->pieces = pieces;
    selection->done = arena_own(arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                (GDestroyNotify)g_hash_table_unref);
    return selection;
}

/* The piece's text, with `type` for each T that ends a name. */
static char *instantiate(const Source *piece, const char *type)
{
    GString *text = g_string_new(NULL);

    for (const char *c = piece->text; c < piece->end; c++) {
        if (type && *c == 'T' && !g_ascii_isalnum(c[-1]) && !is_name_character(c[1]))
            g_string_append(text, type);
        else
            g_string_append_c(text, *c);
    }
    return g_string_free(text, false);
}

static void select_name(const Library *library, Selection *selection, const char *name)
{
    const char *type = NULL;
    const Source *source = source_of(library, name, &type);

    selection->libgfortran |= name[0] == '_' && g_str_has_prefix(name, "_gfortran_");
    if (source && source->header)
        list_include(selection->headers, source->header);
    if (!source || !source->text || !g_hash_table_add(selection->done, g_strdup(name)))
        return;

    char *text = instantiate(source, type);

    /* A piece may have several names. */
    if (g_hash_table_contains(selection->done, text)) {
        g_free(text);
        return;
    }
    g_hash_table_add(selection->done, text);
    library_select(library, selection, text);
    g_string_append_printf(selection->pieces, "%s\n", text);
}

/* The end of the comment or literal that starts at `c`; or `c`. */
static const char *skip_text(const char *c)
{
    if (c[0] == '/' && c[1] == '*')
        return strstr(c + 2, "*/") + 2;
    if (*c != '"' && *c != '\'')
        return c;

    char quote = *c++;

    while (*c != quote)
        c += *c == '\\' ? 2 : 1;
    return c + 1;
}

void library_select(const Library *library, Selection *selection, const char *code)
{
    for (const char *c = code; *c;) {
        if (*c == ' ') {
            c++;
            continue;
        }

        const char *end = is_name_character(*c) ? name_end(c) : skip_text(c);

        if (end - c > 2 && end - c < LONGEST_NAME && (g_ascii_isalpha(*c) || *c == '_')) {
            char name[LONGEST_NAME];

            memcpy(name, c, (size_t)(end - c));
            name[end - c] = '\0';
            select_name(library, selection, name);
        }
        c = MAX(end, c + 1);
    }
}

bool c_mentions(const char *code, const char *name)
{
    for (const char *at = strstr(code, name); at; at = strstr(at + 1, name))
        if ((at == code || !is_name_character(at[-1])) && !is_name_character(at[strlen(name)]))
            return true;
    return false;
}
