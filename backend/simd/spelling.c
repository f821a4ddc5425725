/* Spells the operations of the vector IR, by expanding the patterns of an instruction set. */
#include "backend/simd/table.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

static const char *const op_names[VEC_OPS] = {
    [VEC_SPLAT] = "splat",
    [VEC_LOAD] = "load",
    [VEC_STORE] = "store",
    [VEC_LOAD_MASKED] = "load_masked",
    [VEC_STORE_MASKED] = "store_masked",
    [VEC_LOAD_STRIDED] = "load_strided",
    [VEC_STORE_STRIDED] = "store_strided",
    [VEC_LOAD_BLOCKS] = "load_blocks",
    [VEC_GATHER] = "gather",
    [VEC_GATHER_MASKED] = "gather_masked",
    [VEC_LOOK_UP] = "look_up",
    [VEC_SCATTER] = "scatter",
    [VEC_SCATTER_MASKED] = "scatter_masked",
    [VEC_COMPRESS_STORE] = "compress_store",
    [VEC_COMPRESS] = "compress",
    [VEC_EXPAND_LOAD] = "expand_load",
    [VEC_FIRST] = "first",
    [VEC_SELECT] = "select",
    [VEC_KEEP] = "keep",
    [VEC_DROP] = "drop",
    [VEC_ADD] = "add",
    [VEC_SUBTRACT] = "subtract",
    [VEC_MULTIPLY] = "multiply",
    [VEC_DIVIDE] = "divide",
    [VEC_NEGATE] = "negate",
    [VEC_ABS] = "abs",
    [VEC_MAX] = "max",
    [VEC_MIN] = "min",
    [VEC_LT] = "less",
    [VEC_LE] = "less_or_equal",
    [VEC_EQ] = "equal",
    [VEC_NE] = "unequal",
    [VEC_TO_F64] = "to_f64",
    [VEC_TO_F32] = "to_f32",
    [VEC_TO_I64] = "to_i64",
    [VEC_TO_I32] = "to_i32",
    [VEC_FMA] = "fma",
    [VEC_FMS] = "fms",
    [VEC_FNMA] = "fnma",
    [VEC_SQRT] = "sqrt",
    [VEC_COPYSIGN] = "copysign",
    [VEC_TRUNCATE] = "truncate",
    [VEC_FLOOR] = "floor",
    [VEC_CEILING] = "ceiling",
    [VEC_AS_BITS] = "as_bits",
    [VEC_FROM_BITS] = "from_bits",
    [VEC_IOTA] = "iota",
    [VEC_AND] = "and",
    [VEC_OR] = "or",
    [VEC_XOR] = "xor",
    [VEC_AND_NOT] = "and_not",
    [VEC_NOT] = "not",
    [VEC_SHIFT_LEFT] = "shift_left",
    [VEC_SHIFT_RIGHT] = "shift_right",
    [VEC_FIRST_LANES] = "first_lanes",
    [VEC_BITS] = "bits",
    [VEC_ANY] = "any",
    [VEC_EITHER] = "either",
    [VEC_ALL] = "all",
};

static const char *const type_names[LANE_TYPES] = {
    [LANE_F64] = "f64", [LANE_F32] = "f32",   [LANE_I64] = "i64",
    [LANE_I32] = "i32", [LANE_MASK] = "mask",
};

/* ---- Shapes ---- */

const VectorShape *shape_of(SimdKind simd, bool wide)
{
    static const VectorShape shapes[][2] = {
        [SIMD_AVX2] = {{&avx2_set, false}, {&avx2_set, true}},
        [SIMD_AVX512] = {{&avx512_set, false}, {&avx512_set, true}},
        [SIMD_NEON] = {{&neon_set, false}, {&neon_set, true}},
    };

    return shapes[simd][wide].set ? &shapes[simd][wide] : NULL;
}

int shape_lanes(const VectorShape *shape)
{
    return shape->set->bytes / (shape->wide ? 8 : 4);
}

const char *shape_condition(const VectorShape *shape)
{
    return shape->set->condition;
}

Types shape_type(const VectorShape *shape, LaneType type)
{
    return (Types)(1 << (shape->wide ? type : type + LANE_TYPES));
}

static const char *pattern_named(const VectorShape *shape, LaneType type, const char *name)
{
    const Row *tables[] = {shape->set->rows, shape->set->family_rows, portable_rows};
    Types wanted = shape_type(shape, type);

    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        for (const Row *row = tables[i]; row && row->name; row++)
            if ((row->types & wanted) && strcmp(row->name, name) == 0)
                return row->pattern;
    g_error("no spelling of %s for %s under %s", name, type_names[type], shape->set->condition);
}

const char *shape_c_type(const VectorShape *shape, LaneType type)
{
    return pattern_named(shape, type, "vector");
}

/* ---- Patterns ---- */

typedef struct {
    CWriter *writer;
    const VectorShape *shape;
    LaneType type;
    const char *const *operands;
} Context;

static const char *expand_until(const Context *context, const char **cursor, const char *stops);

static const char *expand(const Context *context, const char *pattern)
{
    return expand_until(context, &pattern, "");
}

static int depth_change(char c)
{
    return (strchr("([{", c) != NULL) - (strchr(")]}", c) != NULL);
}

static bool has_binary_operator(const char *text)
{
    int depth = 0;

    for (const char *c = text; *c; c++) {
        depth += depth_change(*c);
        if (depth == 0 && c > text && strchr(" +-*/", *c))
            return true;
    }
    return false;
}

/* An operand needs parentheses only where the pattern applies an operator or a cast to it. */
static void append_operand(GString *text, const char *operand, char next)
{
    bool opens = text->len == 0 || strchr("([{", text->str[text->len - 1]) ||
                 g_str_has_suffix(text->str, ", ");
    bool stands_alone = opens && strchr(",)]}", next);

    g_string_append_printf(text, stands_alone || !has_binary_operator(operand) ? "%s" : "(%s)",
                           operand);
}

/* Breaks long lines after a comma. */
static void fold_lines(GString *text)
{
    size_t line = 0, gap = 0;

    for (size_t i = 1; i < text->len; i++) {
        if (text->str[i] == '\n') {
            line = i + 1;
        } else if (i - line >= LINE_WIDTH && gap > line) {
            g_string_insert(text, (gssize)gap, "\n       ");
            i = line = gap + 1;
        } else if (text->str[i] == ' ' && text->str[i - 1] == ',') {
            gap = i;
        }
    }
}

static const char *function_name(Arena *arena, const VectorShape *shape, LaneType type,
                                 const char *job)
{
    return arena_printf(arena, "vec_%s_%s%s%d", job, type_names[type], type == LANE_MASK ? "" : "x",
                        shape_lanes(shape));
}

const char *define_function(CWriter *writer, const VectorShape *shape, LaneType type,
                            const char *job, int count, const char *value)
{
    Arena *arena = c_arena(writer);
    const char *name = function_name(arena, shape, type, job), *vector = shape_c_type(shape, type);
    GString *text = arena_string(arena);

    g_string_printf(text, "static inline %s %s(%s a", vector, name, vector);
    if (count > 1)
        g_string_append_printf(text, ", %s b", vector);
    g_string_append_printf(text, ")\n{\n    return %s;\n}\n", value);
    fold_lines(text);
    c_need_definition(writer, shape->set->condition, text->str);
    return name;
}

/* Asks for the function whose heading and body have the name `row`, and returns a call of it.
 * `job` completes the function's name, and is `$1` in its body. */
static const char *call_function(const Context *context, const char *row, const char *job,
                                 int count)
{
    Arena *arena = c_arena(context->writer);
    const VectorShape *shape = context->shape;
    const char *name = function_name(arena, shape, context->type, job);
    const char *heading = pattern_named(shape, context->type, arena_printf(arena, "%s()", row));
    Context inner = *context;
    g_autoptr(GString) text = g_string_new("static inline ");

    inner.operands = &name;
    g_string_append_printf(text, "%s\n{\n", expand(&inner, heading));
    inner.operands = &job;
    g_auto(GStrv) lines =
        g_strsplit(expand(&inner, pattern_named(shape, context->type, row)), "\n", -1);
    for (int i = 0; lines[i + 1]; i++)
        g_string_append_printf(text, "%s%s\n", strchr("#", lines[i][0]) ? "" : "    ", lines[i]);
    g_string_append(text, "}\n");
    fold_lines(text);
    c_need_definition(context->writer, shape->set->condition, arena_printf(arena, "%s", text->str));

    g_string_printf(text, "%s(", name);
    for (int i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "", context->operands[i]);
    return arena_printf(arena, "%s)", text->str);
}

static bool is_function(const char *pattern)
{
    return g_str_has_suffix(pattern, "\n");
}

static const char *apply(const Context *context, const char *name)
{
    const char *pattern = pattern_named(context->shape, context->type, name);

    if (!is_function(pattern))
        return expand(context, pattern);

    const char *heading = pattern_named(context->shape, context->type,
                                        arena_printf(c_arena(context->writer), "%s()", name));
    int count = 1;

    for (const char *c = heading; *c; c++)
        count += *c == ',';
    return call_function(context, name, name, count);
}

static const char *for_each_lane(const Context *context, const char *item)
{
    g_autoptr(GString) list = g_string_new(NULL);

    for (int lane = 0; lane < shape_lanes(context->shape); lane++) {
        g_string_append(list, lane ? ", " : "");
        for (const char *c = item; *c; c++) {
            if (*c == '#')
                g_string_append_printf(list, "%d", lane);
            else
                g_string_append_c(list, *c);
        }
    }
    return arena_printf(c_arena(context->writer), "%s", list->str);
}

static void read_operands(const Context *context, const char **cursor, const char **operands)
{
    g_assert(**cursor == '(');
    for (int i = 0; **cursor != ')'; i++) {
        g_assert(i < MOST_OPERANDS);
        *cursor += strlen(i ? ", " : "(");
        operands[i] = expand_until(context, cursor, ",)");
    }
    ++*cursor;
}

/* Expands the `<type.name>(operands)` at the cursor, and moves past it. */
static const char *expand_reference(const Context *context, const char **cursor)
{
    Arena *arena = c_arena(context->writer);
    const char *end = strchr(*cursor, '>');
    const char *name = arena_strndup(arena, *cursor + 1, (size_t)(end - *cursor - 1));
    const char *operands[MOST_OPERANDS] = {""};
    Context inner = {context->writer, context->shape, context->type, operands};

    *cursor = end + 1;
    if (strcmp(name, "lanes") == 0)
        return arena_printf(arena, "%d", shape_lanes(context->shape));
    if (strcmp(name, "each") == 0) {
        read_operands(context, cursor, operands);
        return for_each_lane(context, operands[0]);
    }
    for (LaneType type = 0; type < LANE_TYPES; type++) {
        if (g_str_has_prefix(name, type_names[type]) && strchr(name, '.')) {
            inner.type = type;
            name = strchr(name, '.') + 1;
        }
    }

    const char *pattern = pattern_named(inner.shape, inner.type, name);

    if (is_function(pattern) || strchr(pattern, '$'))
        read_operands(context, cursor, operands);
    return apply(&inner, name);
}

/* Expands up to the end, or to one of `stops` outside all brackets. */
static const char *expand_until(const Context *context, const char **cursor, const char *stops)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int depth = 0;

    while (**cursor && (depth > 0 || !strchr(stops, **cursor))) {
        const char *at = *cursor;

        if (at[0] == '$') {
            append_operand(text, context->operands[at[1] - '1'], at[2]);
            *cursor += 2;
        } else if (at[0] == '<' && g_ascii_islower(at[1])) {
            g_string_append(text, expand_reference(context, cursor));
        } else {
            depth += depth_change(at[0]);
            g_string_append_c(text, at[0]);
            ++*cursor;
        }
    }
    return arena_strndup(c_arena(context->writer), text->str, text->len);
}

/* ---- Operations ---- */

static Context context_for(CWriter *writer, const VectorShape *shape, LaneType type,
                           const char *const *operands)
{
    c_need_include(writer, shape->set->condition, shape->set->header);
    for (const char *const *flag = shape->set->flags; *flag; flag++)
        c_need_compile_flag(writer, *flag);
    return (Context){writer, shape, type, operands};
}

const char *pattern_expand(CWriter *writer, const VectorShape *shape, LaneType type,
                           const char *pattern, const char *const *operands)
{
    Context context = context_for(writer, shape, type, operands);

    return expand(&context, pattern);
}

const char *spell(CWriter *writer, const VectorShape *shape, VectorOp op, LaneType type,
                  const char *const *operands)
{
    Context context = context_for(writer, shape, type, operands);

    return apply(&context, op_names[op]);
}

void declare_vector_math(CWriter *writer, LaneType type, const char *function, int count)
{
    const PlanOptions *options = c_plan_options(writer);
    const char *real = type == LANE_F64 ? "double" : "float";

    if (options->strict_fp || !options->target->vector_math ||
        !g_strv_contains(x86_vector_math, function))
        return;
    c_need_link_flag(writer, "-lmvec");
    c_need_definition(writer, "defined(__x86_64__) && defined(__GLIBC__)",
                      arena_printf(c_arena(writer),
                                   "#pragma omp declare simd notinbranch\n%s %s%s(%s%s%s);\n", real,
                                   function, type == LANE_F64 ? "" : "f", real,
                                   count > 1 ? ", " : "", count > 1 ? real : ""));
}

const char *spell_math(CWriter *writer, const VectorShape *shape, LaneType type,
                       const char *function, int count, const char *const *operands)
{
    Context context = context_for(writer, shape, type, operands);
    bool vector =
        !c_plan_options(writer)->strict_fp && g_strv_contains(shape->set->vector_math, function);
    const char *row = arena_printf(c_arena(writer), "%s_math%d", vector ? "vector" : "lane", count);

    if (vector)
        c_need_link_flag(writer, "-lmvec");
    else
        c_need_include(writer, NULL, "math.h");
    c_need_link_flag(writer, "-lm");
    return call_function(&context, row, function, count);
}
