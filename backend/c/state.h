/* What the files of the C back end share while they write a file, a unit of it, and a function. */
#pragma once

#include "backend/c/translate.h"

typedef struct Library Library;
typedef struct Scope Scope;
typedef struct Usage Usage;

/* The C function that is being written: a unit's own, a helper or a statement function. */
typedef struct Function Function;
struct Function {
    Function *caller;     /* NULL for a unit's own */
    const Helper *helper; /* or NULL */
    const Usage *usage;
    GHashTable *borrowed; /* a temporary that it does not use, to the one that has its name here */
    GHashTable *pooled;   /* the names that it has taken from pools */
    Scope *scope;         /* the innermost */
    GPtrArray *exits;     /* of Exit: the loops and switches that are open, outermost first */

    GString *text;
    int depth;
    GArray *blocks;       /* the C blocks that are open */
    GPtrArray *fresh;     /* the names that they will release */
    GPtrArray *prepared;  /* lines that the next line relies on */
    guint first_prepared; /* the first fresh name that they declare */
    int subscripts;       /* that are open around the expression in hand */
    bool declaring;       /* prepared lines need no block of their own */
    Span span;            /* of the statement in hand */
    Span marked;          /* of the last `#line` */
};

/* What finds an element of an array. */
typedef struct {
    const char *name, *definition;
} Macro;

/* The unit that is being written. A variable has one name in all of its functions. */
typedef struct {
    const Unit *unit;
    const UnitPlan *plan;
    GHashTable *taken;    /* C names to their state */
    GHashTable *names;    /* Symbol to its C name */
    GHashTable *shapes;   /* Symbol to its Shape */
    GHashTable *bounds;   /* a bound or a length that is kept in a variable, to its array */
    GPtrArray *strides;   /* of Symbol: those of them that arrays may share */
    GHashTable *made;     /* a DO variable, a Format or a Storage to the symbols made for it */
    GHashTable *outlined; /* Helper or Symbol to its static function */
    GHashTable *remarks;  /* the source's loops to their Remark */
    GHashTable *formats;  /* labels to their Format */
    GPtrArray *macros;    /* of Macro, in the order of their names */
    GHashTable *pools; /* a stem to the names that helpers give parts, and what has a descriptor */
    GHashTable *lenders; /* a name without digits to the scalar temporaries that have it */
    guint indexed;       /* how many of the unit's symbols that covers */
    GString *statics;    /* statement functions, and intrinsics passed as arguments */
    GString *fast_forms; /* helpers */
    const char *fence;   /* the macro that gave the last of them its compiler options; or NULL */
    bool has_epilogue, reaches_epilogue; /* to which RETURN goes, to release memory */
    const Symbol *alternate;             /* keeps the number of an alternate return meanwhile */
} Routine;

struct CWriter {
    Arena *arena;   /* while a unit is being written, one that ends with it */
    Arena *passing; /* while a vector loop is being written, one that ends with that */
    Arena *lasting; /* for what the rest of the file needs */
    const PlanOptions *plan_options;
    COptions options;
    Facts *facts;
    Diagnostics *diagnostics;
    bool for_header;

    const Library *library;
    GPtrArray *includes, *definitions; /* of Need */
    GPtrArray *compile_flags, *link_flags;
    GHashTable *globals;           /* the C names of procedures and COMMON blocks */
    GHashTable *labelled, *labels; /* from a label to its C name, and back where they differ */
    GHashTable *statics;           /* those of static functions and types */
    GHashTable *procedure_named;   /* C name to Procedure */
    GPtrArray *procedures;         /* in order of first mention */
    GHashTable *symbol_procedures; /* a Symbol to its Procedure */
    GPtrArray *commons;            /* of Common */
    GHashTable *views;             /* Storage in COMMON to its View */
    GHashTable *usages;            /* a Helper, or a body's items, to its Usage */
    GHashTable *records;           /* the spelling of a struct to its Record */
    GHashTable *registered;        /* the Records that have their spelling */
    bool puns;                     /* some bytes are seen as two types */
    bool threads;

    Routine *routine;
    Function *function;
};

Function *c_function_new(CWriter *writer, GString *text);

/* Text in the arena. */
#define c_format(writer, ...) ((const char *)arena_printf((writer)->arena, __VA_ARGS__))
#define c_concat(writer, ...) c_concat_list(writer, (const char *const[]){__VA_ARGS__, NULL})
const char *c_concat_list(CWriter *writer, const char *const *parts);
const char *c_join(CWriter *writer, const GPtrArray *parts, const char *separator);
const char *c_keep(CWriter *writer, const char *text); /* a copy that outlives the unit */
const char *c_lower(CWriter *writer, const char *text);

/* A line that has to run before the one whose text is being made. The two share a block, which
 * lasts until c_close_prepared is called with the depth that the function had before. */
void c_prepare(CWriter *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
const char *c_prepared_name(CWriter *writer, const char *stem); /* for such a line to declare */
void c_close_prepared(CWriter *writer, int depth);

void c_close_with(CWriter *writer, const char *text); /* `}`, then the text */
/* Turns off a warning about something that the source really does. */
void c_allow(CWriter *writer, const char *warning);

/* Appends the structs that were asked for, and forgets every definition. */
void c_take_types(CWriter *writer, GString *out);

void c_label(CWriter *writer, const char *name, bool before_statement);

/* A comment of the source. One that holds no words leaves a blank line. */
void c_source_comment(CWriter *writer, const char *text);
