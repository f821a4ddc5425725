/* The pieces that every JSON output shares. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* JSON is UTF-8 and source is bytes: what is not valid becomes U+FFFD. NULL gives "". */
json_t *json_text(const char *bytes);
json_t *json_texts(const GPtrArray *texts); /* an array of them */

/* Appends an object or an array under Jansson's flags, and releases it. */
void json_append(GString *out, json_t *value, size_t flags);

/* Appends the document and a newline, and releases it. */
void json_print(GString *out, json_t *document);
