#include "backend/simd/maps.h"

static const Term UNIT = {NULL, true};

static bool is_nothing(Term term)
{
    return !term.value && !term.unit;
}

static Term term_of(const Algebra *algebra, const Value *entry, int copy)
{
    if (!entry || entry == &scan_unit)
        return (Term){NULL, entry != NULL};
    return (Term){lowered(algebra->lowering, entry, copy), false};
}

int map_scalars(const Algebra *algebra)
{
    return algebra->recurrence->order / algebra->recurrence->lag;
}

Map map_of_trips(const Algebra *algebra, int copy)
{
    Map map = {0};

    for (int row = 0; row < algebra->size; row++) {
        for (int column = 0; column < algebra->size; column++)
            map.entry[row][column] =
                term_of(algebra, algebra->recurrence->scale[row][column], copy);
        map.entry[row][OFFSET] = term_of(algebra, algebra->recurrence->offset[row], copy);
    }
    return map;
}

static Vec *written_out(const Algebra *algebra, Term term, bool is_offset)
{
    const ScanOperator *op = algebra->recurrence->op;
    ValueGraph *graph = algebra->lowering->loop->trip->graph;
    LaneType type = algebra->recurrence->carried[0]->type;

    if (term.value)
        return term.value;
    return lowered(algebra->lowering,
                   is_offset ? scan_nothing(graph, op, type)
                             : scan_scale_value(graph, op, type, term.unit ? &scan_unit : NULL),
                   0);
}

Vec *map_entry(const Algebra *algebra, const Map *map, int row, int column)
{
    return written_out(algebra, map->entry[row][column], column == OFFSET);
}

/* sum (+) scale (x) x. Where an extremum finds its operands equal it keeps x, the earlier. */
static Term accumulate(const Algebra *algebra, Term sum, Term scale, Term x)
{
    const Lowering *lowering = algebra->lowering;
    const ScanOperator *op = algebra->recurrence->op;
    Term product = scale.unit ? x : scale;

    if (is_nothing(scale) || is_nothing(x))
        return sum;
    if (scale.value && x.value) {
        if (op->combine == VALUE_ADD && op->scale == VALUE_MULTIPLY && !is_nothing(sum) &&
            lane_is_real(vec_type(x.value)) && lowering->loop->trip->graph->contract)
            return (Term){.value = vec_fma(lowering->program, scale.value, x.value,
                                           written_out(algebra, sum, false))};
        product.value = op->scale == VALUE_AND
                            ? lower_operation(lowering, op->scale, x.value, scale.value)
                            : lower_operation(lowering, op->scale, scale.value, x.value);
    }
    if (is_nothing(sum))
        return product;
    return (Term){.value = lower_operation(lowering, op->combine, written_out(algebra, sum, false),
                                           written_out(algebra, product, false))};
}

static void name_entries(const Algebra *algebra, const Map *map)
{
    for (int row = 0; row < algebra->size; row++)
        for (int column = 0; column <= OFFSET; column++)
            if (map->entry[row][column].value)
                vec_called(map->entry[row][column].value, column == OFFSET ? "term" : "scale");
}

Map map_compose(const Algebra *algebra, const Map *later, const Map *earlier)
{
    Map result = {0};

    for (int row = 0; row < algebra->size; row++) {
        result.entry[row][OFFSET] = later->entry[row][OFFSET];
        for (int column = 0; column <= OFFSET; column++)
            for (int k = 0; k < algebra->size; k++)
                result.entry[row][column] =
                    accumulate(algebra, result.entry[row][column], later->entry[row][k],
                               earlier->entry[k][column]);
    }
    name_entries(algebra, &result);
    return result;
}

Point map_apply(const Algebra *algebra, const Map *map, const Point *point)
{
    const Recurrence *recurrence = algebra->recurrence;
    Point result = {0};

    for (int row = 0; row < algebra->size; row++) {
        Term sum = map->entry[row][OFFSET];

        /* The newest scalar is usually the first, and is ready last. */
        for (int k = algebra->size - 1; k >= 0; k--)
            sum = accumulate(algebra, sum, map->entry[row][k],
                             k < map_scalars(algebra) ? (Term){point->scalar[k], false} : UNIT);
        result.scalar[row] = written_out(algebra, sum, !sum.unit);
    }
    if (recurrence->op->projective)
        result.scalar[0] =
            lower_operation(algebra->lowering, VALUE_DIVIDE, result.scalar[0], result.scalar[1]);
    for (int row = 0; row < map_scalars(algebra); row++)
        vec_called(result.scalar[row],
                   lower_hint(algebra->lowering, recurrence->carried[row]->symbol, "v"));
    return result;
}

Map map_shift(const Algebra *algebra, const Map *map, const LaneOrder *order, int distance,
              const Map *before)
{
    Map result = *map;

    for (int row = 0; row < algebra->size; row++) {
        for (int column = 0; column <= OFFSET; column++) {
            Term term = map->entry[row][column],
                 filler = before ? before->entry[row][column] : (Term){NULL, row == column};

            if (term.value || filler.value || term.unit != filler.unit)
                result.entry[row][column] =
                    (Term){order_shift(algebra->lowering->program, order,
                                       map_entry(algebra, map, row, column), distance,
                                       written_out(algebra, filler, column == OFFSET)),
                           false};
        }
    }
    name_entries(algebra, &result);
    return result;
}

Map map_unzip(const Algebra *algebra, const Map *two, const LaneOrder *order,
              const LaneOrder *pairs, int which)
{
    Map result = two[0];

    for (int row = 0; row < algebra->size; row++)
        for (int column = 0; column <= OFFSET; column++)
            if (result.entry[row][column].value)
                result.entry[row][column].value = order_unzip(
                    algebra->lowering->program, order, pairs, two[0].entry[row][column].value,
                    two[1].entry[row][column].value, which);
    name_entries(algebra, &result);
    return result;
}
