/* The syntax of the directives that map data. */
#pragma once

#include "frontend/semantics/directive.h"

/* What one directive says of its entities. */
typedef struct {
    Span span;
    bool is_template, is_processors, dynamic, inherit;
    const Syntax *shape;

    bool distributes;
    const Syntax *formats, *onto; /* either may be NULL */

    const Syntax *target, *sources, *subscripts; /* of ALIGN; the lists may be NULL */

    Syntax *entities; /* each a name, with any shape in `first` */
} MappingClauses;

MappingClauses read_mapping_clauses(Cursor *cursor);
