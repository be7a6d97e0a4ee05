// Sleeps return at once, and move the clock instead.
//
// Threads may rely on sleeps for their order, so sleepers wake in turn, and time is skipped only
// while no thread has work to do.

// For how long the threads that neither sleep nor join must use no processor to count as blocked.
#define IDLE_SPAN (100 * MILLISECOND)
#define IDLE_CPU (2 * MILLISECOND)

struct Sleeper {
    Nanoseconds deadline;
    struct Sleeper* next;
};

static pthread_mutex_t sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t sleep_changed = PTHREAD_COND_INITIALIZER;
// Earliest first.
static struct Sleeper* sleepers;
// A thread counts until it has been joined.
static int threads = 1, waiting_threads;

static int real_timed_wait(pthread_cond_t* condition, pthread_mutex_t* lock, const struct timespec* deadline) {
    typedef int (*Wait)(pthread_cond_t*, pthread_mutex_t*, const struct timespec*);
#if defined(__GLIBC__) && defined(__x86_64__)
    // Before glibc 2.36, dlsym finds an older version that has another pthread_cond_t.
    const Wait wait = (Wait)dlvsym(RTLD_NEXT, "pthread_cond_timedwait", "GLIBC_2.3.2");
#else
    const Wait wait = (Wait)dlsym(RTLD_NEXT, "pthread_cond_timedwait");
#endif
    return wait(condition, lock, deadline);
}

static void count_threads(int started, int waiting) {
    pthread_mutex_lock(&sleep_lock);
    if (!first_thread_started) first_thread_started = real_time(CLOCK_MONOTONIC);
    threads += started;
    waiting_threads += waiting;
    if (waiting_threads >= threads) pthread_cond_broadcast(&sleep_changed);
    pthread_mutex_unlock(&sleep_lock);
}

static void sleep_among_threads(Nanoseconds span) {
    struct Sleeper self, **link = &sleepers;
    pthread_mutex_lock(&sleep_lock);
    self.deadline = elapsed() + span;
    while (*link && (*link)->deadline <= self.deadline) link = &(*link)->next;
    self.next = *link;
    *link = &self;
    ++waiting_threads;
    pthread_cond_broadcast(&sleep_changed);

    for (int idle = 0;;) {
        if (sleepers != &self) {
            pthread_cond_wait(&sleep_changed, &sleep_lock);
            idle = 0;
            continue;
        }
        const Nanoseconds left = self.deadline - elapsed();
        if (left <= 0 || idle || waiting_threads >= threads) {
            skip(left);
            break;
        }
        const Nanoseconds cpu = real_time(CLOCK_PROCESS_CPUTIME_ID);
        const struct timespec until = to_timespec(real_time(CLOCK_REALTIME) + (left < IDLE_SPAN ? left : IDLE_SPAN));
        idle = real_timed_wait(&sleep_changed, &sleep_lock, &until) == ETIMEDOUT &&
               real_time(CLOCK_PROCESS_CPUTIME_ID) - cpu < IDLE_CPU;
    }

    sleepers = self.next;
    --waiting_threads;
    pthread_cond_broadcast(&sleep_changed);
    pthread_mutex_unlock(&sleep_lock);
}

static int sleep_for(Nanoseconds span) {
    if (first_thread_started) {
        // Cancelled here, a thread would leave the lock held and its stack in the list.
        int state;
        pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
        sleep_among_threads(span);
        pthread_setcancelstate(state, &state);
        pthread_testcancel();
    } else {
        skip(span);
    }
    return 0;
}

static int sleep_until(clockid_t which, const struct timespec* deadline) {
    return sleep_for(from_timespec(deadline) - read_clock(which));
}

static Nanoseconds from_timeval(const struct timeval* time) {
    return time->tv_sec * SECOND + time->tv_usec * 1000LL;
}

REPLACE(unsigned, sleep, (unsigned seconds)) { return sleep_for(seconds * SECOND); }

REPLACE(int, usleep, (unsigned microseconds)) { return sleep_for(microseconds * 1000LL); }

REPLACE(int, nanosleep, (const struct timespec* span)) { return sleep_for(from_timespec(span)); }

REPLACE(int, thrd_sleep, (const struct timespec* span)) { return sleep_for(from_timespec(span)); }

REPLACE(int, clock_nanosleep, (clockid_t which, int is_deadline, const struct timespec* time)) {
    return is_deadline ? sleep_until(which, time) : sleep_for(from_timespec(time));
}

#ifndef ON_LINUX
DEFINE(void, _ZNSt3__111this_thread9sleep_forERKNS_6chrono8durationIxNS_5ratioILl1ELl1000000000EEEEE,
       (const Nanoseconds* span)) {
    sleep_for(*span);
}
#endif

REPLACE(int, select, (int count, void* reading, void* writing, void* failing, struct timeval* span)) {
    if (span && (count == 0 || !(reading || writing || failing))) return sleep_for(from_timeval(span));
    return REAL(int, select, (int, void*, void*, void*, struct timeval*))(count, reading, writing, failing, span);
}

REPLACE(int, pselect, (int count, void* reading, void* writing, void* failing, const struct timespec* span, void* mask)) {
    if (span && (count == 0 || !(reading || writing || failing))) return sleep_for(from_timespec(span));
    return REAL(int, pselect, (int, void*, void*, void*, const void*, void*))(count, reading, writing, failing, span, mask);
}

REPLACE(int, poll, (void* descriptors, unsigned count, int milliseconds)) {
    if (count == 0 && milliseconds >= 0) return sleep_for(milliseconds * MILLISECOND);
    return REAL(int, poll, (void*, unsigned long, int))(descriptors, count, milliseconds);
}

// After `alarm`, this is a sleep too.
REPLACE(int, pause, (void)) {
    struct itimerval timer;
    if (getitimer(ITIMER_REAL, &timer) != 0 || from_timeval(&timer.it_value) == 0) {
        return REAL(int, pause, (void))();
    }
    const Nanoseconds left = from_timeval(&timer.it_value);
    timer.it_value = timer.it_interval;
    setitimer(ITIMER_REAL, &timer, 0);
    sleep_for(left);
    REAL(int, raise, (int))(SIGALRM);
    errno = EINTR;
    return -1;
}

#ifdef ON_LINUX
#include <sys/syscall.h>

// A wait with a deadline can be ended by another thread, so it stays real. Its deadline was read
// from the program's clock, and the kernel needs it on the real one.
static struct timespec real_deadline(clockid_t which, const struct timespec* deadline) {
    const Nanoseconds left = from_timespec(deadline) - read_clock(which);
    return to_timespec(real_time(which) + (left > 0 ? left : 0));
}

REPLACE(int, pthread_cond_timedwait, (pthread_cond_t* condition, pthread_mutex_t* lock, const struct timespec* deadline)) {
    if (!first_thread_started) return sleep_until(CLOCK_REALTIME, deadline), ETIMEDOUT;
    // The condition may be on the monotonic clock, so the deadline is only moved.
    const Nanoseconds ahead = read_clock(CLOCK_REALTIME) - real_time(CLOCK_REALTIME);
    const Nanoseconds moved = from_timespec(deadline) - ahead;
    const struct timespec real = to_timespec(moved > 0 ? moved : 0);
    return real_timed_wait(condition, lock, &real);
}

REPLACE(int, pthread_cond_clockwait, (void* condition, void* lock, clockid_t which, const struct timespec* deadline)) {
    if (!first_thread_started) return sleep_until(which, deadline), ETIMEDOUT;
    const struct timespec real = real_deadline(which, deadline);
    return REAL(int, pthread_cond_clockwait, (void*, void*, clockid_t, const void*))(condition, lock, which, &real);
}

#define TIMED_LOCK(timed, clocked)                                                            \
    REPLACE(int, timed, (void* lock, const struct timespec* deadline)) {                      \
        const struct timespec real = real_deadline(CLOCK_REALTIME, deadline);                 \
        return REAL(int, timed, (void*, const void*))(lock, &real);                           \
    }                                                                                         \
    REPLACE(int, clocked, (void* lock, clockid_t which, const struct timespec* deadline)) {   \
        const struct timespec real = real_deadline(which, deadline);                          \
        return REAL(int, clocked, (void*, clockid_t, const void*))(lock, which, &real);       \
    }
TIMED_LOCK(pthread_mutex_timedlock, pthread_mutex_clocklock)
TIMED_LOCK(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock)
TIMED_LOCK(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock)
TIMED_LOCK(sem_timedwait, sem_clockwait)

// libstdc++ waits for a future through this.
REPLACE(long, syscall, (long number, long a, long b, long c, long d, long e, long f)) {
    enum { FUTEX_COMMAND = 127, FUTEX_WAIT_UNTIL = 9, FUTEX_REALTIME = 256 };
    struct timespec real;
    if (number == SYS_futex && (b & FUTEX_COMMAND) == FUTEX_WAIT_UNTIL && d) {
        real = real_deadline(b & FUTEX_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC, (struct timespec*)d);
        d = (long)&real;
    }
    return REAL(long, syscall, (long, ...))(number, a, b, c, d, e, f);
}
#endif
