/* A unit's executable part while it is built: the open blocks, the labels and the branches. */
#pragma once

#include "frontend/semantics/scope.h"

/* An IF, SELECT CASE or DO construct; the outermost is the unit itself. */
typedef struct Construct Construct;
struct Construct {
    Construct *parent;
    const Statement *opener; /* NULL for the unit */
    Stmt *stmt;              /* of an IF, its last ELSE IF */
    Block *block;            /* where statements now go; NULL before the first CASE */
    int depth;               /* in the AST */
    int first, last;         /* the positions of the statements that open and close it */
    int terminal;            /* the label that ends a DO, or 0 */
    int case_room;           /* how many cases a SELECT has room for */
    bool has_else;           /* or CASE DEFAULT */
    bool cycled;             /* a CYCLE statement names this loop */
    int exit_label;          /* one made for what follows a construct that is no loop, or 0 */
    int cycle_label;         /* one made for the end of its body, or 0 */
    const struct Concurrent *concurrent; /* of a DO CONCURRENT */
};

typedef struct Labels Labels;

typedef struct {
    Scope *scope;
    Labels *labels;
    Construct *construct;       /* the innermost that is open */
    Block *block;               /* its block, or that of a logical IF */
    const Statement *statement; /* the one being read */
    int position;               /* its number */
    Stmt **labelled;            /* where its label wants the first node made from it; or NULL */
    Block *first_block;         /* where that node went; NULL before it is made */
    int first_index;
    GString *comments; /* those that await a statement */
    guint entries;     /* how many of the unit's have been met */
    bool lost_track;   /* a statement that could not be read may have opened a construct */
} Body;

/* Adds each node to the current block, with the place of the statement being read unless it is a
 * loop that has its own, and unless it is a CONTINUE, the comments that wait. */
void body_add_all(Body *body, Block block);
Stmt *body_emit(Body *body, StmtKind kind);

/* Puts what the statement has hoisted around its nodes, and gives the first of all the label. */
void body_settle(Body *body);

void body_add_comments(Body *body, const char *comments);
const char *body_take_comments(Body *body); /* NULL if none wait */
