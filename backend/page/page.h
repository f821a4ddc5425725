/* The frame of an HTML page that stands alone: it fetches nothing, and follows the reader's choice
 * of light or dark. page.css says which elements and classes it styles. */
#pragma once

#include "support/arena.h"

/* Appends all up to and including <body>. `style` is more CSS, or NULL. */
void page_begin(GString *out, const char *title, const char *style);

/* `script` is JavaScript to run once the page has been read, or NULL. */
void page_end(GString *out, const char *script);
