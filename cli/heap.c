#include "cli/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

enum : size_t { LARGE_ARRAY = 128 << 10, HUGE_PAGE = 2 << 20, HUGE_PAGE_HEAP = 48 << 20 };

/* On small pages, page faults take a quarter of the time of a large check. */
static void start_with_huge_pages(void) {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    char *room = malloc(HUGE_PAGE_HEAP);
    size_t skip = -(uintptr_t)room % HUGE_PAGE;
    if (room)
        madvise(room + skip, HUGE_PAGE_HEAP - HUGE_PAGE, MADV_HUGEPAGE);
    free(room);
    mallopt(M_MMAP_MAX, INT_MAX);
}

void heap_prepare(size_t input_size) {
    if (input_size > HUGE_PAGE / 2)
        start_with_huge_pages();
    /* What does not fit that heap is mapped, and so grows without a copy. Left to itself, glibc would raise this limit
     * when a file's text is freed. */
    mallopt(M_MMAP_THRESHOLD, LARGE_ARRAY);
}
