/* Every name of an intrinsic procedure, generic or specific, with its arguments and result. */
#pragma once

#include "frontend/semantics/scope.h"

/* How a call becomes AST. */
typedef enum {
    RULE_UNIFORM, /* an intrinsic whose operands are converted to one type */
    RULE_PLAIN,   /* an intrinsic whose operands stay as they are */
    RULE_LIBRARY, /* an intrinsic that is not pure: its INTEGER operands get kind 4 */
    RULE_STATUS,  /* the subroutine form of such a function: its last argument takes the result */
    RULE_CONVERT,
    RULE_CMPLX,
    RULE_OPERATOR, /* the operator in `code` */
    RULE_BITWISE,  /* the intrinsic on INTEGERs, and the matching operator on LOGICALs */
    RULE_INQUIRY,  /* the Inquiry in `code` */
    RULE_ARRAY,    /* the ArrayFunction in `code` */
    RULE_FORMULA,  /* the Formula in `code` */
    RULE_MVBITS,
} Rule;

typedef enum {
    INQUIRY_BIT_SIZE,
    INQUIRY_DIGITS,
    INQUIRY_EPSILON,
    INQUIRY_HUGE,
    INQUIRY_KIND,
    INQUIRY_MAXEXPONENT,
    INQUIRY_MINEXPONENT,
    INQUIRY_NEW_LINE,
    INQUIRY_PRECISION,
    INQUIRY_RADIX,
    INQUIRY_RANGE,
    INQUIRY_RANK,
    INQUIRY_SELECTED_CHAR_KIND,
    INQUIRY_SELECTED_INT_KIND,
    INQUIRY_SELECTED_REAL_KIND,
    INQUIRY_TINY,

    /* From here on the answer may not be constant. */
    INQUIRY_ALLOCATED,
    INQUIRY_LBOUND,
    INQUIRY_LEN,
    INQUIRY_SHAPE,
    INQUIRY_SIZE,
    INQUIRY_SIZEOF,
    INQUIRY_STORAGE_SIZE,
    INQUIRY_UBOUND,
} Inquiry;

typedef enum {
    ARRAY_ALL,
    ARRAY_ANY,
    ARRAY_COUNT,
    ARRAY_DOT_PRODUCT,
    ARRAY_FINDLOC,
    ARRAY_IALL,
    ARRAY_IANY,
    ARRAY_IPARITY,
    ARRAY_MAXLOC,
    ARRAY_MAXVAL,
    ARRAY_MINLOC,
    ARRAY_MINVAL,
    ARRAY_NORM2,
    ARRAY_PARITY,
    ARRAY_PRODUCT,
    ARRAY_SUM,
    ARRAY_CSHIFT,
    ARRAY_EOSHIFT,
    ARRAY_SHIFT_UP, /* a fragment's SHIFTR */
    ARRAY_MATMUL,
    ARRAY_PACK,
    ARRAY_RESHAPE,
    ARRAY_SPREAD,
    ARRAY_TRANSFER,
    ARRAY_TRANSPOSE,
    ARRAY_UNPACK,
} ArrayFunction;

/* Those that are written with other intrinsics. */
typedef enum {
    FORMULA_ACOSD,
    FORMULA_ASIND,
    FORMULA_ATAN2D,
    FORMULA_ATAND,
    FORMULA_BGE,
    FORMULA_BGT,
    FORMULA_BLE,
    FORMULA_BLT,
    FORMULA_COTAN,
    FORMULA_DSHIFTL,
    FORMULA_DSHIFTR,
    FORMULA_IS_IOSTAT_END,
    FORMULA_IS_IOSTAT_EOR,
    FORMULA_LOG2,
    FORMULA_MASKL,
    FORMULA_MASKR,
    FORMULA_MERGE_BITS,
    FORMULA_POPPAR,
    FORMULA_RRSPACING,
    FORMULA_SET_EXPONENT,
} Formula;

/* `parameters` is a list such as "A:ir KIND:k?". After each keyword come the types that it takes,
 * first that of the function when it is passed as an argument:
 *     i INTEGER   r REAL   d REAL*8   z COMPLEX   w COMPLEX*16   l LOGICAL   c CHARACTER   k a kind
 *     a any type
 * and then any of:
 *     ? optional   ! written   * may be a whole array   2 to 9: an array at least so long
 *     + and so on, for any number of arguments   ~ its value may not be needed
 * `result` is one of the type letters, for the default kind unless a KIND argument is given; or
 *     = the type of the first operand   p the REAL with the precision of the argument
 *     1 CHARACTER*1   2 INTEGER*2   8 INTEGER*8   - none: a subroutine */
typedef struct {
    const char *name, *parameters;
    char result;
    Rule rule;
    int code; /* an Intrinsic, unless the rule says otherwise */
} IntrinsicForm;

/* NULL if gfortran has no such intrinsic. */
const IntrinsicForm *intrinsic_form(const char *name, bool subroutine);

/* Whether gfortran has it and doall does not. */
bool intrinsic_is_missing(const char *name, bool subroutine);
