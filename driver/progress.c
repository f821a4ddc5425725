/* A thread paints the line, so that the seconds go on while doall waits for the C compiler. */
#include "driver/progress.h"

#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { REPAINT_MICROSECONDS = 250000 };

struct Progress {
    GThread *painter;
    GMutex lock;
    GCond ending;
    bool ended;
    char *activity;
};

/* Under make, several compilers may share the terminal with each other and with make's own lines.
 */
static bool has_terminal(void)
{
    return tcgetpgrp(STDERR_FILENO) == getpgrp() && g_strcmp0(g_getenv("TERM"), "dumb") != 0 &&
           !g_getenv("MAKELEVEL");
}

/* It leaves the cursor at its start, for an error to overwrite it, and so must not wrap. */
static void paint(const char *activity, int64_t seconds)
{
    struct winsize size = {0};
    g_autofree char *line = g_strdup_printf("doall: %s (%d s)", activity, (int)seconds);

    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    fprintf(stderr, "%.*s\033[K\r", (size.ws_col > 0 ? size.ws_col : 80) - 1, line);
}

static void *keep_painting(void *data)
{
    Progress *progress = data;
    int64_t start = g_get_monotonic_time(), next = start + G_USEC_PER_SEC;
    bool painted = false;

    g_mutex_lock(&progress->lock);
    while (!progress->ended) {
        if (g_cond_wait_until(&progress->ending, &progress->lock, next) || progress->ended)
            continue;
        next = g_get_monotonic_time() + REPAINT_MICROSECONDS;
        paint(progress->activity, (g_get_monotonic_time() - start) / G_USEC_PER_SEC);
        painted = true;
    }
    g_mutex_unlock(&progress->lock);
    if (painted)
        fputs("\033[K", stderr);
    return NULL;
}

Progress *progress_start(const char *activity)
{
    if (!has_terminal())
        return NULL;

    Progress *progress = g_new0(Progress, 1);
    sigset_t all, before;

    progress->activity = g_strdup(activity);
    g_mutex_init(&progress->lock);
    g_cond_init(&progress->ending);

    /* Signals are for the main thread, which waits for them. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    progress->painter = g_thread_new("progress", keep_painting, progress);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return progress;
}

void progress_update(Progress *progress, const char *format, ...)
{
    va_list arguments;

    if (!progress)
        return;
    g_mutex_lock(&progress->lock);
    g_free(progress->activity);
    va_start(arguments, format);
    progress->activity = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_mutex_unlock(&progress->lock);
}

void progress_end(Progress *progress)
{
    if (!progress)
        return;
    g_mutex_lock(&progress->lock);
    progress->ended = true;
    g_cond_signal(&progress->ending);
    g_mutex_unlock(&progress->lock);
    g_thread_join(progress->painter);
    g_mutex_clear(&progress->lock);
    g_cond_clear(&progress->ending);
    g_free(progress->activity);
    g_free(progress);
}
