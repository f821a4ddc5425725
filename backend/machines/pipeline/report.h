/* What `doall pipeline` prints and draws. `pipelines` is of Pipeline. */
#pragma once

#include "backend/machines/pipeline/names.h"
#include "backend/machines/pipeline/pipeline.h"
#include "backend/page/dot.h"

void pipeline_describe(const Pipeline *pipeline, Document *document);
void pipeline_describe_frames(const Pipeline *pipeline, Document *document); /* that part */
void pipelines_json(const GPtrArray *pipelines, GString *out);
Sheet pipelines_drawn(Arena *arena, const GPtrArray *pipelines);

const char *cycles_text(Arena *arena, Cycles cycles); /* "7N + 2" */

/* A computation graph by itself. */
typedef struct {
    const char *title;
    const Computation *graph; /* NULL if there is none */
    const char *reason;       /* for that */
} View;

/* `views` is of View. */
void views_describe(const GArray *views, Document *document);
void views_json(const GArray *views, GString *out);
Sheet views_drawn(Arena *arena, const GArray *views);
