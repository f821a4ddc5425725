/* Signals are blocked, not handled, so cleaning up is ordinary code on the ordinary way out. */
#include "driver/interrupts.h"

#include <sys/wait.h>

static sigset_t interrupts(void)
{
    sigset_t set;

    sigemptyset(&set);
    sigaddset(&set, SIGHUP);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGQUIT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGCHLD); /* so that one call waits for either */
    return set;
}

HeldInterrupts hold_interrupts(void)
{
    sigset_t set = interrupts();
    HeldInterrupts held;

    signal(SIGCHLD, SIG_DFL); /* were it ignored, a child's status would be lost */
    sigprocmask(SIG_BLOCK, &set, &held.before);
    return held;
}

void release_interrupts(HeldInterrupts *held)
{
    sigprocmask(SIG_SETMASK, &held->before, NULL);
}

void admit_interrupts(G_GNUC_UNUSED void *unused)
{
    sigset_t set = interrupts();

    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

gboolean await_child(GPid child, int *status)
{
    sigset_t set = interrupts();
    int interrupt = 0;

    while (waitpid(child, status, WNOHANG) == 0) {
        int received = sigwaitinfo(&set, NULL);

        if (received > 0 && received != SIGCHLD) {
            interrupt = received;
            kill(child, interrupt);
        }
    }
    if (interrupt)
        raise(interrupt);
    return !interrupt;
}
