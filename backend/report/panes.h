/* The data behind the panes of the report's page. The scripts in web/ read them. */
#pragma once

#include "backend/c/translate.h"
#include "backend/page/json.h"
#include "backend/report/nest.h"

/* [[number, text], ...]: the whole lines of the range that belong to the file `path`. */
json_t *source_pane(Span range, const char *path);

/* [[the number of its line in the source or 0, text], ...] for the plan's unit at `index`. */
json_t *c_pane(const CFile *c, guint index);

/* [{name, summary, line, text, implicit}, ...]: the source of a remark that has a fast form, and
 * what each transform made of it. */
json_t *history_pane(const Remark *remark);

/* {rows, columns, points, arrows} for a nest one or two deep that can be run; else {why}. */
json_t *space_pane(const Stmt *loop, const GPtrArray *dependences);
