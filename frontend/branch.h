/* Where control can go from a statement. */
#pragma once

#include "frontend/ast.h"

/* Visits each label that the statement itself may branch to: those of a GOTO or an arithmetic IF,
 * alternate returns, and END=, EOR= and ERR=. */
typedef void LabelVisitor(int label, void *data);
void stmt_walk_branches(const Stmt *stmt, LabelVisitor *visit, void *data);

/* False if the statement is a jump that never goes on to the next. Blocks are not examined. */
bool stmt_falls_through(const Stmt *stmt);

bool stmt_is_loop(const Stmt *stmt); /* one that EXIT and CYCLE count */
bool block_has_label(Block block);   /* at any depth */

/* Whether its parts are the trips of a loop, and not sections. */
bool openmp_shares_loop(const OpenMp *construct);
