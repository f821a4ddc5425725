/* Labels, and the statements that refer to them. */
#pragma once

#include "frontend/semantics/body.h"

Labels *labels_new(Arena *scratch);

/* Defines the label of the statement being read, if it has one. */
void label_define(Body *body);

/* Says that the label just defined belongs to the construct around the one that its statement
 * closes, as that of END IF does. */
void label_move_out(Body *body);

/* These note a use, to be checked when all labels are known. A branch may then be redirected. */
void label_branch(Body *body, int *label, Span span);
void label_use_format(Body *body, const Expr *label);
void label_assign(Body *body, const Stmt *assign);
void label_assigned_goto(Body *body, Stmt *jump);

/* Checks every use, labels the statements that are branched to, and lists the formats. */
void labels_finish(Body *body);

/* A new label, which no statement of the source has. */
int label_unused(Body *body);
