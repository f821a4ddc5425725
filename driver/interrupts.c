/* An interrupt ends doall at once, unless a file is being replaced or a child is running. Then it
 * is blocked, so that undoing the one and waiting for the other are ordinary code. */
#include "driver/interrupts.h"

#include <sys/wait.h>

static const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXCPU, SIGXFSZ};
static void (*cleaner)(void);

static void end_on(int number)
{
    if (number == SIGXFSZ)
        return;
    cleaner();
    signal(number, SIG_DFL);
    raise(number);
}

/* One that doall was started to ignore, as by nohup, is no interrupt. */
static gboolean is_heeded(int number)
{
    struct sigaction action;

    return sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

static sigset_t interrupts(void)
{
    sigset_t set;

    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (signals[i] != SIGXFSZ && is_heeded(signals[i]))
            sigaddset(&set, signals[i]);
    sigaddset(&set, SIGCHLD); /* so that one call waits for either */
    return set;
}

static void set_handlers(void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_mask = interrupts()};

    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (is_heeded(signals[i]))
            sigaction(signals[i], &action, NULL);
}

void catch_interrupts(void (*clean_up)(void))
{
    cleaner = clean_up;
    set_handlers(end_on);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, a child's status would be lost */
}

HeldInterrupts hold_interrupts(void)
{
    sigset_t set = interrupts();
    HeldInterrupts held;

    sigprocmask(SIG_BLOCK, &set, &held.before);
    return held;
}

void release_interrupts(HeldInterrupts *held)
{
    sigprocmask(SIG_SETMASK, &held->before, NULL);
}

void admit_interrupts(void)
{
    sigset_t set = interrupts();

    set_handlers(SIG_DFL);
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
