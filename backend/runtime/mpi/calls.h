/* What a translation calls to run on many ranks. Every rank makes the same calls with the same
 * arguments. A `map` stands for a distributed array or a template; dimensions and the loops of a
 * nest count from 1. A `view` is an array descriptor in gfortran's form. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    int count;
    const long *items;
} HpfList;
#define HPF_LIST(...) \
    ((HpfList){sizeof((long[]){__VA_ARGS__}) / sizeof(long), (long[]){__VA_ARGS__}})

void hpf_start(void);

/* Before the program stops. Only the first rank returns, to say why. */
void hpf_finish(void);

int hpf_rank_count(void);

/* A new array with these lower and upper bounds, whole on every rank until it is mapped. */
long hpf_array_of(const char *name, size_t element_size, HpfList bounds);
#define hpf_array(name, size, ...) hpf_array_of(name, size, HPF_LIST(__VA_ARGS__))
#define hpf_template(name, ...) hpf_array_of(name, 0, HPF_LIST(__VA_ARGS__))

/* A block size of 0 is the default. */
typedef struct {
    enum { HPF_FORMAT_WHOLE, HPF_FORMAT_BLOCK, HPF_FORMAT_CYCLIC } kind;
    long block;
} HpfFormat;
#define HPF_WHOLE ((HpfFormat){HPF_FORMAT_WHOLE, 0})
#define HPF_BLOCK(size) ((HpfFormat){HPF_FORMAT_BLOCK, size})
#define HPF_CYCLIC(size) ((HpfFormat){HPF_FORMAT_CYCLIC, size})

/* Deals each dimension out to a grid of ranks, and moves the elements if there are any yet. */
void hpf_distribute_as(long map, HpfList grid, const HpfFormat *formats);
#define hpf_distribute(map, grid, ...) hpf_distribute_as(map, grid, (HpfFormat[]){__VA_ARGS__})
#define HPF_ONTO(...) HPF_LIST(__VA_ARGS__)
#define HPF_ANY_GRID ((HpfList){0, NULL})

/* A subscript of an alignment's target: slope * (the index in a dimension) + offset. */
typedef struct {
    long dimension, slope, offset;
} HpfSubscript;
#define HPF_WITH(dimension, slope, offset) ((HpfSubscript){dimension, slope, offset})
#define HPF_ONLY(index) ((HpfSubscript){0, 0, index})
#define HPF_EVERY ((HpfSubscript){-1, 0, 0})

void hpf_align_as(long map, long target, const HpfSubscript *subscripts);
#define hpf_align(map, target, ...) hpf_align_as(map, target, (HpfSubscript[]){__VA_ARGS__})

void hpf_dynamic(long map);

/* Gives the array the initial values in a plain one. */
void hpf_fill(long map, const void *elements);

/* An array that outlives the call which made it, by a name of its own; 0 until it is kept. */
long hpf_kept(const char *key);
void hpf_keep(long map, const char *key);

/* Has a new array stand for an argument, distributed or plain, until it is released. If it has not
 * been mapped, it takes the argument's mapping. */
void hpf_associate(long map, const void *view, bool reads, bool writes);

/* A plain array with these lower bounds, which every rank holds, as a map. */
long hpf_plain_from(const char *name, const void *view, const long *lower);
#define hpf_plain(name, view, ...) hpf_plain_from(name, view, (long[]){__VA_ARGS__})

/* Releases such a map, through which the array has changed. */
#define hpf_release_plain(map, array) ((void)(array), hpf_release(map))

/* Makes the view stand for the array as a whole: it has the global bounds, and no elements. */
void hpf_token(long map, void *view);

/* Leaves a view not allocated, and frees nothing. */
void hpf_forget(void *view);

/* The map behind such a view; 0 if it is not allocated. */
long hpf_map_of(const void *view);

/* Frees the array, after any argument has had its values back. 0 is ignored. */
void hpf_release(long map);

/* Releases the array that the view stands for, if any, and leaves it not allocated. */
void hpf_deallocate(void *view);

/* One element, which its owner sends to every rank. */
void *hpf_get_into(void *value, long map, const long *subscripts);
#define HPF_GET(type, map, ...) (*(type *)hpf_get_into(&(type){0}, map, (long[]){__VA_ARGS__}))

void hpf_put_from(const void *value, long map, const long *subscripts);
#define HPF_PUT(type, map, value, ...) hpf_put_from(&(type){value}, map, (long[]){__VA_ARGS__})

/* Starts to describe a nest whose trips run where the elements of `home` lie; with 0, everywhere.
 */
void hpf_nest(long home);

/* The same for what only the first rank does. */
void hpf_nest_on_first(void);

/* The nest has one subscript in this dimension of its home. */
void hpf_pin(int dimension, long index);

/* Shares out a loop whose variable, times `slope` plus `offset`, is a subscript of the home: in
 * ranges, or as a cyclic dimension deals them. */
void hpf_split(int dimension, long slope, long offset, long first, long last, long step);
void hpf_deal(int dimension, long slope, long offset, long first, long last, long step);

/* The ranks take their ranges of the first loop one after another. */
void hpf_in_turn(void);

/* This rank's range of a loop that is split. */
long hpf_first(int loop);
long hpf_last(int loop);

/* How many trips it has of one that is dealt, and the values of the variable in them, for
 * which the view is allocated. */
long hpf_trips(int loop);
void hpf_values(int loop, void *view, size_t size);

/* What a nest touches along one dimension: slope * (a loop's variable) + (from low to high). The
 * subscript of HPF_DEALT is the number of the rank's trip. */
typedef struct {
    long loop, by_trip, slope, low, high;
} HpfReach;
#define HPF_ALONG(loop, slope, low, high) ((HpfReach){loop, 0, slope, low, high})
#define HPF_DEALT(loop, slope, offset) ((HpfReach){loop, 1, slope, offset, offset})
#define HPF_BETWEEN(low, high) ((HpfReach){0, 0, 0, low, high})
#define HPF_ALL ((HpfReach){0, 0, 0, -(1L << 62), 1L << 62})

/* Once the nest has begun, the view holds these elements: in the array's own memory and halo where
 * it can. A COPY keeps the old values, and one that is PACKED has no others around them. */
void hpf_window_as(long map, void *view, int how, const HpfReach *reaches);
#define hpf_reads(map, view, ...) hpf_window_as(map, view, 0, (HpfReach[]){__VA_ARGS__})
#define hpf_reads_copy(map, view, ...) hpf_window_as(map, view, 1, (HpfReach[]){__VA_ARGS__})
#define hpf_reads_packed(map, view, ...) hpf_window_as(map, view, 2, (HpfReach[]){__VA_ARGS__})

/* The nest writes these elements of the last view, and no two ranks write the same. */
void hpf_writes_as(const HpfReach *reaches);
#define hpf_writes(...) hpf_writes_as((HpfReach[]){__VA_ARGS__})

/* It writes elements that cannot be told beforehand; the owners take those that have changed. */
void hpf_merges(void);

#define HPF_INTEGER(size) (size)
#define HPF_REAL(size) (100 + (size))
#define HPF_COMPLEX(size) (200 + (size))

/* It only adds to them: the view starts at zero, and the owners add what it comes to. */
void hpf_accumulates(int type);

/* Fills the views. Returns whether this rank has a part in the nest. From `hpf_begin` on, what the
 * rank calls runs on it alone; not so after `hpf_begin_together`. */
bool hpf_begin(void);
bool hpf_begin_together(void);

/* Stores what was written in these views. What follows speaks of the nest that has just ended. */
void hpf_end_nest(void);
#define hpf_end(...) hpf_end_nest()

/* Within a nest, a value goes from each rank to the one with the next range of the first loop. */
bool hpf_has_successor(void);
void hpf_take_over(void *value, size_t size);
void hpf_hand_on(const void *value, size_t size);

/* Every rank gets the value of the one that ran the nest's last trip. */
void hpf_share_last(void *value, size_t size);

#define HPF_SUM 0
#define HPF_PRODUCT 1
#define HPF_MAX 2
#define HPF_MIN 3
#define HPF_AND 4
#define HPF_OR 5

/* Before a nest begins, starts each rank's part of a reduction; after it ends, joins the parts. */
void hpf_start_part(int operation, int type, void *values, long count);
void hpf_reduce(int operation, int type, void *values, long count);

/* Whether this rank does input and output. */
bool hpf_speaks(void);

/* What that rank has in these places, the others get, in one message that `hpf_told` ends. */
void hpf_tell(void *value, size_t size);
void hpf_tell_array(const void *view);
void hpf_told(void);

/* The rank's piece, packed, with the lower bounds 1, for an extrinsic procedure. */
void hpf_piece(long map, void *view);
int hpf_piece_extent(long map, int dimension);

/* Between these, each rank is on its own. */
void hpf_enter_local(void);
void hpf_leave_local(void);

/* Maps an array as ScaLAPACK needs it: like `model`, another argument, if that is not 0. */
void hpf_for_scalapack(long map, long model, const void *view);

void hpf_for_pivots(long map, long matrix);
void hpf_pivot_piece(long map, void *view);

void hpf_scalapack_descriptor(long map, int *descriptor);
