/* Putting off an interrupt until temporary files are gone. */
#pragma once

#include <glib.h>
#include <signal.h>

/* While one lives, an interrupt ends the program that doall is running but spares doall itself.
 * The interrupt takes effect when the holder goes out of scope. */
typedef struct {
    sigset_t before;
} HeldInterrupts;

HeldInterrupts hold_interrupts(void);
void release_interrupts(HeldInterrupts *held);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeldInterrupts, release_interrupts)

/* For a new child to call before it starts its program. */
void admit_interrupts(void *unused);

/* With interrupts held, waits for the child and sets its wait status. An interrupt is passed on to
 * the child and left pending for doall. Returns whether there was none. */
gboolean await_child(GPid child, int *status);
