#include "cli/crash.h"

#include "ra/status.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_BAD_INPUT = 2, SIGNAL_STACK_SIZE = 64 << 10, LONGEST_PART = 400 };

static const struct {
    int number;
    const char *what;
} crashes[] = {{SIGSEGV, "crashed (SIGSEGV)"}, {SIGBUS, "crashed (SIGBUS)"},   {SIGFPE, "crashed (SIGFPE)"},
               {SIGILL, "crashed (SIGILL)"},   {SIGABRT, "crashed (SIGABRT)"}, {SIGTRAP, "crashed (SIGTRAP)"}};

static struct sigaction previous_actions[RA_COUNT_OF(crashes)];
static thread_local struct ra_site watched;
static thread_local volatile sig_atomic_t is_watching;
static thread_local bool has_signal_stack;
/* A callback that recurses without end leaves no room for the handler on the thread's own stack. */
static thread_local char signal_stack[SIGNAL_STACK_SIZE];

/* The heap may be broken, so the message is made without it. */
struct message {
    char text[6 * LONGEST_PART];
    size_t length;
};

static void put(struct message *message, const char *string) {
    for (size_t i = 0; string[i] && i < LONGEST_PART; i++)
        message->text[message->length++] = (char)(string[i] == '\t'                    ? ' '
                                                  : string[i] < ' ' || string[i] > '~' ? '?'
                                                                                       : string[i]);
}

static void put_line_number(struct message *message, uint32_t line) {
    char digits[16] = {};
    size_t first = sizeof digits - 1;
    for (; line; line /= 10)
        digits[--first] = (char)('0' + line % 10);
    digits[--first] = ':';
    put(message, digits + first);
}

static void report_and_exit(const char *what) {
    struct message message = {.length = 0};
    put(&message, watched.file ? watched.file : "racheck");
    if (watched.line)
        put_line_number(&message, watched.line);
    put(&message, ": error: the backend ");
    put(&message, what);
    if (watched.op || watched.function) {
        put(&message, watched.op ? " when given `" : " in function `");
        put(&message, watched.op ? watched.op : watched.function);
        put(&message, "`");
    }
    message.text[message.length++] = '\n';
    ssize_t written = write(STDERR_FILENO, message.text, message.length);
    (void)written;
    _exit(EXIT_BAD_INPUT);
}

static void on_crash(int number) {
    for (size_t i = 0; i < RA_COUNT_OF(crashes); i++) {
        if (crashes[i].number != number)
            continue;
        if (is_watching)
            report_and_exit(crashes[i].what);
        sigaction(number, &previous_actions[i], nullptr);
        raise(number);
    }
}

static void on_exit_call(void) {
    if (is_watching)
        report_and_exit("ended the process");
}

void crash_install(void) {
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < RA_COUNT_OF(crashes); i++)
        sigaction(crashes[i].number, &action, &previous_actions[i]);
    atexit(on_exit_call);
}

static void give_signal_stack(void) {
    stack_t stack;
    /* A sanitizer sets its own, and expects to find it there when the thread ends. */
    if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, nullptr);
    has_signal_stack = true;
}

void crash_watch(struct ra_site site) {
    if (!has_signal_stack)
        give_signal_stack();
    watched = site;
    is_watching = true;
}

void crash_unwatch(void) {
    is_watching = false;
}
