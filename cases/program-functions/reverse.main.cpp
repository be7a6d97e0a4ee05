#include <cstdio>
#include "arrays.h"

int main()
{
    int values[] = {1, 2, 3, 4};
    reverseValues(values, 4);
    printf("1 2 3 4 reversed: %d %d %d %d\n", values[0], values[1], values[2], values[3]);
}
