/* A short document, written once and printed as plain text, Markdown or HTML.
 * In its prose and its cells, what stands between backquotes is code. */
#pragma once

#include "support/arena.h"

typedef enum { DOCUMENT_TEXT, DOCUMENT_MARKDOWN, DOCUMENT_HTML } DocumentFormat;

typedef struct Document Document;
typedef struct Table Table;

Document *document_new(Arena *arena);

/* The first heading is the title. */
void document_heading(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_paragraph(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
void document_item(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3); /* of a list */
void document_code(Document *document, const char *lines);
void document_append(Document *document, const Document *more);

/* The first row is the heading. Columns of numbers stand to the right. */
Table *document_table(Document *document);
void table_row(Table *table, const char *first, ...) G_GNUC_NULL_TERMINATED; /* starts a row */
void table_cell(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);  /* adds to it */

void document_print(GString *out, const Document *document, DocumentFormat format);
