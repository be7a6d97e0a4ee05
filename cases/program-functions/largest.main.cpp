#include <cstdio>
#include "arrays.h"

int main()
{
    int first[] = {9, 4, 7}, second[] = {3, 8, 5}, last[] = {1, 2, 6};
    printf("largest of 9 4 7: %d\n", largest(first, 3));
    printf("largest of 3 8 5: %d\n", largest(second, 3));
    printf("largest of 1 2 6: %d\n", largest(last, 3));
}
