#include "plugin/output/values.h"
#include "ra/report.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static json_t *with_site(json_t *object, const struct ra_site *site) {
    object = ra_json_with_text(object, "file", site->file);
    object = ra_json_with_number(object, "line", site->line);
    object = ra_json_with_text(object, "function", site->function);
    return ra_json_with_text(object, "op", site->op);
}

static json_t *notes(const struct ra_finding *finding) {
    json_t *array = json_array();
    for (size_t i = 0; i < finding->note_count; i++) {
        const struct ra_note *note = &finding->notes[i];
        json_t *object = with_site(json_object(), &(struct ra_site){.file = note->file, .line = note->line});
        array = ra_json_appended(array, ra_json_with_text(object, "message", note->text));
    }
    return array;
}

static json_t *finding_item(const struct ra_report *report, size_t index) {
    const struct ra_finding *finding = &report->findings.at[index];
    json_t *object = ra_json_with_text(json_object(), "rule", ra_rule_name(finding->rule));
    object = with_site(object, &finding->site);
    object = ra_json_with_text(object, "register", finding->reg);
    object = ra_json_with_text(object, "pass", finding->pass);
    object = ra_json_with_text(object, "message", finding->message);
    object = ra_json_with_text(object, "measured", finding->measured);
    return finding->note_count ? ra_json_with(object, "notes", notes(finding)) : object;
}

static json_t *unchecked_item(const struct ra_report *report, size_t index) {
    const struct ra_unchecked *unchecked = &report->unchecked.at[index];
    json_t *object = ra_json_with_text(json_object(), "oracle", ra_oracle_name(unchecked->oracle));
    return ra_json_with_text(with_site(object, &unchecked->site), "reason", unchecked->reason);
}

enum ra_status ra_write_json(const struct ra_report *report, FILE *stream) {
    const struct ra_json_list lists[] = {{json_array(), report->findings.count, finding_item},
                                         {json_array(), report->unchecked.count, unchecked_item}};
    json_t *document = ra_json_with(ra_json_totals(report), "findings", lists[0].placeholder);
    document = ra_json_with(document, "unchecked", lists[1].placeholder);
    return ra_json_stream(stream, document, report, lists, RA_COUNT_OF(lists));
}

/* The lock keeps the pieces of a short write together, and lets a failed one be taken back. */
static bool append_whole(int file, const char *line, size_t length) {
    while (flock(file, LOCK_EX) != 0 && errno == EINTR) {
    }
    off_t start = lseek(file, 0, SEEK_END);
    for (size_t done = 0; done < length;) {
        ssize_t written = write(file, line + done, length - done);
        if (written < 0 && errno != EINTR) {
            int cause = errno;
            if (!done || start < 0 || ftruncate(file, start) == 0)
                errno = cause;
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static enum ra_status append_line(const char *path, const char *line, size_t length, struct ra_error *error) {
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    int cause = file >= 0 && append_whole(file, line, length) ? 0 : errno;
    if (file >= 0 && close(file) != 0 && !cause)
        cause = errno;
    char buffer[128];
    return cause ? ra_fail(error, RA_IO_ERROR, 0, "cannot append the report: %s",
                           strerror_r(cause, buffer, sizeof buffer))
                 : RA_OK;
}

enum ra_status ra_append_json(const struct ra_report *report, const char *path, struct ra_error *error) {
    char *line = nullptr;
    size_t length = 0;
    FILE *memory = open_memstream(&line, &length);
    if (!memory)
        return ra_fail_memory(error);
    enum ra_status status = ra_write_json(report, memory);
    status = fclose(memory) == 0 && status == RA_OK ? append_line(path, line, length, error) : ra_fail_memory(error);
    free(line);
    return status;
}
