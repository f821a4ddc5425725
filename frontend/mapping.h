/* What the directives of High Performance Fortran say. Dialect.hpf has them read. */
#pragma once

#include "frontend/ast.h"

enum { MOST_MAPPED_DIMENSIONS = 7 };

typedef enum { DEAL_WHOLE, DEAL_BLOCK, DEAL_CYCLIC } DealKind;

/* How one dimension is distributed. `block` is NULL for the default size. */
typedef struct {
    DealKind kind;
    const Expr *block;
} Deal;

/* Of an array or a template. With neither `deals` nor `target`, a dummy inherits its argument's
 * mapping, and anything else is whole on every rank until it is mapped anew. */
struct Mapping {
    Span span;
    const Symbol *subject;
    bool is_template, is_processors, dynamic;
    bool is_local; /* of an extrinsic procedure's dummy: it speaks to callers, and the dummy is a
                      plain piece */
    const char *owner; /* of a template: the module or main program with which it lasts; or NULL */
    const Symbol *lifted_from; /* of a hidden dummy: the host's array */

    const Deal *deals;        /* DISTRIBUTE: one for each dimension */
    const Symbol *processors; /* its ONTO, whose dimensions are the grid's; or NULL */

    const Symbol *target;   /* ALIGN */
    const Symbol **indices; /* one for each dimension of the subject */
    const Expr *
        *subscripts; /* one for each of the target's: linear in one index, or NULL for `*` */
};

/* An INDEPENDENT directive or a DO CONCURRENT, for the loops that have the statement's span. */
typedef struct {
    Span span;
    GPtrArray *fresh, *reduced; /* of Symbol: its NEW and its REDUCTION variables */
} Assertion;

/* Whether it is an array that lies in pieces on the ranks. */
static inline bool symbol_is_mapped(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && symbol->mapping && !symbol->mapping->is_local &&
           !symbol->part;
}

/* A REDISTRIBUTE or a REALIGN is a CALL of a procedure that has the new mapping. Else NULL. */
static inline const Mapping *stmt_remapping(const Stmt *stmt)
{
    return stmt->kind == STMT_CALL && stmt->value->kind == EXPR_CALL ? stmt->value->symbol->mapping
                                                                     : NULL;
}
