// Does the piece of ordinary work that its input names, and prints "ok" if it went as at home.
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <future>
#include <thread>

namespace fs = std::filesystem;
using namespace std::chrono;
using std::this_thread::sleep_for;

bool write_file(const char* path) {
    FILE* file = fopen(path, "w");
    return file && fputs("text", file) >= 0 && fclose(file) == 0;
}

bool folders() {
    fs::create_directories("logs/old");
    if (!write_file("logs/a")) return false;
    fs::rename("logs/a", "logs/old/b");
    fs::copy("logs", fs::temp_directory_path() / "copy", fs::copy_options::recursive);
    fs::resize_file("copy/old/b", 2);
    fs::permissions("copy/old/b", fs::perms::owner_all);
    fs::last_write_time("copy/old/b", fs::last_write_time("logs/old/b"));
    return fs::file_size("copy/old/b") == 2 && fs::space(".").capacity > 0 && fs::remove_all("logs") == 3 &&
           mkdir("plain", 0777) == 0 && rmdir("plain") == 0;
}

bool links() {
    if (!write_file("a")) return false;
    fs::create_symlink("a", "b");
    fs::create_hard_link("a", "c");
    return fs::file_size("b") == 4 && fs::hard_link_count("c") == 2;
}

bool temporary_files() {
    FILE* file = tmpfile();
    return file && fputc('x', file) == 'x' && fseek(file, 0, SEEK_SET) == 0 && fgetc(file) == 'x' &&
           write_file(tmpnam(nullptr));
}

bool sleeps() {
    const time_t start = time(nullptr);
    timespec span = {100, 0};
    timeval same = {100, 0};
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    sleep(100), usleep(100000000), nanosleep(&span, nullptr), clock_nanosleep(CLOCK_MONOTONIC, 0, &span, nullptr);
    select(0, nullptr, nullptr, nullptr, &same), poll(nullptr, 0, 100000);
    sleep_for(100s), std::this_thread::sleep_until(system_clock::now() + 100s);
    std::condition_variable().wait_for(lock, 100s);
    signal(SIGALRM, [](int) {}), alarm(100), pause();
    return time(nullptr) - start >= 999;
}

bool busy_waits() {
    for (const clock_t end = clock() + 30 * CLOCKS_PER_SEC; clock() < end;) continue;
    for (const time_t end = time(nullptr) + 30; time(nullptr) < end;) continue;
    return true;
}

bool many_threads() {
    std::atomic<int> started(0);
    std::thread all[100];
    for (auto& one : all) {
        one = std::thread([&] {
            for (std::string text(100, ++started); started < 100;) sleep_for(1s);
        });
    }
    for (auto& one : all) one.join();
    return true;
}

bool threads_in_order() {
    std::string order;
    std::thread late([&] { sleep_for(300s), order += 'c'; });
    std::thread early([&] { sleep_for(100s), order += 'a', sleep_for(100s), order += 'b'; });
    late.join(), early.join();
    return order == "abc";
}

bool futures() {
    std::async(std::launch::async, [] { sleep_for(100s); }).get();
    std::promise<int> never;
    std::mutex mutex;
    std::unique_lock<std::mutex> lock(mutex);
    std::condition_variable unused;
    return never.get_future().wait_for(10ms) == std::future_status::timeout &&
           !unused.wait_for(lock, 10ms, [] { return false; }) &&
           !unused.wait_until(lock, system_clock::now() + 10ms, [] { return false; });
}

int main() {
    char name[40] = "";
    scanf("%39s", name);
#define TRY(work) if (!strcmp(name, #work) && work()) puts("ok");
    TRY(folders) TRY(links) TRY(temporary_files) TRY(sleeps) TRY(busy_waits)
    TRY(many_threads) TRY(threads_in_order) TRY(futures)
}
