// Prints one valid input. gridgrade runs it as `generate SEED SIZE`, with SIZE from 1 to 100.
//
// One seed and size must always give one input, and size 1 should give the smallest inputs.

#include <cstdio>
#include <cstdlib>

int main(int argc, char* argv[])
{
    if (argc != 3) return 2;
    srand(atoi(argv[1]));
    int size = atoi(argv[2]);

    int count = rand() % (size + 1);
    for (int i = 0; i < count; i++)
    {
        // In quarters, which a double holds exactly, and some below zero.
        printf("%g\n", (rand() % (8 * size + 1) - 4 * size) / 4.0);
    }
    return 0;
}
