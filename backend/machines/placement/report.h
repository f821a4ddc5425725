/* What `doall place` prints and draws. `placements` is of Placement. */
#pragma once

#include "backend/machines/placement/placement.h"

void placement_describe(const Placement *placement, Document *document);
void placement_describe_transfers(const Placement *placement, Document *document); /* that part */
void placements_json(const GPtrArray *placements, GString *out);
void placements_svg(Arena *arena, const GPtrArray *placements, GString *out);

const char *when_name(When when);
const char *shift_text(Arena *arena, const Transfer *transfer); /* "+1", "-K", "gather" */
const char *site_text(const Placement *placement, const Site *site);
const Symbol *transfer_array(const Transfer *transfer);
