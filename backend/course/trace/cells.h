/* Variables as tables: a line of scalars, the vectors side by side, and each matrix. */
#pragma once

#include "analysis/interpreter/memory.h"
#include "backend/report/document.h"

/* Shows `cells`, which may repeat, as `memory` has them. Where `vector` is not NULL and has other
 * values for a variable, they are shown beside it. A table has at most `most` rows or columns. */
void document_cells(Document *document, Arena *arena, const GPtrArray *cells, const Memory *memory,
                    const Memory *vector, int most);
