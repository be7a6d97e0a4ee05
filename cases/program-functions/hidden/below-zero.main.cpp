#include <cstdio>
#include "arrays.h"

int main()
{
    int values[] = {-8, -3, -5};
    printf("largest of -8 -3 -5: %d\n", largest(values, 3));
}
