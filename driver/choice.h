/* Choosing a loop by --loop LINE, and units by --unit NAME. */
#pragma once

#include "driver/options.h"

/* The entry for --loop. `*line` stays 0 without it. */
GOptionEntry loop_option(int *line);

/* A region of the first loop that starts on the line; for line 0, of the program's only outermost
 * loop. NULL, having said where the loops are, if there is no such loop. */
Region *chosen_region(const Options *options, const Program *program, int line);

/* Says that no loop starts on `line`, and that they do on `lines`, of int. Returns false. */
bool complain_of_line(int line, const GArray *lines);

/* What --unit gave, in upper case and ending with NULL; NULL if `list` is. */
const char *const *unit_names(Arena *arena, const char *list);

/* False, having said so, if the program lacks one of them. */
bool units_exist(const Program *program, const char *const *names);
