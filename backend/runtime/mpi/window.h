/* What a nest sees of one distributed array. */
#pragma once

#include "backend/runtime/mpi/array.h"

typedef enum { WINDOW_SHARED, WINDOW_COPY, WINDOW_PACKED } WindowKind; /* as calls.h numbers them */
typedef enum { STORE_NOTHING, STORE_ALL, STORE_CHANGES, STORE_SUMS } Storing;

typedef struct {
    Array *array;
    View *view;
    WindowKind kind;
    Storing storing;
    int type; /* of the sums */
    HpfReach reads[MOST_DIMENSIONS], writes[MOST_DIMENSIONS];

    Exchange *fetch, *store;
    Box box;
    bool in_place;
} Window;

/* Gives the windows their memory, and has the views show it. */
INTERNAL void windows_open(Window *windows, int count, const Layout *space);
INTERNAL void windows_fetch(Window *windows, int count, long turn);
INTERNAL void windows_store(Window *windows, int count, long turn);
INTERNAL void windows_close(Window *windows, int count);
