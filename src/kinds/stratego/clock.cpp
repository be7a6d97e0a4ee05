// A clock that starts at the second in GRIDGRADE_CLOCK, for a student's program.
//
// It moves only when it is read or slept on, so one starting second gives one output. Every
// replacement is weak, so that a student's own `time` or `sleep` still links, and is named by an
// assembler label, so that it need not match the declaration in any C library's headers.

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

#define QUOTE(text) #text
#define QUOTE_VALUE(macro) QUOTE(macro)
#define REPLACE(type, name, parameters)                                          \
    extern "C" __attribute__((weak)) type gridgrade_##name parameters            \
        __asm__(QUOTE_VALUE(__USER_LABEL_PREFIX__) #name);                       \
    type gridgrade_##name parameters

namespace {

typedef long long Nanoseconds;
const Nanoseconds SECOND = 1000000000;

// The first reads fall within one second, as on a real machine, so that seeding once for each
// side gives two equal armies. A program that reads more often is waiting for the time to change.
// Neither step is round, or a seed taken from the microseconds would repeat.
const int UNHURRIED_READS = 200;
const Nanoseconds SHORT_STEP = 10007;
const Nanoseconds LONG_STEP = 123456791;

// The largest id that Linux gives out: a signal sent to a made-up one above it reaches nobody.
const int LAST_REAL_PID = 4194304;

Nanoseconds start, elapsed;
unsigned long long scatter;
int reads;

// Called on first use, since a student's global may be initialised from the clock.
void wind_up() {
    if (start != 0) return;
    const char* setting = getenv("GRIDGRADE_CLOCK");
    const long long second = setting ? strtoll(setting, 0, 10) : 1;
    scatter = second * 0x9e3779b97f4a7c15ULL;
    scatter = (scatter ^ scatter >> 31) * 0xbf58476d1ce4e5b9ULL >> 8;
    start = second * SECOND + scatter % (SECOND * 9 / 10);
}

Nanoseconds read_clock() {
    wind_up();
    if (reads < UNHURRIED_READS) ++reads;
    elapsed += reads < UNHURRIED_READS ? SHORT_STEP : LONG_STEP;
    return start + elapsed;
}

Nanoseconds read_processor_time() {
    const Nanoseconds now = read_clock();
    return now - start + scatter % SECOND;
}

Nanoseconds length(const timespec* span) { return span->tv_sec * SECOND + span->tv_nsec; }

void fill(timespec* target, Nanoseconds value) {
    target->tv_sec = value / SECOND;
    target->tv_nsec = value % SECOND;
}

// For a program already seen to crash or never end: its lines leave at once, as on a terminal,
// and SIGPROF ends it after so many microseconds of processor time.
__attribute__((constructor)) void cut_short_if_asked() {
    const char* setting = getenv("GRIDGRADE_CUT_SHORT");
    if (!setting) return;
    setvbuf(stdout, 0, _IOLBF, BUFSIZ);
    itimerval timer = itimerval();
    timer.it_value.tv_usec = strtol(setting, 0, 10);
    setitimer(ITIMER_PROF, &timer, 0);
}

}  // namespace

REPLACE(time_t, time, (time_t* copy)) {
    const time_t now = read_clock() / SECOND;
    if (copy) *copy = now;
    return now;
}

REPLACE(int, gettimeofday, (timeval* target, void*)) {
    const Nanoseconds now = read_clock();
    if (target) {
        target->tv_sec = now / SECOND;
        target->tv_usec = now % SECOND / 1000;
    }
    return 0;
}

REPLACE(int, clock_gettime, (clockid_t which, timespec* target)) {
    const bool processor = which == CLOCK_PROCESS_CPUTIME_ID || which == CLOCK_THREAD_CPUTIME_ID;
    fill(target, processor ? read_processor_time() : read_clock());
    return 0;
}

REPLACE(int, timespec_get, (timespec* target, int base)) {
    fill(target, read_clock());
    return base;
}

REPLACE(clock_t, clock, ()) { return read_processor_time() / (SECOND / CLOCKS_PER_SEC); }

// `abort` and `raise` ask the kernel, not this function.
REPLACE(int, getpid, ()) {
    wind_up();
    return LAST_REAL_PID + 1 + scatter % 100000007;
}

REPLACE(unsigned, sleep, (unsigned seconds)) {
    elapsed += seconds * SECOND;
    return 0;
}

REPLACE(int, usleep, (unsigned microseconds)) {
    elapsed += microseconds * 1000LL;
    return 0;
}

REPLACE(int, nanosleep, (const timespec* span, timespec*)) {
    elapsed += length(span);
    return 0;
}

REPLACE(int, clock_nanosleep, (clockid_t, int until, const timespec* span, timespec*)) {
    const Nanoseconds wait = length(span) - (until ? read_clock() : 0);
    if (wait > 0) elapsed += wait;
    return 0;
}

// A careful program colours its output only on a terminal, which is where it is meant to run.
REPLACE(int, isatty, (int descriptor)) {
    if (descriptor != 1) errno = ENOTTY;
    return descriptor == 1;
}
