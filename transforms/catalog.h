/* The transforms by name, as `doall apply` offers them.
 *
 * A check changes nothing and explains a refusal. The rewrite that it allows cannot fail, and puts
 * its result in the region with region_replace. Both take a DO loop of the region. */
#pragma once

#include "analysis/region.h"
#include "transforms/verdict.h"

typedef struct {
    const char *name;
    const char *summary; /* one line, in lower case */

    /* NAME alone. NULL if it needs a number. */
    Verdict (*check)(const Region *region, const Stmt *loop);
    void (*apply)(Region *region, Stmt *loop);

    /* NAME=NUMBER. NULL if it takes none. */
    Verdict (*check_with)(const Region *region, const Stmt *loop, int number);
    void (*apply_with)(Region *region, Stmt *loop, int number);
    const char *number; /* what the number is, for --list: "SIZE" */
    int usual;          /* the number for NAME alone, where `check` is NULL */

    bool takes_next; /* the region must hold the following loop too */
    bool final;      /* its result is for printing: no transform can follow it */

    /* A refusal that blames a variable can be overridden: by this, or if it is NULL by the rewrite.
     */
    void (*force)(Region *region, Stmt *loop);
} Transform;

/* In the order of `--list`; NULL after the last. */
const Transform *catalog_entry(int index);

/* NULL if there is none of that name. */
const Transform *catalog_find(const char *name);
