/* What every instruction set starts from: the headings of the helper functions, operations in
 * terms of simpler ones, and lane-by-lane forms of those that a set may lack. */
#include "backend/simd/table.h"

/* Lines that put a vector's lanes in an array, and that start a loop over them. */
#define SPILL "<element> lanes[<lanes>];\n<store>(lanes, value);\n"
#define SPILL_OFFSETS "int at[<lanes>];\n<i32.store>(at, offsets);\n"
#define SPILL_A "<element> x[<lanes>];\n<store>(x, a);\n"
#define SPILL_B "<element> y[<lanes>];\n<store>(y, b);\n"
#define CHOSEN "unsigned chosen = <mask.bits>(mask);\n"
#define EACH_LANE "#pragma GCC unroll <lanes>\nfor (int k = 0; k < <lanes>; k++)\n"
#define EACH_CHOSEN CHOSEN EACH_LANE "    if (chosen >> k & 1)\n        "
#define FILL_CHOSEN(element)                                                    \
    "<element> lanes[<lanes>] = {0};\n" EACH_CHOSEN "lanes[k] = " element ";\n" \
    "return <load>(lanes);\n"

#define UNARY "<vector> $1(<vector> a)"
#define BINARY "<vector> $1(<vector> a, <vector> b)"
#define LOAD(more) "<vector> $1(const <element> *base, " more ")"
#define STORE(more) "void $1(<element> *base, <vector> value, " more ")"

const Row portable_rows[] = {
    {"element", F64, "double"},
    {"element", FLOATS, "float"},
    {"element", I64, "long"},
    {"element", INTS, "int"},
    {"size", WIDE, "8"},
    {"size", NARROW | HALF, "4"},
    {"width", WIDE | WIDE_MASK, "64"},
    {"width", NARROW | HALF | NARROW_MASK, "32"},
    {"f", F64, ""},
    {"f", FLOATS, "f"},

    {"splat()", MASKS, "<vector> $1(int truth)"},
    {"load_masked()", NUMBERS, LOAD("<mask.vector> mask")},
    {"store_masked()", NUMBERS, STORE("<mask.vector> mask")},
    {"load_strided()", NUMBERS, LOAD("long stride")},
    {"store_strided()", NUMBERS, STORE("long stride")},
    {"load_blocks()", NUMBERS, LOAD("long stride")},
    {"gather()", NUMBERS, LOAD("<i32.vector> offsets")},
    {"gather_masked()", NUMBERS, LOAD("<i32.vector> offsets, <mask.vector> mask")},
    {"look_up()", NUMBERS, LOAD("const int *indices, long first")},
    {"scatter()", NUMBERS, STORE("<i32.vector> offsets")},
    {"scatter_masked()", NUMBERS, STORE("<i32.vector> offsets, <mask.vector> mask")},
    {"compress_store()", NUMBERS, STORE("<mask.vector> mask")},
    {"compress()", NUMBERS, "<vector> $1(<vector> value, <mask.vector> mask)"},
    {"expand_load()", NUMBERS, LOAD("<mask.vector> mask")},
    {"multiply()", NUMBERS, BINARY},
    {"divide()", NUMBERS, BINARY},
    {"negate()", NUMBERS, UNARY},
    {"abs()", NUMBERS, UNARY},
    {"max()", NUMBERS, BINARY},
    {"min()", NUMBERS, BINARY},
    {"to_f64()", NUMBERS, "<f64.vector> $1(<vector> value)"},
    {"to_f32()", NUMBERS, "<f32.vector> $1(<vector> value)"},
    {"to_i64()", NUMBERS, "<i64.vector> $1(<vector> value)"},
    {"copysign()", REALS, "<vector> $1(<vector> magnitude, <vector> sign)"},
    {"not()", ALL, UNARY},
    {"shift_left()", INTEGERS, "<vector> $1(<vector> value, <vector> counts)"},
    {"shift_right()", INTEGERS, "<vector> $1(<vector> value, <vector> counts)"},
    {"first_lanes()", MASKS, "<vector> $1(int count)"},
    {"bits()", MASKS, "unsigned $1(<vector> mask)"},
    {"any()", MASKS, "int $1(<vector> mask)"},
    {"either()", MASKS, "int $1(<vector> a, <vector> b)"},
    {"all()", MASKS, "int $1(<vector> mask)"},
    {"lane_math1()", REALS, UNARY},
    {"lane_math2()", REALS, BINARY},
    {"vector_math1()", REALS, UNARY},
    {"vector_math2()", REALS, BINARY},

    {"load_masked", NUMBERS,
     "if (<mask.all>(mask))\n"
     "    return <load>(base);\n" FILL_CHOSEN("base[k]")},
    {"store_masked", NUMBERS, SPILL EACH_CHOSEN "base[k] = lanes[k];\n"},
    {"load_strided", NUMBERS, "return <set>(<each>(base[# * stride]));\n"},
    {"store_strided", NUMBERS, SPILL EACH_LANE "    base[k * stride] = lanes[k];\n"},
    {"load_blocks", NUMBERS,
     "return <set>(<each>(base[# * <size> / 16 * stride + # % (16 / <size>)]));\n"},
    {"gather", NUMBERS, SPILL_OFFSETS "return <set>(<each>(base[at[#]]));\n"},
    {"gather_masked", NUMBERS, SPILL_OFFSETS FILL_CHOSEN("base[at[k]]")},
    {"look_up", NUMBERS, "return <set>(<each>(base[indices[#] - first]));\n"},
    {"scatter", NUMBERS, SPILL SPILL_OFFSETS EACH_LANE "    base[at[k]] = lanes[k];\n"},
    {"scatter_masked", NUMBERS, SPILL SPILL_OFFSETS EACH_CHOSEN "base[at[k]] = lanes[k];\n"},
    {"compress", NUMBERS,
     SPILL CHOSEN "int count = 0;\n"
                  "for (int k = 0; k < <lanes>; count += chosen >> k++ & 1)\n"
                  "    lanes[count] = lanes[k];\n"
                  "return <load>(lanes);\n"},
    {"compress_store", NUMBERS,
     "int count = __builtin_popcount(<mask.bits>(mask));\n"
     "<store_masked>(base, <compress>(value, mask), <mask.first_lanes>(count));\n"},
    {"expand_load", NUMBERS, FILL_CHOSEN("*base++")},
    {"keep", NUMBERS, "<select>($1, $2, <zero>)"},
    {"drop", NUMBERS, "<select>($1, <zero>, $2)"},

    {"divide", INTEGERS, SPILL_A SPILL_B "return <set>(<each>(x[#] / y[#]));\n"},
    {"negate", INTEGERS, "<subtract>(<zero>, $1)"},
    {"abs", INTEGERS, "return <select>(<less>(a, <zero>), <negate>(a), a);\n"},
    {"max", NUMBERS, "return <select>(<less>(b, a), a, b);\n"},
    {"min", NUMBERS, "return <select>(<less>(a, b), a, b);\n"},
    {"less_or_equal", INTEGERS, "<mask.not>(<less>($2, $1))"},
    {"unequal", NUMBERS, "<mask.not>(<equal>($1, $2))"},

    {"to_f64", F64, "$1"},
    {"to_f32", FLOATS, "$1"},
    {"to_i64", I64, "$1"},
    {"to_i32", INTS, "$1"},
    {"to_f64", I64, SPILL "return <f64.set>(<each>((double)lanes[#]));\n"},
    {"to_f32", I64, SPILL "return <f32.set>(<each>((float)lanes[#]));\n"},
    {"to_i64", REALS, SPILL "return <i64.set>(<each>((long)lanes[#]));\n"},
    {"as_bits", INTEGERS, "$1"},
    {"from_bits", INTEGERS, "$1"},

    {"iota", INTEGERS, "<set>(<each>(#))"},
    {"not", INTEGERS, "<xor>($1, <splat>(-1))"},
    {"not", MASKS, "return <xor>(a, <splat>(1));\n"},
    {"first_lanes", WIDE_MASK, "return <i64.less>(<i64.iota>, <i64.splat>(count));\n"},
    {"first_lanes", NARROW_MASK, "return <i32.less>(<i32.iota>, <i32.splat>(count));\n"},
    {"any", MASKS, "return <bits>(mask) != 0;\n"},
    {"either", MASKS, "return <any>(<or>(a, b));\n"},
    {"all", MASKS, "return <bits>(mask) == (1u << <lanes>) - 1;\n"},

    /* Here `$1` is the function of the math library. */
    {"lane_math1", REALS, SPILL_A "return <set>(<each>($1<f>(x[#])));\n"},
    {"lane_math2", REALS, SPILL_A SPILL_B "return <set>(<each>($1<f>(x[#], y[#])));\n"},
    {"vector_math1", REALS,
     "extern <vector> _ZGV<isa>N<lanes>v_$1<f>(<vector>); /* in libmvec */\n"
     "return _ZGV<isa>N<lanes>v_$1<f>(a);\n"},
    {"vector_math2", REALS,
     "extern <vector> _ZGV<isa>N<lanes>vv_$1<f>(<vector>, <vector>); /* in libmvec */\n"
     "return _ZGV<isa>N<lanes>vv_$1<f>(a, b);\n"},
    {0},
};
