/* Ending on an interrupt with no temporary file left and no child still running. */
#pragma once

#include <glib.h>
#include <signal.h>

/* From now on an interrupt calls `clean_up`, which must be safe in a signal handler, and then ends
 * doall as it would have. A write past the limit on a file's size fails, as on a full disk. */
void catch_interrupts(void (*clean_up)(void));

/* While one lives, an interrupt is put off. It takes effect when the holder goes out of scope. */
typedef struct {
    sigset_t before;
} HeldInterrupts;

HeldInterrupts hold_interrupts(void);
void release_interrupts(HeldInterrupts *held);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeldInterrupts, release_interrupts)

/* For a new child to call: signals do to it what they did to doall at the start. */
void admit_interrupts(void);

/* With interrupts held, waits for the child and sets its wait status. An interrupt is passed on to
 * the child and left pending for doall. Returns whether there was none. */
gboolean await_child(GPid child, int *status);
