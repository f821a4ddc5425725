/* Running other programs. Their input and output pass through files that live in memory and have
 * no name, so nothing is left behind and a compiler never sees half of its input. */
#include "driver/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/interrupts.h"
#include "driver/messages.h"
#include "support/file.h"

GStrv environment_with_threads(int threads)
{
    g_autofree char *count = g_strdup_printf("%d", threads);

    return g_environ_setenv(g_get_environ(), "OMP_NUM_THREADS", count, TRUE);
}

int open_stream(const GString *text, size_t length, bool *failed)
{
    if (!text)
        return -1;

    int descriptor = memfd_create("doall", MFD_CLOEXEC);
    if (descriptor < 0 || pwrite(descriptor, text->str, length, 0) != (ssize_t)length)
        *failed = true;
    return descriptor;
}

void close_stream(int descriptor, GString *into)
{
    if (descriptor < 0)
        return;
    if (into && lseek(descriptor, 0, SEEK_SET) == 0)
        read_descriptor(descriptor, into, SIZE_MAX);
    close(descriptor);
}

static void prepare_child(void *process)
{
    rlim_t most = ((const Process *)process)->most_bytes;

    admit_interrupts();
    if (most > 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, most});
    }
}

/* When the plain file last changed, in nanoseconds; 0 if there is none. */
static int64_t last_change(const char *path)
{
    struct stat file;

    if (!path || lstat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return 0;
    return file.st_ctim.tv_sec * INT64_C(1000000000) + file.st_ctim.tv_nsec;
}

static bool spawn_and_wait(const Process *process, const int streams[3])
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    G_GNUC_UNUSED g_auto(HeldInterrupts) held = hold_interrupts();
    /* Descriptors stay open, for those of make's job server. */
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                        G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                        (process->input ? 0 : G_SPAWN_CHILD_INHERITS_STDIN);
    GPid child;
    int status = 0;

    words_extend(words, process->words);
    g_ptr_array_add(words, NULL);
    char **line = (char **)words->pdata;
    if (process->show) {
        g_autofree char *joined = g_strjoinv(" ", line);
        fprintf(stderr, "%s\n", joined);
    }

    int64_t before = last_change(process->product), start = g_get_monotonic_time();
    if (!g_spawn_async_with_fds(process->folder, line, process->environment, flags, prepare_child,
                                (void *)process, &child, streams[0], streams[1], streams[2],
                                &error))
        return complain("cannot run '%s' %s", line[0], strrchr(error->message, '('));
    if (await_child(child, &status) && WIFSIGNALED(status))
        complain("%s was ended by a signal: %s", line[0], strsignal(WTERMSIG(status)));
    if (status != 0 && process->product && last_change(process->product) > before)
        unlink(process->product);
    if (process->status)
        *process->status = status;
    if (process->seconds)
        *process->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return status == 0;
}

bool process_run(const Process *process)
{
    bool failed = false;
    const int streams[] = {
        open_stream(process->input, process->input ? process->input->len : 0, &failed),
        open_stream(process->output, 0, &failed),
        open_stream(process->errors, 0, &failed),
    };
    bool succeeded = failed ? complain("cannot make a temporary file: %s", strerror(errno))
                            : spawn_and_wait(process, streams);

    close_stream(streams[0], NULL);
    close_stream(streams[1], process->output);
    close_stream(streams[2], process->errors);
    return succeeded;
}
