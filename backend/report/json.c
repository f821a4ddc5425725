/* The report as JSON, in the form of docs/deps.schema.json. */
#include "backend/page/json.h"
#include "backend/report/report.h"

static json_t *access_json(const Listing *listing, const Access *access)
{
    Span span = access_span(access);

    return json_pack("{s:i, s:i, s:o}", "line", span_line(span), "column", span_column(span),
                     "text", json_text(listing_reference(listing, access)));
}

static json_t *dependence_json(const Listing *listing, const Dependence *dep)
{
    json_t *directions = json_array(), *distances = json_array();

    for (int i = 0; i < dep->depth; i++) {
        const DepLevel *level = &dep->levels[i];

        json_array_append_new(directions, json_string(direction_sign(level->direction)));
        json_array_append_new(distances,
                              level->constant ? json_integer(level->distance) : json_null());
    }
    return json_pack("{s:s, s:o, s:b, s:b, s:o, s:o, s:o, s:o}", "kind", dep_kind_name(dep->kind),
                     "variable", json_text(dep->source->variable->name), "exact", dep->exact,
                     "flow", listing_has_flow(listing, dep), "source",
                     access_json(listing, dep->source), "sink", access_json(listing, dep->sink),
                     "direction", directions, "distance", distances);
}

static json_t *settings_json(const GArray *settings)
{
    json_t *object = json_object();

    for (guint i = 0; i < settings->len; i++) {
        Setting setting = g_array_index(settings, Setting, i);
        g_autofree char *name = g_utf8_make_valid(setting.name, -1);

        json_object_set_new(object, name, json_integer(setting.value));
    }
    return object;
}

static json_t *instance_json(Instance instance)
{
    return json_pack("{s:o, s:o}", "iteration", settings_json(instance.indices), "element",
                     json_text(instance.element));
}

static json_t *witness_json(const Witness *witness)
{
    return json_pack("{s:o, s:o, s:o}", "source", instance_json(witness->source), "sink",
                     instance_json(witness->sink), "inputs", settings_json(witness->inputs));
}

static json_t *obstacle_json(const Listing *listing, Span span, Obstacle obstacle)
{
    json_t *path = json_array();

    for (guint i = 0; i < obstacle.path->len; i++)
        json_array_append_new(path, dependence_json(listing, obstacle.path->pdata[i]));
    return json_pack("{s:i, s:i, s:o, s:b, s:o}", "line", span_line(span), "column",
                     span_column(span), "dependences", path, "cycle", obstacle.closed, "witness",
                     obstacle.witness ? witness_json(obstacle.witness) : json_null());
}

static json_t *plan_json(Arena *arena, PlanKind plan)
{
    json_t *names = json_array();

    for (const char *const *name = plan_names(arena, plan); *name; name++)
        json_array_append_new(names, json_string(*name));
    return names;
}

static json_t *cure_json(Arena *arena, const Cure *cure)
{
    static const char *const kinds[] = {
        [CURE_OPTION] = "option", [CURE_DIRECTIVE] = "directive", [CURE_LOCAL] = "local",
        [CURE_SOURCE] = "source", [CURE_REMOVAL] = "removal",     [CURE_TRANSFORM] = "transform"};

    return json_pack("{s:s, s:o, s:o, s:o}", "kind", kinds[cure->kind], "change",
                     json_text(cure->change), "advice", json_text(cure->advice), "plan",
                     plan_json(arena, cure->plan));
}

static json_t *loop_json(const Nest *nest, const Listing *listing, const Remark *remark)
{
    Arena *arena = listing->region->arena;
    const Stmt *loop = remark->loop;
    Story story = nest_story(nest, listing, remark);

    return json_pack(
        "{s:i, s:o, s:o, s:i, s:o, s:o, s:o, s:o, s:o, s:o}", "line", span_line(loop->span),
        "variable", json_text(loop->loop.variable->made ? "" : loop->loop.variable->name), "text",
        json_text(nest_title(arena, nest, remark)), "depth", remark->depth, "plan",
        plan_json(arena, remark->plan), "transforms", json_texts(remark->transforms), "reason",
        json_text(remark->reason), "premises", json_texts(remark_premises(arena, remark)),
        "obstacle",
        remark->plan && story.obstacle.path->len == 0
            ? json_null()
            : obstacle_json(listing, remark->obstacle.file ? remark->obstacle : loop->span,
                            story.obstacle),
        "cure", story.cure ? cure_json(arena, story.cure) : json_null());
}

static void add_nest(const UnitJson *unit, const Nest *nest, unsigned kinds)
{
    g_autoptr(Arena) arena = arena_new();
    const Listing *listing = nest_listing(arena, nest);
    const GPtrArray *dependences =
        listing_within(listing, nest_loop(nest, listing, nest->root), kinds ? kinds : ALL_KINDS);

    for (guint i = 0; i < nest->shown->len; i++)
        json_array_append_new(json_object_get(unit->keys, "loops"),
                              loop_json(nest, listing, nest->shown->pdata[i]));
    for (guint i = 0; i < dependences->len; i++) {
        g_string_append(unit->dependences, unit->dependences->len > 0 ? ",\n    " : "\n    ");
        json_append(unit->dependences, dependence_json(listing, dependences->pdata[i]), 0);
    }
}

GArray *units_json(Arena *arena, const Plan *plan, const Selection *selection)
{
    const GPtrArray *nests = selected_nests(arena, plan, selection);
    GArray *units = arena_array(arena, sizeof(UnitJson));

    for (guint i = 0, next = 0; i < plan->units->len; i++) {
        const UnitPlan *unit_plan = plan->units->pdata[i];
        const Unit *unit = unit_plan->unit;

        if (!selects_unit(selection, unit))
            continue;

        UnitJson entry = {unit,
                          json_pack("{s:o, s:o, s:[]}", "name", json_text(unit->name), "file",
                                    json_text(span_path(unit->span)), "loops"),
                          arena_string(arena)};

        for (; next < nests->len && ((const Nest *)nests->pdata[next])->unit == unit_plan; next++)
            add_nest(&entry, nests->pdata[next], selection->kinds);
        g_array_append_val(units, entry);
    }
    return units;
}

void report_json(GString *out, const GArray *units)
{
    g_string_append(out, "{\"units\": [");
    for (guint i = 0; i < units->len; i++) {
        UnitJson unit = g_array_index(units, UnitJson, i);

        g_string_append(out, i > 0 ? ", " : "");
        json_append(out, unit.keys, JSON_INDENT(2));
        g_string_truncate(out, out->len - strlen("\n}")); /* to add one more key */
        g_string_append(out, ",\n  \"dependences\": [");
        g_string_append_len(out, unit.dependences->str, (gssize)unit.dependences->len);
        g_string_append(out, "]\n}");
    }
    g_string_append(out, "]}\n");
}
