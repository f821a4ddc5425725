/* The data that `--set NAME=VALUES` gives. */
#pragma once

#include "analysis/interpreter/data.h"

typedef struct Settings Settings;

/* `given` ends with NULL, or is NULL. Returns NULL, having said why, if one is not a setting of a
 * variable that `block` reads. */
Settings *settings_parse(Arena *arena, char **given, Block block);

int settings_longest(
    const Settings *settings); /* list of values for one array; 0 if there is none */
void settings_give(const Settings *settings, Data *data);
