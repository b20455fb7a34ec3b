#include "oracle/execution/isolate.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_JOBS = 64, CPU_SECONDS_PER_ITEM = 30, SECONDS_PER_ITEM = 600 };

/* A child sends each answer as its length, then its bytes. This length says that it ran out of memory. */
static constexpr uint32_t NO_MEMORY = UINT32_MAX;

struct worker {
    pid_t pid;
    uint32_t next, end; /* the items that it has yet to answer */
    struct ra_text received;
};

struct pool {
    const struct ra_task *task;
    struct ra_answers *answers;
    uint32_t handed_out, done, share;
    unsigned size;
    struct worker workers[MAX_JOBS];
    struct pollfd pipes[MAX_JOBS]; /* -1 for a worker with no process */
};

/* A crash must end the child quietly, whatever handlers the host has installed. */
static void detach_from_host(void) {
    static const int fatal[] = {SIGABRT, SIGBUS, SIGFPE,  SIGILL,  SIGSEGV,  SIGTRAP,
                                SIGPIPE, SIGINT, SIGTERM, SIGALRM, SIGVTALRM};
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    for (size_t i = 0; i < RA_COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0)
        return;
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    if (nowhere > STDERR_FILENO)
        close(nowhere);
}

static void send_or_quit(int output, const void *bytes, size_t length) {
    for (size_t sent = 0; sent < length;) {
        ssize_t count = write(output, (const char *)bytes + sent, length - sent);
        if (count < 0 && errno != EINTR)
            _exit(1);
        sent += count < 0 ? 0 : (size_t)count;
    }
}

[[noreturn]] static void serve(const struct ra_task *task, const struct worker *worker, int output) {
    /* A host that has closed its standard streams may have been given their numbers for the pipe. */
    output = fcntl(output, F_DUPFD, STDERR_FILENO + 1);
    detach_from_host();
    struct ra_text answer = {};
    for (uint32_t item = worker->next; item < worker->end; item++) {
        setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_PER_ITEM}, nullptr);
        alarm(SECONDS_PER_ITEM); /* it may wait on a lock that another of the host's threads held at the fork */
        ra_text_clear(&answer);
        task->answer(task->context, item, &answer);
        uint32_t length = answer.failed ? NO_MEMORY : answer.length;
        send_or_quit(output, &length, sizeof length);
        send_or_quit(output, answer.at, answer.length);
    }
    _exit(0);
}

static enum ra_status fail_to_start(struct ra_error *error, int cause) {
    return ra_fail(error, cause == ENOMEM ? RA_NO_MEMORY : RA_IO_ERROR, 0, "cannot run a worker process: %s",
                   strerror(cause));
}

/* Gives the worker a process, if there is anything left for it to do. */
static enum ra_status start(struct pool *pool, unsigned index, struct ra_error *error) {
    struct worker *worker = &pool->workers[index];
    if (worker->next == worker->end) {
        worker->next = pool->handed_out;
        worker->end = pool->handed_out += ra_min(pool->share, pool->task->count - pool->handed_out);
    }
    if (worker->next == worker->end)
        return RA_OK;
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_to_start(error, errno);
    worker->pid = fork();
    int cause = errno;
    if (worker->pid == 0) {
        close(ends[0]);
        serve(pool->task, worker, ends[1]);
    }
    close(ends[1]);
    if (worker->pid < 0) {
        close(ends[0]);
        return fail_to_start(error, cause);
    }
    ra_text_clear(&worker->received);
    pool->pipes[index].fd = ends[0];
    return RA_OK;
}

static void reap(struct pool *pool, unsigned index) {
    close(pool->pipes[index].fd);
    pool->pipes[index].fd = -1;
    while (waitpid(pool->workers[index].pid, nullptr, 0) < 0 && errno == EINTR)
        continue;
}

/* Files what a finished process sent. The first item that it left unanswered is the one that killed it. */
static bool file_answers(struct ra_answers *answers, struct worker *worker) {
    const struct ra_text *received = &worker->received;
    uint32_t length = 0;
    for (uint32_t at = 0; worker->next < worker->end && received->length - at >= sizeof length; at += length) {
        memcpy(&length, received->at + at, sizeof length);
        at += sizeof length;
        if (length == NO_MEMORY)
            return false;
        if (length > received->length - at)
            break;
        answers->items.at[worker->next++] = (struct ra_reply){true, answers->bytes.length, length};
        ra_text_append(&answers->bytes, received->at + at, length);
    }
    if (worker->next < worker->end)
        answers->items.at[worker->next++] = (struct ra_reply){};
    return !received->failed && !answers->bytes.failed;
}

static enum ra_status receive(struct pool *pool, unsigned index, struct ra_error *error) {
    char bytes[1 << 14];
    ssize_t count = read(pool->pipes[index].fd, bytes, sizeof bytes);
    if (count < 0)
        return errno == EINTR ? RA_OK : fail_to_start(error, errno);
    if (count > 0) {
        ra_text_append(&pool->workers[index].received, bytes, (size_t)count);
        return RA_OK;
    }
    reap(pool, index);
    struct worker *worker = &pool->workers[index];
    uint32_t first = worker->next;
    if (!file_answers(pool->answers, worker))
        return ra_fail_memory(error);
    pool->done += worker->next - first;
    if (pool->task->watch)
        pool->task->watch->now(pool->task->watch->context, pool->done, pool->task->count, nullptr);
    return start(pool, index, error);
}

static bool is_busy(const struct pool *pool) {
    for (unsigned i = 0; i < pool->size; i++)
        if (pool->pipes[i].fd >= 0)
            return true;
    return false;
}

static enum ra_status drain(struct pool *pool, struct ra_error *error) {
    enum ra_status status = RA_OK;
    for (unsigned i = 0; i < pool->size && status == RA_OK; i++)
        status = start(pool, i, error);
    while (status == RA_OK && is_busy(pool)) {
        if (poll(pool->pipes, pool->size, -1) < 0) {
            status = errno == EINTR ? RA_OK : fail_to_start(error, errno);
            continue;
        }
        for (unsigned i = 0; i < pool->size && status == RA_OK; i++)
            if (pool->pipes[i].revents)
                status = receive(pool, i, error);
    }
    return status;
}

enum ra_status ra_isolate(const struct ra_task *task, unsigned jobs, struct ra_answers *answers,
                          struct ra_error *error) {
    if (!ra_vec_resize(&answers->items, task->count))
        return ra_fail_memory(error);
    struct pool pool = {.task = task, .answers = answers, .size = ra_max(1, ra_min(jobs, MAX_JOBS))};
    /* A process costs as much as several items, so a small task stays in one. */
    uint32_t even_share = ra_max(task->count / pool.size + 1, task->per_process / 16);
    pool.share = ra_min(task->per_process, even_share);
    for (unsigned i = 0; i < pool.size; i++)
        pool.pipes[i] = (struct pollfd){.fd = -1, .events = POLLIN};

    enum ra_status status = drain(&pool, error);
    for (unsigned i = 0; i < pool.size; i++) {
        if (pool.pipes[i].fd >= 0) {
            kill(pool.workers[i].pid, SIGKILL);
            reap(&pool, i);
        }
        ra_text_free(&pool.workers[i].received);
    }
    return status;
}

void ra_answers_free(struct ra_answers *answers) {
    ra_vec_free(&answers->items);
    ra_text_free(&answers->bytes);
}
