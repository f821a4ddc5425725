/* What is known while one program unit is given its meaning: its names, and a way to fail. */
#pragma once

#include "frontend/build.h"
#include "frontend/syntax.h"

#include <inttypes.h>
#include <setjmp.h>

enum { HIGHEST_RANK = 15 };

typedef struct Allocation Allocation;
typedef struct Equivalence Equivalence;
typedef struct Sweep Sweep;

/* A symbol, with what the specifications say of it. They may come in any order, so their syntax
 * is kept and is resolved when the name is first needed. */
typedef struct Name Name;
struct Name {
    Symbol symbol;
    const Syntax *type, *length, *shape, *initializer;
    enum { NAME_PENDING, NAME_COMPLETING, NAME_COMPLETE } state;
    bool external, intrinsic, parameter; /* as declared */
    bool has_lower_bounds;               /* an ALLOCATE or an assignment may give it some */
    bool referenced;                     /* in any way */
    bool called;                         /* by a CALL statement */
    bool holds_data;                     /* it has been used as a variable */
    bool assigned;                       /* something in the unit may store into it */
    bool counting;                       /* it is the variable of an open DO loop */
    bool inferred;                       /* an array of a fragment that has no declared bounds */
    bool shifted;                        /* a vector of a fragment, taken to run from 1 to N */
    const Entry *own;                    /* the entry of this unit that the name calls */
    int64_t filled;                      /* no element from this one on has an initial value */
    Equivalence *equivalence;
    Allocation *allocation;
};

typedef struct {
    Arena *arena;   /* for the AST */
    Arena *scratch; /* released when the unit is done */
    Diagnostics *diagnostics;
    const Dialect *dialect;
    Unit *unit;

    GHashTable *table; /* from spelling to Name */
    GPtrArray *names;  /* in order of first appearance */
    const Syntax *implicit['Z' - 'A' + 1];
    bool implicit_none, save_all;
    bool declaring;              /* the specifications are being resolved */
    Type integer, real, logical; /* the default kinds */

    /* For array expressions: see array/sweep.h. */
    Sweep *sweep; /* NULL where only a scalar can stand */
    Type index;   /* INTEGER*8 if the unit declares any, for it may then have arrays that need it */
    const Symbol *indices[HIGHEST_RANK];
    Block hoisted, prologue; /* to run before the statement being read, and on entry */
    Block released;          /* to run after the statement */
    bool may_hoist;
    bool in_list;                          /* the items of an I/O statement are being read */
    bool folding; /* a constant is being worked out: see array/execute.h */
    const struct Destination *destination; /* see array/assign.h */

    int earlier_errors; /* those before this unit */
    int depth;          /* of the expression being resolved */
    jmp_buf *recovery;
} Scope;

Scope *scope_new(Arena *arena, Arena *scratch, Diagnostics *diagnostics, const Dialect *dialect);
bool scope_has_errors(const Scope *scope);

/* Runs a step. If the step fails, the rest of it is skipped: so steps own nothing but arena memory,
 * and each statement reports its first error only. */
typedef void Step(Scope *scope, void *data);
void attempt(Scope *scope, Step *step, void *data);

_Noreturn void fail(Scope *scope, Span span, const char *format, ...) G_GNUC_PRINTF(3, 4);
_Noreturn void refuse(Scope *scope, Span span, const char *features); /* in the plural */
_Noreturn void abandon(Scope *scope); /* after an error that has been reported */

/* The name with this spelling, made if it is new. */
Name *scope_name(Scope *scope, const char *spelling, Span span);
Name *scope_find(const Scope *scope, const char *spelling);
Name *name_of(const Symbol *symbol);

/* A name that is not in the scope, and that hides its namesake while `scope_shadow` says so. */
Name *name_new(Scope *scope, const char *spelling, Span span);

/* Makes `spelling` mean `name`, or nothing if that is NULL. Returns what it meant before. */
Name *scope_shadow(Scope *scope, const char *spelling, Name *name);

/* A new local that the source does not have. */
Symbol *scope_temporary(Scope *scope, const char *stem, Type type);

int syntax_count(const Syntax *list);
