#include <cstdio>
#include "arrays.h"

int main()
{
    int values[] = {2, 3, 3};
    printf("mean of 2 3 3: %f\n", mean(values, 3));
    printf("mean of nothing: %f\n", mean(values, 0));
}
