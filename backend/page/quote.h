/* Users' text within HTML, SVG and DOT, where it must stay text. Source is bytes: what is not
 * UTF-8, and any control character but a tab or a newline, becomes U+FFFD. */
#pragma once

#include "support/arena.h"

/* For the content of an element, or an attribute in double quotes. */
const char *markup_escaped(Arena *arena, const char *text);

/* Appends as printf does, with every argument escaped. The format itself is markup. */
void markup_printf(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* As a DOT string, with its quotes. A newline starts a centred line of a label. */
const char *dot_quoted(Arena *arena, const char *text);

/* The text with only those replacements, as for JSON or a terminal. */
const char *printable_text(Arena *arena, const char *text);
