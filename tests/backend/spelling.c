/* Every operation of every shape and type, and shuffles of many patterns, against scalar C.
 * The cases are written here, as C that data/lanes.c runs. */
#include "backend/simd/spelling.h"
#include "backend/c/state.h"
#include "tests/machine.h"

#include <string.h>

enum {
    REALS = 1 << LANE_F64 | 1 << LANE_F32,
    INTEGERS = 1 << LANE_I64 | 1 << LANE_I32,
    NUMBERS = REALS | INTEGERS,
    MASK = 1 << LANE_MASK,
};

typedef enum { SAME, SCALAR, NOTHING, TRUTHS, BITS, F64, F32, I64, I32 } Result;

/* An operand is a letter: vectors a, b and c, the INTEGER view i of a, masks m and n, the address
 * p, the offsets o (O in memory), the stride s, and the scalars x, # (a count) and t (a
 * truth value). The scalar form is for lane k, where A, B, C, M and N are those operands, P is the
 * element in memory, and U and WIDTH are the unsigned type and the size in bits. */
typedef struct {
    VectorOp op;
    int types;
    const char *operands;
    Result result;
    const char *scalar;
    const char *access; /* NULL if none */
    const char *domain; /* what must hold of A and B, if anything */
} Operation;

static const Operation operations[] = {
    {VEC_SPLAT, NUMBERS, "x", SAME, "a[0]", NULL, NULL},
    {VEC_SPLAT, MASK, "t", TRUTHS, "s->truth", NULL, NULL},
    {VEC_LOAD, NUMBERS, "p", SAME, "P", "CONTIGUOUS", NULL},
    {VEC_STORE, NUMBERS, "pa", NOTHING, "P = A", "CONTIGUOUS", NULL},
    {VEC_LOAD_MASKED, NUMBERS, "pm", SAME, "M ? P : 0", "CONTIGUOUS", NULL},
    {VEC_STORE_MASKED, NUMBERS, "pam", NOTHING, "if (M) P = A", "CONTIGUOUS", NULL},
    {VEC_LOAD_STRIDED, NUMBERS, "ps", SAME, "P", "STRIDED", NULL},
    {VEC_STORE_STRIDED, NUMBERS, "pas", NOTHING, "P = A", "STRIDED", NULL},
    {VEC_LOAD_BLOCKS, NUMBERS, "ps", SAME, "P", "BLOCKS", NULL},
    {VEC_GATHER, NUMBERS, "po", SAME, "P", "INDEXED", NULL},
    {VEC_GATHER_MASKED, NUMBERS, "pom", SAME, "M ? P : 0", "INDEXED", NULL},
    {VEC_LOOK_UP, NUMBERS, "pO0", SAME, "P", "INDEXED", NULL},
    {VEC_SCATTER, NUMBERS, "pao", NOTHING, "P = A", "INDEXED", NULL},
    {VEC_SCATTER_MASKED, NUMBERS, "paom", NOTHING, "if (M) P = A", "INDEXED", NULL},
    {VEC_COMPRESS_STORE, NUMBERS, "pam", NOTHING, "if (M) P = A", "PACKED", NULL},
    {VEC_EXPAND_LOAD, NUMBERS, "pm", SAME, "M ? P : 0", "PACKED", NULL},
    {VEC_FIRST, NUMBERS, "a", SCALAR, "a[0]", NULL, NULL},
    {VEC_SELECT, NUMBERS, "mab", SAME, "M ? A : B", NULL, NULL},
    {VEC_KEEP, NUMBERS, "ma", SAME, "M ? A : 0", NULL, NULL},
    {VEC_DROP, NUMBERS, "ma", SAME, "M ? 0 : A", NULL, NULL},
    {VEC_ADD, NUMBERS, "ab", SAME, "(U)A + (U)B", NULL, NULL},
    {VEC_SUBTRACT, NUMBERS, "ab", SAME, "(U)A - (U)B", NULL, NULL},
    {VEC_MULTIPLY, NUMBERS, "ab", SAME, "(U)A * (U)B", NULL, NULL},
    {VEC_DIVIDE, REALS, "ab", SAME, "A / B", NULL, NULL},
    {VEC_DIVIDE, INTEGERS, "ab", SAME, "A / B", NULL, "B != 0 && (B != -1 || (U)A << 1 != 0)"},
    {VEC_NEGATE, NUMBERS, "a", SAME, "-(U)A", NULL, NULL},
    {VEC_ABS, REALS, "a", SAME, "fabs(A)", NULL, NULL},
    {VEC_ABS, INTEGERS, "a", SAME, "A < 0 ? -(U)A : (U)A", NULL, NULL},
    {VEC_MAX, NUMBERS, "ab", SAME, "A > B ? A : B", NULL, NULL},
    {VEC_MIN, NUMBERS, "ab", SAME, "A < B ? A : B", NULL, NULL},
    {VEC_LT, NUMBERS, "ab", TRUTHS, "A < B", NULL, NULL},
    {VEC_LE, NUMBERS, "ab", TRUTHS, "A <= B", NULL, NULL},
    {VEC_EQ, NUMBERS, "ab", TRUTHS, "A == B", NULL, NULL},
    {VEC_NE, NUMBERS, "ab", TRUTHS, "A != B", NULL, NULL},
    {VEC_TO_F64, NUMBERS, "a", F64, "A", NULL, NULL},
    {VEC_TO_F32, NUMBERS, "a", F32, "A", NULL, NULL},
    {VEC_TO_I64, INTEGERS, "a", I64, "A", NULL, NULL},
    {VEC_TO_I32, INTEGERS, "a", I32, "A", NULL, NULL},
    {VEC_TO_I64, REALS, "a", I64, "A", NULL, "fabs(A) < 0x1p63"},
    {VEC_TO_I32, REALS, "a", I32, "A", NULL, "A >= -0x1p31 && A < 0x1p31"},
    {VEC_FMA, REALS, "abc", SAME, "fma(A, B, C)", NULL, NULL},
    {VEC_FMS, REALS, "abc", SAME, "fma(A, B, -C)", NULL, NULL},
    {VEC_FNMA, REALS, "abc", SAME, "fma(-A, B, C)", NULL, NULL},
    {VEC_SQRT, REALS, "a", SAME, "sqrt(A)", NULL, NULL},
    {VEC_COPYSIGN, REALS, "ab", SAME, "copysign(A, B)", NULL, NULL},
    {VEC_TRUNCATE, REALS, "a", SAME, "trunc(A)", NULL, NULL},
    {VEC_FLOOR, REALS, "a", SAME, "floor(A)", NULL, NULL},
    {VEC_CEILING, REALS, "a", SAME, "ceil(A)", NULL, NULL},
    {VEC_AS_BITS, 1 << LANE_F64, "a", I64, "s->a.i64[k]", NULL, NULL},
    {VEC_AS_BITS, 1 << LANE_F32, "a", I32, "s->a.i32[k]", NULL, NULL},
    {VEC_FROM_BITS, REALS, "i", SAME, "A", NULL, NULL},
    {VEC_IOTA, INTEGERS, "", SAME, "k", NULL, NULL},
    {VEC_AND, INTEGERS, "ab", SAME, "A & B", NULL, NULL},
    {VEC_OR, INTEGERS, "ab", SAME, "A | B", NULL, NULL},
    {VEC_XOR, INTEGERS, "ab", SAME, "A ^ B", NULL, NULL},
    {VEC_AND_NOT, INTEGERS, "ab", SAME, "A & ~B", NULL, NULL},
    {VEC_NOT, INTEGERS, "a", SAME, "~A", NULL, NULL},
    {VEC_SHIFT_LEFT, INTEGERS, "ab", SAME, "(U)B < WIDTH ? (U)A << B : 0", NULL, NULL},
    {VEC_SHIFT_RIGHT, INTEGERS, "ab", SAME, "(U)B < WIDTH ? (U)A >> B : 0", NULL, NULL},
    {VEC_AND, MASK, "mn", TRUTHS, "M && N", NULL, NULL},
    {VEC_OR, MASK, "mn", TRUTHS, "M || N", NULL, NULL},
    {VEC_XOR, MASK, "mn", TRUTHS, "M != N", NULL, NULL},
    {VEC_AND_NOT, MASK, "mn", TRUTHS, "M && !N", NULL, NULL},
    {VEC_NOT, MASK, "m", TRUTHS, "!M", NULL, NULL},
    {VEC_FIRST_LANES, MASK, "#", TRUTHS, "k < s->count", NULL, NULL},
    {VEC_BITS, MASK, "m", BITS, "s->bits", NULL, NULL},
    {VEC_ANY, MASK, "m", BITS, "s->bits != 0", NULL, NULL},
    {VEC_EITHER, MASK, "mn", BITS, "s->bits != 0 || memchr(s->n.i32, 1, 4 * LANES)", NULL, NULL},
    {VEC_ALL, MASK, "m", BITS, "s->bits + 1 == 1u << LANES", NULL, NULL},
};

static const struct {
    const char *member, *element, *scalar, *wrapping;
} types[] = {
    [LANE_F64] = {"f64", "F64", "double", "double"},
    [LANE_F32] = {"f32", "F32", "float", "float"},
    [LANE_I64] = {"i64", "I64", "long", "unsigned long"},
    [LANE_I32] = {"i32", "I32", "int", "unsigned"},
};

static const char preamble[] = "#include \"lanes.h\"\n"
                               "#include <string.h>\n"
                               "#include <tgmath.h>\n"
                               "#define A a[k]\n"
                               "#define B b[k]\n"
                               "#define C c[k]\n"
                               "#define M s->m.i32[k]\n"
                               "#define N s->n.i32[k]\n"
                               "#define P p[s->at[k]]\n"
                               "#define WIDTH (8 * sizeof(U))\n"
                               "#define OPERANDS(T, W, t, n) typedef W U; enum { LANES = n }; \\\n"
                               "    T *a = s->a.t, *b = s->b.t, *c = s->c.t, *p = s->base; \\\n"
                               "    (void)a, (void)b, (void)c, (void)p, (void)(U)0;\n"
                               "#define EACH for (int k = 0; k < LANES; k++)\n";

typedef struct {
    Arena *arena;
    CWriter *writer;
    const VectorShape *shape;
    bool wide;
    GString *functions, *table;
    int count;
} Suite;

typedef struct {
    const char *name;
    LaneType type, result;
    const char *vector, *scalar; /* statements; the scalar one is for lane k */
    const char *access, *domain;
    bool masked;
    int ulps;
} LaneCase;

#define SPELL(suite, op, type, ...) \
    spell((suite)->writer, (suite)->shape, op, type, (const char *[]){__VA_ARGS__})

static bool has_type(const Suite *suite, LaneType type)
{
    return suite->wide || (type != LANE_F64 && type != LANE_I64);
}

static void add_function(const Suite *suite, const char *role, LaneType type, const char *body)
{
    g_string_append_printf(
        suite->functions,
        "static void %s%d(State *s)\n{\n    OPERANDS(%s, %s, %s, %d)\n    %s;\n}\n", role,
        suite->count, types[type].scalar, types[type].wrapping, types[type].member,
        shape_lanes(suite->shape), body);
}

static void add_case(Suite *suite, LaneCase added)
{
    int n = ++suite->count;

    if (added.domain)
        add_function(suite, "prepare", added.type,
                     arena_printf(suite->arena, "EACH if (!(%s)) A = B = 1", added.domain));
    add_function(suite, "vector", added.type, added.vector);
    add_function(suite, "scalar", added.type, arena_printf(suite->arena, "EACH %s", added.scalar));
    g_string_append_printf(
        suite->table, "    {\"vector%d (%s)\", %d, %s, %s, %s, %d, %d, %s, vector%d, scalar%d},\n",
        n, added.name, shape_lanes(suite->shape), types[added.type].element,
        types[added.result].element, added.access ? added.access : "NO_ACCESS", added.masked,
        added.ulps, added.domain ? arena_printf(suite->arena, "prepare%d", n) : "0", n, n);
}

static const char *load(const Suite *suite, char name, LaneType type)
{
    return SPELL(suite, VEC_LOAD, type,
                 arena_printf(suite->arena, "s->%c.%s + 0", name, types[type].member));
}

static const char *output(const Suite *suite, LaneType type)
{
    return arena_printf(suite->arena, "s->out.%s", types[type].member);
}

static const char *operand(const Suite *suite, char letter, LaneType type)
{
    switch (letter) {
    case 'm':
    case 'n':
        return SPELL(suite, VEC_LT, LANE_I32, SPELL(suite, VEC_SPLAT, LANE_I32, "0"),
                     load(suite, letter, LANE_I32));
    case 'i':
        return load(suite, 'a', type == LANE_F64 ? LANE_I64 : LANE_I32);
    case 'o':
        return SPELL(suite, VEC_LOAD, LANE_I32, "s->at");
    case 'O':
        return "s->at";
    case '0':
        return "0";
    case 'p':
        return "p + 1 - 1"; /* a pattern's cast must not bind to a part of it */
    case 's':
        return "s->stride";
    case 'x':
        return "a[0]";
    case '#':
        return "s->count";
    case 't':
        return "s->truth";
    default:
        return load(suite, letter, type);
    }
}

static void add_operation(Suite *suite, const Operation *operation, LaneType type)
{
    static const LaneType converted[] = {
        [F64] = LANE_F64, [F32] = LANE_F32, [I64] = LANE_I64, [I32] = LANE_I32};
    LaneType whole = suite->wide ? LANE_I64 : LANE_I32;
    LaneType result = operation->result >= F64 ? converted[operation->result]
                      : operation->result == TRUTHS || type == LANE_MASK ? whole
                                                                         : type;
    const char *operands[4] = {NULL};

    if (!has_type(suite, result))
        return;
    for (int i = 0; operation->operands[i]; i++)
        operands[i] = operand(suite, operation->operands[i], type);

    const char *out = output(suite, result), *scalar = operation->scalar;
    const char *vector = spell(suite->writer, suite->shape, operation->op, type, operands);

    if (operation->result == TRUTHS) {
        vector = SPELL(suite, VEC_KEEP, whole, vector, SPELL(suite, VEC_SPLAT, whole, "-1"));
        scalar = arena_printf(suite->arena, "(%s) ? -1 : 0", scalar);
    }
    if (operation->result == SCALAR || operation->result == BITS)
        vector = arena_printf(suite->arena, "EACH %s[k] = %s", out, vector);
    else if (operation->result != NOTHING)
        vector = SPELL(suite, VEC_STORE, result, out, vector);
    if (operation->result != NOTHING)
        scalar = arena_printf(suite->arena, "%s[k] = %s", out, scalar);
    add_case(suite, (LaneCase){operation->scalar, type == LANE_MASK ? LANE_I32 : type, result,
                               vector, scalar, operation->access, operation->domain,
                               strchr(operation->operands, 'm') != NULL, 0});
}

/* The second is one that libmvec lacks. */
static void add_math(Suite *suite, LaneType type)
{
    static const char *const functions[] = {"exp", "round", "pow", "fmod"};
    const char *operands[] = {load(suite, 'a', type), load(suite, 'b', type)};

    for (int i = 0; i < (int)G_N_ELEMENTS(functions); i++) {
        const char *vector =
            spell_math(suite->writer, suite->shape, type, functions[i], 1 + i / 2, operands);

        add_case(suite, (LaneCase){functions[i], type, type,
                                   SPELL(suite, VEC_STORE, type, output(suite, type), vector),
                                   arena_printf(suite->arena, "%s[k] = %s(%s)", output(suite, type),
                                                functions[i], i / 2 ? "A, B" : "A"),
                                   .ulps = i % 2 ? 0 : 4});
    }
}

/* Lane k of a pattern that scans and strided accesses use, or of a random one; -1 after the last.
 */
static int pattern_lane(const Suite *suite, LaneType type, int pattern, int k, GRand *random)
{
    int n = shape_lanes(suite->shape), pair = shape_pair_order(suite->shape, type)[k];
    const int lanes[] = {
        k,
        0,
        n - 1,
        n - 1 - k,
        k ^ 1,
        k + 1,
        (k + 2 * n - 1) % (2 * n),
        (k + 2 * n - 2) % (2 * n),
        (k + 3 * n / 2) % (2 * n),
        k % 4 ? k - 1 : n + k + 3 % n,
        k < n / 2 ? n + k : n / 2 - 1,
        k < n / 2 ? k : n + k,
        k + k % 2 * n,
        k / 2 + k % 2 * n,
        (n + k) / 2 + k % 2 * n,
        2 * pair,
        2 * pair + 1,
        g_rand_int_range(random, 0, n),
        g_rand_int_range(random, 0, 2 * n),
        g_rand_int_range(random, 0, 2 * n),
        (k & ~3) + g_rand_int_range(random, 0, MIN(n, 4)) + g_rand_int_range(random, 0, 2) * n,
    };

    return pattern < (int)G_N_ELEMENTS(lanes) ? lanes[pattern] % (2 * n) : -1;
}

static void add_shuffles(Suite *suite, LaneType type, GRand *random)
{
    const char *vector = shape_c_type(suite->shape, type);
    int n = shape_lanes(suite->shape);

    for (int pattern = 0; pattern_lane(suite, type, pattern / 2, 0, random) >= 0; pattern++) {
        g_autoptr(GString) list = g_string_new(NULL);
        int lanes[MOST_LANES] = {0};
        bool zero = pattern % 2, both = false;

        for (int k = 0; k < n; k++) {
            lanes[k] = pattern_lane(suite, type, pattern / 2, k, random);
            both = both || lanes[k] >= n;
            g_string_append_printf(list, "%d, ", lanes[k]);
        }
        if (zero && !both)
            continue;

        const char *moved =
            spell_shuffle(suite->writer, suite->shape, type, lanes, "x", both ? "y" : NULL, zero);

        add_case(
            suite,
            (LaneCase){"shuffle", type, type,
                       arena_printf(suite->arena, "%s x = %s, y = %s; (void)x, (void)y; %s", vector,
                                    load(suite, 'a', type), load(suite, 'b', type),
                                    SPELL(suite, VEC_STORE, type, output(suite, type), moved)),
                       arena_printf(suite->arena,
                                    "{ int from = (int[]){%s}[k]; "
                                    "%s[k] = from < LANES ? a[from] : %s; }",
                                    list->str, output(suite, type), zero ? "0" : "b[from - LANES]"),
                       .ulps = 0});
    }
}

static void add_shape(Suite *suite, GRand *random)
{
    for (LaneType type = 0; type < LANE_TYPES; type++) {
        if (!has_type(suite, type))
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
            if (operations[i].types & 1 << type)
                add_operation(suite, &operations[i], type);
        if (REALS & 1 << type)
            add_math(suite, type);
        if (type != LANE_MASK)
            add_shuffles(suite, type, random);
    }
}

static void append_flags(GString *line, const GPtrArray *flags)
{
    for (guint i = 0; i < flags->len; i++)
        g_string_append_printf(line, " %s", (char *)flags->pdata[i]);
}

/* Writes cases.c, and returns the flags that build it. */
static const char *write_cases(const Test *test, const char *simd)
{
    const PlanOptions options = {.target = target_named(simd)};
    GString *file = arena_string(test->arena), *flags = arena_string(test->arena);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    Suite suite = {test->arena, c_writer_new(test->arena, &options, file),
                   .functions = arena_string(test->arena), .table = arena_string(test->arena)};

    for (int wide = 0; wide <= 1; wide++) {
        suite.wide = wide;
        suite.shape = shape_of(options.target->simd, wide);
        add_shape(&suite, random);
    }
    c_preamble(suite.writer, file, "");
    g_string_append_printf(file, "%s\n%s\nconst Case cases[] = {\n%s    {0},\n};\n", preamble,
                           suite.functions->str, suite.table->str);
    write_file("cases.c", file->str);

    g_string_printf(flags, "-std=c11 -Wall -Wextra -Werror -I %s",
                    quoted(test, project_path(test, "tests/backend/data")));
    append_flags(flags, suite.writer->compile_flags);
    append_flags(flags, suite.writer->link_flags);
    return flags->str;
}

/* `triple` is the machine that clang compiles the cases for, whatever runs them. */
static void check_set(Test *test, const char *simd, const char *triple)
{
    const char *flags = write_cases(test, simd);
    const Machine *machine = machine_for(test, simd);

    if (run(test, "command -v clang && command -v %s-gcc", triple).status == 0) {
        run_ok(test, "clang --target=%s -Qunused-arguments -S -emit-llvm cases.c %s", triple,
               flags);
        if (!machine || machine->stand_in)
            run_ok(test, "%s-gcc -O1 -S cases.c %s", triple, flags);
    } else {
        skip(test, arena_printf(test->arena, "clang or gcc for %s is not installed", triple));
    }
    if (!machine)
        return;
    run_ok(test, "%s -O1 -D_DEFAULT_SOURCE cases.c %s %s -o cases", machine->cc,
           quoted(test, project_path(test, "tests/backend/data/lanes.c")), flags);
    expect_text("the cases that differ", run_ok(test, "%s ./cases", machine->launcher), "");
}

TEST(avx2_agrees_with_scalar_c)
{
    check_set(test, "avx2", "x86_64-linux-gnu");
}

TEST(avx512_agrees_with_scalar_c)
{
    check_set(test, "avx512", "x86_64-linux-gnu");
}

TEST(neon_agrees_with_scalar_c)
{
    check_set(test, "neon", "aarch64-linux-gnu");
}

TEST(every_operation_is_tried)
{
    for (VectorOp op = 0; op < VEC_OPS; op++) {
        bool tried = op == VEC_COMPRESS; /* every set's VEC_COMPRESS_STORE is spelled by it */

        for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
            tried = tried || operations[i].op == op;
        expect(tried, "operation %d has no case", op);
    }
}
