/* Choosing a loop by --loop LINE. */
#pragma once

#include "driver/options.h"

/* The entry for --loop. `*line` stays 0 without it. */
GOptionEntry loop_option(int *line);

/* A region of the first loop that starts on the line; for line 0, of the program's only outermost
 * loop. NULL, having said where the loops are, if there is no such loop. */
Region *chosen_region(const Options *options, const Program *program, int line);

/* Says that no loop starts on `line`, and that they do on `lines`, of int. Returns false. */
bool complain_of_line(int line, const GArray *lines);
