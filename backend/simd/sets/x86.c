/* What AVX2 and AVX-512 spell alike. Each names its own registers: `<mm>` is the prefix of their
 * intrinsics, and `<si>` the suffix of those that see one as a string of bits. */
#include "backend/simd/table.h"

const Row x86_rows[] = {
    {"s", F64, "pd"},
    {"s", FLOATS, "ps"},
    {"s", I64, "epi64"},
    {"s", INTS, "epi32"},
    {"real", WIDE, "pd"},
    {"real", NARROW | HALF, "ps"},
    {"whole", INTEGERS, "<si>"},
    {"whole", REALS | MASKS, "<s>"},
    {"as_real", REALS, "$1"},
    {"as_real", INTEGERS, "<mm>_cast<si>_<real>($1)"},
    {"from_real", REALS, "$1"},
    {"from_real", INTEGERS, "<mm>_cast<real>_<si>($1)"},

    {"zero", NUMBERS, "<mm>_setzero_<whole>()"},
    {"set", NUMBERS, "<mm>_setr_<s>($1)"},
    {"splat", NUMBERS, "<mm>_set1_<s>($1)"},
    {"load", REALS, "<mm>_loadu_<s>($1)"},
    {"load", INTEGERS, "<mm>_loadu_<si>((const <vector> *)$1)"},
    {"load_block", FULL, "_mm_loadu_si128((const __m128i *)$1)"},
    {"store", REALS, "<mm>_storeu_<s>($1, $2)"},
    {"store", INTEGERS, "<mm>_storeu_<si>((<vector> *)$1, $2)"},
    {"first", F64, "<mm>_cvtsd_f64($1)"},
    {"first", FLOATS, "<mm>_cvtss_f32($1)"},
    {"first", INTEGERS, "_mm_cvtsi128_si<width>(<mm>_cast<si>_si128($1))"},

    {"add", NUMBERS, "<mm>_add_<s>($1, $2)"},
    {"subtract", NUMBERS, "<mm>_sub_<s>($1, $2)"},
    {"multiply", REALS, "<mm>_mul_<s>($1, $2)"},
    {"multiply", INTEGERS, "<mm>_mullo_<s>($1, $2)"},
    {"divide", REALS, "<mm>_div_<s>($1, $2)"},
    /* A double holds a quotient of ints closely enough to truncate it rightly. */
    {"divide", HALF_I32, "return <f64.to_i32>(<f64.divide>(<to_f64>(a), <to_f64>(b)));\n"},
    {"divide", I32,
     "<f64_register> low = <mm>_div_pd(<mm>_cvtepi32_pd(<low>(a)), <mm>_cvtepi32_pd(<low>(b)));\n"
     "<f64_register> high = <mm>_div_pd(<mm>_cvtepi32_pd(<high>(a)), "
     "<mm>_cvtepi32_pd(<high>(b)));\n"
     "return <join>(<mm>_cvttpd_epi32(low), <mm>_cvttpd_epi32(high));\n"},
    {"negate", REALS, "return <xor>(a, <splat>(-0.0<f>));\n"},
    {"abs", REALS, "return <and_not>(a, <splat>(-0.0<f>));\n"},
    {"abs", INTS, "<mm>_abs_<s>($1)"},
    {"max", REALS | INTS, "<mm>_max_<s>($1, $2)"},
    {"min", REALS | INTS, "<mm>_min_<s>($1, $2)"},
    {"less", REALS, "<compare>($1, $2, _CMP_LT_OQ)"},
    {"less_or_equal", REALS, "<compare>($1, $2, _CMP_LE_OQ)"},
    {"equal", REALS, "<compare>($1, $2, _CMP_EQ_OQ)"},
    {"unequal", REALS, "<compare>($1, $2, _CMP_NEQ_UQ)"},

    {"to_f64", HALF, "<f64.mm>_cvt<s>_pd($1)"},
    {"to_f32", F64 | INTS, "<mm>_cvt<s>_ps($1)"},
    {"to_i64", HALF_I32, "<i64.mm>_cvtepi32_epi64($1)"},
    {"to_i32", REALS, "<mm>_cvtt<s>_epi32($1)"},

    {"fma", REALS, "<mm>_fmadd_<s>($1, $2, $3)"},
    {"fms", REALS, "<mm>_fmsub_<s>($1, $2, $3)"},
    {"fnma", REALS, "<mm>_fnmadd_<s>($1, $2, $3)"},
    {"sqrt", REALS, "<mm>_sqrt_<s>($1)"},
    {"copysign", REALS, "return <or>(<abs>(magnitude), <and>(sign, <splat>(-0.0<f>)));\n"},
    {"floor", REALS, "<mm>_floor_<s>($1)"},
    {"ceiling", REALS, "<mm>_ceil_<s>($1)"},
    {"as_bits", REALS, "<mm>_cast<s>_<si>($1)"},
    {"from_bits", REALS, "<mm>_cast<si>_<s>($1)"},

    {"and", ALL, "<mm>_and_<whole>($1, $2)"},
    {"or", ALL, "<mm>_or_<whole>($1, $2)"},
    {"xor", ALL, "<mm>_xor_<whole>($1, $2)"},
    {"and_not", ALL, "<mm>_andnot_<whole>($2, $1)"},
    {"shift_left", INTEGERS, "<mm>_sllv_<s>($1, $2)"},
    {"shift_right", INTEGERS, "<mm>_srlv_<s>($1, $2)"},
    {0},
};

/* As of glibc 2.35. */
const char *const x86_vector_math[] = {
    "acos", "asin",  "atan", "atan2", "cos",  "cosh", "erf",  "erfc", "exp",
    "log",  "log10", "pow",  "sin",   "sinh", "tan",  "tanh", NULL,
};
