// Calls the student's `defense` as `PROGRAM BOARD OUTPUT`.
#include <cstdio>
#include <cstdlib>
#include <string>

static bool gridgrade_returned = false;

// The judge looks for this line, to tell the student that the handout forbids exit().
static void gridgrade_at_exit() {
    if (!gridgrade_returned) std::fputs("\ngridgrade: defense did not return\n", stderr);
}

int gridgrade_main(int gridgrade_count, char** gridgrade_arguments) {
    if (gridgrade_count != 3) return 2;
    std::string gridgrade_input = gridgrade_arguments[1];
    std::string gridgrade_output = gridgrade_arguments[2];
    std::atexit(gridgrade_at_exit);
    defense(gridgrade_input, gridgrade_output);
    gridgrade_returned = true;
    return 0;
}
