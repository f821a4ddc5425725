/* Folding a long line of C. */
#pragma once

#include <glib.h>

enum { LINE_WIDTH = 100, INDENT_WIDTH = 4 };

/* Appends `line`, indented by `indent` columns, as one or more whole lines. */
void fold_line(GString *out, int indent, const char *line);
