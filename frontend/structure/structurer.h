/* What the passes that recover structure share. Each pass keeps the program's meaning by itself,
 * so one that finds nothing to do only leaves a GOTO behind. */
#pragma once

#include "frontend/ast.h"

typedef struct {
    int references;    /* branches to it, and ASSIGN statements that name it */
    bool passed;       /* the pass under way has met its statement */
    const void *place; /* for simplify_jumps: the same for labels that lead to the same work */
} Label;

typedef struct {
    Arena *arena;
    Unit *unit;
    GHashTable *labels;   /* number to Label */
    GHashTable *reshaped; /* the IFs that are ours, or whose arms we have changed */
    int last_label;       /* those that we make lie beyond any of the source */
} Structurer;

Label *label_of(const Structurer *structurer, int number);
Stmt *statement_at(const Structurer *structurer, StmtKind kind, Span span);
const Expr *new_variable(const Structurer *structurer, const char *stem, Type type);
Stmt *goto_at(const Structurer *structurer, int label, Span span);

/* Turns a GOTO into a statement of another kind, which keeps its comments and its own label. */
void replace_goto(const Structurer *structurer, Stmt *jump, StmtKind kind);

bool is_goto(const Stmt *stmt, int label);
int count_gotos(Block block, int label); /* at any depth */
Stmt *last_work(Block block); /* the last statement that is not a bare CONTINUE; or NULL */
bool block_falls_through(Block block);

/* Whether it is an IF or a SELECT. It may be NULL. */
static inline bool is_choice(const Stmt *stmt)
{
    return stmt && (stmt->kind == STMT_IF || stmt->kind == STMT_SELECT);
}

bool always_takes_an_arm(const Stmt *choice);

/* Negates the condition and swaps the arms. */
void invert_if(const Structurer *structurer, Stmt *stmt);
const Expr *negation(Arena *arena, const Expr *condition);

/* The passes, in the order in which they run. */
void lower_branches(Structurer *structurer, Block *block);
void form_loops(Structurer *structurer, Block *block);
void simplify_jumps(Structurer *structurer, bool cycles);
void form_ifs(Structurer *structurer, Block *block);
void guard_with_flags(Structurer *structurer, Block *block);
void tidy_block(Structurer *structurer, Block *block);
