// With GRIDGRADE_LEAKS, reports the blocks that a sanitized program never freed. LeakSanitizer
// would need ptrace.
//
// Each allocation is noted, and those that are still live after the last destructor are leaks,
// unless a library still points to them, as it does to the buffer of standard output.

#if defined(ON_LINUX) && defined(__GLIBC__) && !defined(GRIDGRADE_PRELOAD)
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>

// Later allocations go unwatched.
enum { MAX_BLOCKS = 2 << 20, MAX_SITES = 64, MAX_FRAMES = 16 };

struct Block {
    char* start;
    size_t size;
    int is_held;
    struct Block* next_to_scan;
};

// The leaks that have one stack trace.
struct Site {
    void* frames[MAX_FRAMES];
    size_t blocks;
};

static struct Block *blocks, *to_scan;
static size_t block_count;
static int is_watching;
// Where the stack ended when the program called `exit`, if what it points to is excused.
static char* stack_at_exit;

static void on_allocation(char* start, size_t size) {
    if (!is_watching) return;
    const size_t index = __atomic_fetch_add(&block_count, 1, __ATOMIC_RELAXED);
    (void)size;
    if (index < MAX_BLOCKS) blocks[index].start = start;
}

static void on_free(char* start) { (void)start; }

__attribute__((constructor(101))) static void watch_allocations(void) {
    if (!getenv("GRIDGRADE_LEAKS")) return;
    blocks = (struct Block*)mmap(0, MAX_BLOCKS * sizeof *blocks, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    is_watching = blocks != MAP_FAILED &&
                  SANITIZER(int, __sanitizer_install_malloc_and_free_hooks, (void (*)(char*, size_t), void (*)(char*)))(
                      on_allocation, on_free);
}

// `exit` skips the destructors of C++'s local variables, and after an error nobody need tidy up.
REPLACE(void, exit, (int status)) {
    if (status != 0 || IS_CPLUSPLUS) stack_at_exit = (char*)__builtin_frame_address(0);
    REAL(void, exit, (int))(status);
}

static int by_address(const void* left, const void* right) {
    const char *a = ((const struct Block*)left)->start, *b = ((const struct Block*)right)->start;
    return (a > b) - (a < b);
}

// Leaves each live block once, in order of address.
static void keep_live_blocks(void) {
    int (*is_live)(void*) = SANITIZER(int, __sanitizer_get_ownership, (void*));
    size_t (*size_of)(void*) = SANITIZER(size_t, __sanitizer_get_allocated_size, (void*));
    size_t live = 0, distinct = 0;
    for (size_t i = 0; i < block_count && i < MAX_BLOCKS; ++i) {
        if (is_live(blocks[i].start)) blocks[live++] = blocks[i];
    }
    qsort(blocks, live, sizeof *blocks, by_address);
    for (size_t i = 0; i < live; ++i) {
        if (distinct > 0 && blocks[distinct - 1].start == blocks[i].start) continue;
        blocks[distinct] = blocks[i];
        blocks[distinct++].size = size_of(blocks[i].start);
    }
    block_count = distinct;
}

static void hold(char* pointer) {
    size_t low = 0, high = block_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (blocks[middle].start <= pointer) low = middle + 1;
        else high = middle;
    }
    struct Block* block = low > 0 ? &blocks[low - 1] : 0;
    if (!block || block->is_held || pointer >= block->start + block->size) return;
    block->is_held = 1;
    block->next_to_scan = to_scan;
    to_scan = block;
}

static void scan(const char* start, size_t size) {
    char** word = (char**)(((size_t)start + sizeof *word - 1) & -sizeof *word);
    for (; (char*)(word + 1) <= start + size; ++word) hold(*word);
}

static int scan_library(struct dl_phdr_info* library, size_t size, void* unused) {
    (void)size, (void)unused;
    const char* name = strrchr(library->dlpi_name, '/');
    // The program itself has no name.
    if (!name || strstr(name, "san")) return 0;
    for (int i = 0; i < library->dlpi_phnum; ++i) {
        const ElfW(Phdr)* segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W) {
            scan((char*)(library->dlpi_addr + segment->p_vaddr), segment->p_memsz);
        } else if (segment->p_type == PT_TLS && library->dlpi_tls_data) {
            scan((char*)library->dlpi_tls_data, segment->p_memsz);
        }
    }
    return 0;
}

// The linker moves these from their library into a program that uses them.
static void scan_standard_streams(void) {
    static const char* const names[] = {
        "_ZSt3cin",       "_ZSt4cout",       "_ZSt4cerr",       "_ZSt4clog",       "_ZSt4wcin",       "_ZSt5wcout",
        "_ZNSt3__13cinE", "_ZNSt3__14coutE", "_ZNSt3__14cerrE", "_ZNSt3__14clogE", "_ZNSt3__14wcinE", "_ZNSt3__15wcoutE",
    };
    for (size_t i = 0; i < COUNT(names); ++i) {
        Dl_info place;
        void *stream = dlsym(RTLD_DEFAULT, names[i]), *symbol = 0;
        if (stream && dladdr1(stream, &place, &symbol, RTLD_DL_SYMENT) && symbol) {
            scan((char*)stream, ((ElfW(Sym)*)symbol)->st_size);
        }
    }
}

static void hold_reachable_blocks(void) {
    dl_iterate_phdr(scan_library, 0);
    scan_standard_streams();
    if (stack_at_exit) scan(stack_at_exit, *(char**)dlsym(RTLD_DEFAULT, "__libc_stack_end") - stack_at_exit);
    while (to_scan) {
        const struct Block* block = to_scan;
        to_scan = block->next_to_scan;
        scan(block->start, block->size);
    }
}

// The loader keeps a finished thread's storage for the next one.
static int is_from_loader(const struct Site* site) {
    Dl_info place;
    return dladdr(site->frames[1], &place) && (unsigned long)place.dli_fbase == getauxval(AT_BASE);
}

static void report_site(const struct Site* site) {
    char text[64 * (MAX_FRAMES + 1)];
    int length = sprintf(text, "leaked %lu\n", (unsigned long)site->blocks);
    for (int i = 0; i < MAX_FRAMES && site->frames[i]; ++i) {
        length += sprintf(text + length, "    #%d %p\n", i, site->frames[i]);
    }
    report(text);
}

static void report_unheld_blocks(void) {
    static struct Site sites[MAX_SITES];
    size_t (*stack_of)(void*, void**, size_t, int*) = SANITIZER(size_t, __asan_get_alloc_stack, (void*, void**, size_t, int*));
    size_t site_count = 0;
    for (size_t i = 0; i < block_count; ++i) {
        struct Site site = {{0}, 0};
        size_t known = 0;
        int thread;
        if (blocks[i].is_held) continue;
        stack_of(blocks[i].start, site.frames, MAX_FRAMES, &thread);
        while (known < site_count && memcmp(sites[known].frames, site.frames, sizeof site.frames) != 0) ++known;
        if (known == MAX_SITES) continue;
        if (known == site_count) sites[site_count++] = site;
        ++sites[known].blocks;
    }
    for (size_t i = 0; i < site_count; ++i) {
        if (!is_from_loader(&sites[i])) report_site(&sites[i]);
    }
}

// The lowest priority runs last, after the destructors of the program's globals.
__attribute__((destructor(101))) static void report_leaks(void) {
    if (!is_watching) return;
    is_watching = 0;
    // What a thread that still runs has in use cannot be told from a leak.
    if (threads == 1) {
        keep_live_blocks();
        hold_reachable_blocks();
        report_unheld_blocks();
    }
    report("leaks checked\n");
}
#endif
