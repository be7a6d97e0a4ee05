// Sends what the sanitizers find to the report, where the program's own output cannot pass for it.

#ifndef GRIDGRADE_PRELOAD
// Null in a program that is not sanitized.
#define SANITIZER(type, name, parameters) ((type(*) parameters)dlsym(RTLD_DEFAULT, #name))

__attribute__((constructor(101))) static void redirect_sanitizer(void) {
    if (!getenv("ASAN_OPTIONS")) return;
    void (*set_report_fd)(void*) = SANITIZER(void, __sanitizer_set_report_fd, (void*));
    if (set_report_fd) set_report_fd((void*)REPORT_FD);
}

// What the compiler passes for an index that is out of bounds, as in libubsan's ubsan_handlers.h.
struct CheckedType {
    unsigned short kind, is_signed : 1, log_bits : 15;
    char name[1];
};
struct CheckedIndex {
    const char* file;
    unsigned line, column;
    const struct CheckedType *array, *index;
};

// GCC keeps this in a second library, which can only write to standard error. Clang's own stays.
REPLACE(void, __ubsan_handle_out_of_bounds_abort, (const struct CheckedIndex* check, unsigned long value)) {
    static char text[2048];
    const int spare_bits = check->index->is_signed && check->index->log_bits < 6 ? 64 - (1 << check->index->log_bits) : 0;
    snprintf(text, sizeof text, "%s:%u:%u: runtime error: index %ld out of bounds for type %s\n", check->file,
             check->line, check->column, (long)(value << spare_bits) >> spare_bits, check->array->name);
    report(text);
    _exit(1);
}

static void fail_library_assertion(void) {
    void (*print_stack_trace)(void) = SANITIZER(void, __sanitizer_print_stack_trace, (void));
    if (print_stack_trace) {
        report("library assertion\n");
        print_stack_trace();
        _exit(1);
    }
    abort();
}

// std::__glibcxx_assert_fail
REPLACE(void, _ZSt21__glibcxx_assert_failPKciS0_S0_, (const char* file, int line, const char* function, const char* condition)) {
    if (file && function && condition) {
        fprintf(stderr, "%s:%d: %s: Assertion '%s' failed.\n", file, line, function, condition);
    }
    fail_library_assertion();
}

// std::__libcpp_verbose_abort
REPLACE(void, _ZNSt3__122__libcpp_verbose_abortEPKcz, (void)) { fail_library_assertion(); }
#endif
