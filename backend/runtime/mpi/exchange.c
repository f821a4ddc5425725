/* Works out who sends what to whom. Both ends of a message do the same arithmetic, a dimension at a
 * time, so no rank has to ask. */
#include "backend/runtime/mpi/exchange.h"

#include "backend/runtime/mpi/traffic.h"

#include <stdlib.h>

/* Up to this size a message stays with its receiver, and is not sent again for nothing. */
enum { LARGEST_KEPT = 1 << 20, LONGEST_MESSAGE = 1 << 30 };

Range window_range(const Layout *array, const Request *request, long dimension, long rank)
{
    const Axis *own = &array->axes[dimension];
    HpfReach reach = request->reaches[dimension];
    Range range = {reach.low, reach.high};

    if (layout_primary(&request->space, rank) < 0)
        return (Range){1, 0};
    if (reach.loop > 0) {
        const Axis *loop = &request->space.axes[reach.loop - 1];
        long place = axis_place(loop, rank);

        if (reach.by_trip)
            return (Range){0, axis_count(loop, place) - 1};

        Range trips = axis_run(loop, place, loop->lower);

        if (trips.first > trips.last)
            return (Range){1, 0};
        range.first += lesser(reach.slope * trips.first, reach.slope * trips.last);
        range.last += greater(reach.slope * trips.first, reach.slope * trips.last);
    }
    range = (Range){greater(range.first, own->lower), lesser(range.last, own->upper)};
    return range.first <= range.last ? range : (Range){1, 0};
}

static void find_range_runs(Runs *runs, const Axis *own, long place, Range wanted)
{
    for (Range run = axis_run(own, place, wanted.first); run.first <= lesser(run.last, wanted.last);
         run = axis_run(own, place, run.last + 1))
        runs_add(runs, (Run){{run.first, axis_position(own, place, run.first)},
                             {1, 1},
                             lesser(run.last, wanted.last) - run.first + 1});
}

/* The trips of `runner` whose elements `owner` has. */
static void find_trip_runs(Runs *runs, const Axis *own, long owner, const Axis *loop, long runner,
                           HpfReach reach)
{
    Range inside = range_solved((Range){own->lower, own->upper}, reach.slope, reach.low);
    Axis elements = axis_composed(*own, reach.slope, reach.low, greater(inside.first, loop->lower),
                                  lesser(inside.last, loop->upper));
    bool alike = axes_agree(&elements, loop);

    for (long from = elements.lower; from <= elements.upper && (!alike || owner == runner);) {
        Range trips = axis_run(loop, runner, from);
        Range held = axis_run(&elements, owner, trips.first);

        if (trips.first > trips.last || held.first > held.last)
            return;
        from = held.first;
        if (held.first > trips.last)
            continue;

        Run run = {{axis_position(loop, runner, from),
                    axis_position(own, owner, reach.slope * from + reach.low)},
                   {1, reach.slope},
                   lesser(held.last, trips.last) - from + 1};

        from += run.count;
        if (alike && labs(reach.slope) == 1) {
            from = elements.upper + 1;
            run.count = axis_position(loop, runner, from) - run.start[IN_WINDOW];
        }
        runs_add(runs, run);
    }
}

/* Of the ranks that hold the same, the receiver itself serves if it is one, and else the lowest. */
static bool serves(const Layout *source, long sender, long receiver)
{
    long primary = layout_primary(source, sender);

    return primary >= 0 &&
           sender == (primary == layout_primary(source, receiver) ? receiver : primary);
}

static void free_transfer(Transfer *transfer)
{
    for (int d = 0; d < MOST_DIMENSIONS; d++)
        free(transfer->runs[d].items);
    free(transfer->message);
}

static void add_transfer(Exchange *exchange, const Layout *array, long size, int sender,
                         int receiver)
{
    const Request *request = &exchange->request;
    const Layout *space = &request->space;
    int me = team().rank;
    int runner = request->stores ? sender : receiver, owner = request->stores ? receiver : sender;
    Transfer transfer = {sender == me ? receiver : sender, sender == me, receiver == me,
                         .bytes = (size_t)size};

    if (!serves(request->stores ? space : array, sender, receiver) ||
        layout_primary(request->stores ? array : space, receiver) < 0)
        return;
    for (long d = array->rank - 1; d >= 0 && transfer.bytes > 0; d--) {
        const Axis *own = &array->axes[d];
        HpfReach reach = request->reaches[d];
        Runs *runs = &transfer.runs[d];
        long count = 0;

        if (reach.by_trip)
            find_trip_runs(runs, own, axis_place(own, owner), &space->axes[reach.loop - 1],
                           axis_place(&space->axes[reach.loop - 1], runner), reach);
        else
            find_range_runs(runs, own, axis_place(own, owner),
                            window_range(array, request, d, runner));
        for (long r = 0; r < runs->count; r++)
            count += runs->items[r].count;
        transfer.bytes *= (size_t)count;
    }
    if (transfer.bytes == 0) {
        free_transfer(&transfer);
        return;
    }
    transfer.turn = space->rank > 0 ? axis_place(&space->axes[0], runner) : 0;
    exchange->transfers = resized(exchange->transfers, sizeof(Transfer) * (exchange->count + 1));
    exchange->transfers[exchange->count++] = transfer;
}

Exchange *exchange_new(const Layout *array, long element_size, const Request *request)
{
    Exchange *exchange = resized(NULL, sizeof(Exchange));
    Team all = team();

    *exchange = (Exchange){.request = *request};
    for (int peer = 0; peer < all.size; peer++) {
        add_transfer(exchange, array, element_size, peer, all.rank);
        if (peer != all.rank)
            add_transfer(exchange, array, element_size, all.rank, peer);
    }
    return exchange;
}

void exchange_free(Exchange *exchange)
{
    for (int i = 0; i < exchange->count; i++)
        free_transfer(&exchange->transfers[i]);
    free(exchange->transfers);
    free(exchange);
}

const Transfer *exchange_own(const Exchange *exchange)
{
    for (int i = 0; i < exchange->count; i++)
        if (exchange->transfers[i].sends && exchange->transfers[i].receives)
            return &exchange->transfers[i];
    return NULL;
}

/* ---- Messages ---- */

static MPI_Request *next_request(Pending *pending)
{
    pending->items = resized(pending->items, sizeof(MPI_Request) * (pending->count + 1));
    return &pending->items[pending->count++];
}

void pending_send(Pending *pending, const char *bytes, size_t size, int peer, int tag, Team all)
{
    for (size_t done = 0; done < size; done += LONGEST_MESSAGE)
        MPI_Isend(bytes + done, (int)lesser((long)(size - done), LONGEST_MESSAGE), MPI_BYTE, peer,
                  tag, all.ranks, next_request(pending));
    traffic_count(peer, size);
}

void pending_receive(Pending *pending, char *bytes, size_t size, int peer, int tag, Team all)
{
    for (size_t done = 0; done < size; done += LONGEST_MESSAGE)
        MPI_Irecv(bytes + done, (int)lesser((long)(size - done), LONGEST_MESSAGE), MPI_BYTE, peer,
                  tag, all.ranks, next_request(pending));
}

void pending_wait(Pending *pending)
{
    if (pending->count > 0)
        MPI_Waitall(pending->count, pending->items, MPI_STATUSES_IGNORE);
    free(pending->items);
    *pending = (Pending){0};
}

static End passage_end(Passage passage, bool source)
{
    return source == (bool)passage.exchange->request.stores
               ? (End){.box = passage.window, .side = IN_WINDOW}
               : (End){.box = passage.piece, .side = IN_PIECE};
}

static bool is_due(Passage passage, const Transfer *transfer)
{
    return passage.turn == EVERY_TURN || passage.turn == transfer->turn;
}

void passage_start(Passage passage, Pending *pending)
{
    for (int i = 0; i < passage.exchange->count; i++) {
        Transfer *transfer = &passage.exchange->transfers[i];

        if (!is_due(passage, transfer) || transfer->current ||
            transfer->sends == transfer->receives)
            continue;
        if (!transfer->message)
            transfer->message = resized(NULL, transfer->bytes);
        if (transfer->receives) {
            pending_receive(pending, transfer->message, transfer->bytes, transfer->peer,
                            TAG_ELEMENTS, team());
            continue;
        }
        move_elements(transfer->runs, (End){.message = transfer->message},
                      passage_end(passage, true), row_copy, NULL);
        pending_send(pending, transfer->message, transfer->bytes, transfer->peer, TAG_ELEMENTS,
                     team());
    }
}

void passage_finish(Passage passage, RowAction *act, const void *data)
{
    for (int i = 0; i < passage.exchange->count; i++) {
        Transfer *transfer = &passage.exchange->transfers[i];

        if (!is_due(passage, transfer))
            continue;
        if (transfer->receives && !(transfer->sends && passage.in_place))
            move_elements(transfer->runs, passage_end(passage, false),
                          transfer->sends ? passage_end(passage, true)
                                          : (End){.message = transfer->message},
                          act, data);
        transfer->current = transfer->bytes <= LARGEST_KEPT && !passage.exchange->request.stores;
        if (transfer->bytes > LARGEST_KEPT) {
            free(transfer->message);
            transfer->message = NULL;
        }
    }
}
