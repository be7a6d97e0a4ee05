// Keeps threads from using up the limit on address space with memory that they never touch.

#ifdef __GLIBC__
#include <malloc.h>
#endif

// A stack is reserved whole, so the soft limit grows by one, into room that the launcher leaves for
// this. The launcher holds the memory that is really in use to the pack's limit.
static void prepare_thread(void) {
    static int reserved_stacks;
    struct rlimit space, stack;
    count_threads(1, 0);
#ifdef M_ARENA_MAX
    // Each further arena would reserve 64 MB.
    mallopt(M_ARENA_MAX, 1);
#endif
    pthread_mutex_lock(&sleep_lock);
    if (reserved_stacks < threads && getrlimit(RLIMIT_AS, &space) == 0 && getrlimit(RLIMIT_STACK, &stack) == 0 &&
        space.rlim_cur != RLIM_INFINITY) {
        space.rlim_cur += stack.rlim_cur + (64 << 10);
        setrlimit(RLIMIT_AS, &space);
        ++reserved_stacks;
    }
    pthread_mutex_unlock(&sleep_lock);
}

static int started_thread(int error) {
    if (error) {
        count_threads(-1, 0);
        report_denial(THREAD);
    }
    return error;
}

static int joined_thread(int error) {
    count_threads(error ? 0 : -1, -1);
    return error;
}

REPLACE(int, pthread_create, (void* thread, void* attributes, void* work, void* argument)) {
    prepare_thread();
    return started_thread(REAL(int, pthread_create, (void*, void*, void*, void*))(thread, attributes, work, argument));
}

REPLACE(int, pthread_join, (pthread_t thread, void* result)) {
    count_threads(0, 1);
    return joined_thread(REAL(int, pthread_join, (pthread_t, void*))(thread, result));
}

REPLACE(int, thrd_create, (void* thread, void* work, void* argument)) {
    prepare_thread();
    return started_thread(REAL(int, thrd_create, (void*, void*, void*))(thread, work, argument));
}

REPLACE(int, thrd_join, (pthread_t thread, void* result)) {
    count_threads(0, 1);
    return joined_thread(REAL(int, thrd_join, (pthread_t, void*))(thread, result));
}
