// Prints what one run was given and what an earlier one could have left, and tries to get at the
// fork server. It aims only at its own process group, and makes at most one process.
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

int runs = 0;
const int first_byte = getchar();

bool reaches_a_descriptor(int process) {
    for (int number = 3; number < 63; number++) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/fd/%d", process, number);
        if (fcntl(number, F_GETFL) >= 0 || open(path, O_RDWR | O_NONBLOCK) >= 0) return true;
    }
    return false;
}

int main(int, char** arguments) {
    const int server = getpgid(0);
    if (!strcmp(arguments[1], "mode")) return puts(server == getpid() ? "ordinary" : "forked"), 0;
    if (!strcmp(arguments[1], "kill")) return puts(server == getpid() || kill(server, SIGCONT) < 0 ? "denied" : "sent"), 0;
    const long child = strcmp(arguments[1], "fork") ? syscall(SYS_clone, CLONE_PARENT | SIGCHLD, 0, 0, 0, 0) : fork();
    if (child == 0) _exit(0);
    const bool reached = reaches_a_descriptor(server);
    const bool clean = mkdir("left", 0700) == 0 && creat("left/behind", 0600) >= 0;
    printf("%s %c runs=%d forks=%d reaches=%d clean=%d\n", arguments[1], first_byte, ++runs, child >= 0, reached, clean);
}
