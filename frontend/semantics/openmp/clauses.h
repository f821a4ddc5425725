/* An OpenMP directive as it is written: its name and its clauses. */
#pragma once

#include "frontend/semantics/directive.h"

/* A combined directive is a set of these. */
typedef enum {
    WORD_PARALLEL = 1 << 0,
    WORD_DO = 1 << 1,
    WORD_SIMD = 1 << 2,
    WORD_SECTIONS = 1 << 3,
    WORD_SECTION = 1 << 4,
    WORD_WORKSHARE = 1 << 5,
    WORD_SINGLE = 1 << 6,
    WORD_MASTER = 1 << 7,
    WORD_CRITICAL = 1 << 8,
    WORD_ORDERED = 1 << 9,
    WORD_ATOMIC = 1 << 10,
    WORD_BARRIER = 1 << 11,
    WORD_FLUSH = 1 << 12,
    WORD_THREADPRIVATE = 1 << 13,
    WORD_HINT = 1 << 14, /* it changes no result */
} Words;

/* A set, since a variable may be both FIRSTPRIVATE and LASTPRIVATE. */
typedef enum {
    ROLE_SHARED = 1 << 0,
    ROLE_PRIVATE = 1 << 1,
    ROLE_FIRST = 1 << 2,
    ROLE_LAST = 1 << 3,
    ROLE_REDUCTION = 1 << 4,
    ROLE_COPYIN = 1 << 5,
} Role;

typedef enum {
    IDENTITY_ZERO,
    IDENTITY_ONE,
    IDENTITY_ALL_BITS,
    IDENTITY_LEAST,
    IDENTITY_MOST
} Identity;

typedef struct {
    const char *spelling;
    unsigned types; /* a bit for each BaseType that it takes */
    Identity identity;
    bool is_intrinsic;
    Operator op;
    Intrinsic intrinsic;
} Reducer;

/* A variable that a clause names. */
typedef struct {
    Name *name;
    const char *spelling;
    Span span;
    Role role;
    const Reducer *reducer;
    Name *own; /* the copy that stands for it within the construct; or NULL */
} Listed;

typedef struct {
    Words words;
    const char *name; /* "PARALLEL DO" */
    Span span;
    bool is_end;
    GPtrArray *variables; /* of Listed */
    const Syntax *condition, *threads, *chunk, *collapse;
    const char *schedule, *affinity, *lock; /* in lower case; or NULL */
    bool nowait, ordered, default_private, short_vectors;
    bool reads, captures; /* of ATOMIC */
} Clauses;

/* Fails, naming it, on a directive or a clause that is not supported. */
Clauses clauses_of(Scope *scope, const Directive *directive);

const Listed *clauses_find(const Clauses *clauses, const Symbol *variable); /* or NULL */
