/* The small things that both the JSON report and the page's data hold. */
#pragma once

#include "support/arena.h"

#include <jansson.h>

/* JSON is UTF-8 and source is bytes: what is not valid becomes U+FFFD. NULL is null. */
json_t *text_json(const char *bytes);

json_t *texts_json(const GPtrArray *texts);

/* Appends it and releases it. */
void append_json(GString *out, json_t *value, size_t flags);
