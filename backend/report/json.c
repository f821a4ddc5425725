/* The report as JSON, in the form that docs/dependences.md gives. */
#include "backend/report/listing.h"
#include "backend/report/report.h"

#include <jansson.h>

/* JSON is UTF-8 and source is bytes: what is not valid becomes U+FFFD. */
static json_t *text_json(const char *bytes)
{
    g_autofree char *text = g_utf8_make_valid(bytes ? bytes : "", -1);

    return json_string(text);
}

static json_t *access_json(Arena *arena, const Access *access)
{
    Span span = access_span(access);

    return json_pack("{s:i, s:i, s:o}", "line", span_line(span), "column", span_column(span),
                     "text", text_json(access_text(arena, access)));
}

static json_t *dependence_json(Arena *arena, const Dependence *dep)
{
    json_t *directions = json_array(), *distances = json_array();

    for (int i = 0; i < dep->depth; i++) {
        const DepLevel *level = &dep->levels[i];

        json_array_append_new(directions, json_string(direction_sign(level->direction)));
        json_array_append_new(distances,
                              level->constant ? json_integer(level->distance) : json_null());
    }
    return json_pack("{s:s, s:o, s:b, s:o, s:o, s:o, s:o}", "kind", dep_kind_name(dep->kind),
                     "variable", text_json(dep->source->variable->name), "exact", dep->exact,
                     "source", access_json(arena, dep->source), "sink",
                     access_json(arena, dep->sink), "direction", directions, "distance", distances);
}

static json_t *loop_json(Arena *arena, const Remark *remark)
{
    json_t *plan = json_array(), *transforms = json_array();

    for (const char *const *name = plan_names(arena, remark->plan); *name; name++)
        json_array_append_new(plan, json_string(*name));
    for (guint i = 0; i < remark->transforms->len; i++)
        json_array_append_new(transforms, json_string(remark->transforms->pdata[i]));
    return json_pack("{s:i, s:o, s:i, s:o, s:o, s:o}", "line", span_line(remark->loop->span),
                     "variable", text_json(remark->loop->loop.variable->name), "depth",
                     remark->depth, "plan", plan, "transforms", transforms, "reason",
                     text_json(remark->reason));
}

static void add_dependences(json_t *array, const Plan *plan, Unit *unit, const Stmt *loop)
{
    g_autoptr(Arena) scratch = arena_new();
    bool over_budget = false;
    const GPtrArray *listed = listed_dependences(scratch, plan, unit, loop, &over_budget);

    for (guint i = 0; i < listed->len; i++)
        json_array_append_new(array, dependence_json(scratch, listed->pdata[i]));
}

static json_t *unit_json(Arena *arena, const Plan *plan, const UnitPlan *unit_plan)
{
    Unit *unit = unit_plan->unit;
    json_t *loops = json_array(), *dependences = json_array();

    for (guint i = 0; i < unit_plan->remarks->len; i++) {
        const Remark *remark = unit_plan->remarks->pdata[i];

        json_array_append_new(loops, loop_json(arena, remark));
        if (remark->depth == 1)
            add_dependences(dependences, plan, unit, remark->loop);
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "name", text_json(unit->name), "file",
                     text_json(unit->span.file ? span_path(unit->span) : NULL), "loops", loops,
                     "dependences", dependences);
}

static int append_text(const char *text, size_t length, void *out)
{
    g_string_append_len(out, text, (gssize)length);
    return 0;
}

void report_json(Arena *arena, const Plan *plan, GString *out)
{
    json_t *units = json_array();
    json_t *report = json_pack("{s:o}", "units", units);

    for (guint i = 0; i < plan->units->len; i++)
        json_array_append_new(units, unit_json(arena, plan, plan->units->pdata[i]));
    json_dump_callback(report, append_text, out, JSON_INDENT(2));
    g_string_append_c(out, '\n');
    json_decref(report);
}
