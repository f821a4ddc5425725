/* The source reader: either source form in, logical statements out. */
#pragma once

#include "frontend/source/dialect.h"
#include "support/diagnostic.h"

enum { LARGEST_LABEL = 99999 };

/* Stands in a statement's text for the next of its literals. */
#define LITERAL_MARK '\''

/* A character or Hollerith constant, decoded. */
typedef struct {
    const char *bytes;
    int length;
    bool hollerith;
    Span span;
} Literal;

/* Where a character of a statement came from. */
typedef struct {
    uint32_t offset : 31;
    uint32_t after_blank : 1; /* set in free form only, where blanks part words */
} Place;

typedef struct Directive Directive;

/* A statement's text is in upper case, without blanks, label, comments or continuation marks. */
typedef struct {
    char *text; /* ends with NUL */
    Place *places;
    int length;
    GArray *literals; /* of Literal */
    Span span;
    int label; /* 0 for none */
    Span label_span;
    const char *comments;        /* those before and beside it; or NULL */
    bool independent;            /* an IVDEP or INDEPENDENT directive stands before it */
    const Directive *directives; /* those between the last statement and this one */
    bool fixed_form;
    int cut_column; /* where a fixed-form line of it that went on was cut off; else 0 */
} SourceStatement;

typedef enum { SENTINEL_HPF, SENTINEL_OPENMP } Sentinel;

/* A directive with its continuation lines, from after the sentinel. */
struct Directive {
    Sentinel sentinel;
    SourceStatement source;
    Directive *next;
};

/* The statement is valid during the call only; its comments, directives and literals' bytes last.
 */
typedef void StatementHandler(const SourceStatement *statement, void *data);

/* Hands over each statement of a file and of those that it includes. Returns false if it gave up
 * before the end. `dialect->form` must not be FORM_BY_EXTENSION. */
bool read_source(Arena *arena, Diagnostics *diagnostics, const Dialect *dialect, const char *path,
                 const char *text, size_t length, StatementHandler *handle, void *data);

/* The place of the characters [start, end) of a statement's text. */
Span source_span(const SourceStatement *statement, int start, int end);
