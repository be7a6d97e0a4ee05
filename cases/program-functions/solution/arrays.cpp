#include "arrays.h"

int largest(const int values[], int count)
{
    int best = values[0];
    for (int i = 1; i < count; i++)
    {
        if (values[i] > best) best = values[i];
    }
    return best;
}

double mean(const int values[], int count)
{
    if (count == 0) return 0;
    double total = 0;
    for (int i = 0; i < count; i++)
    {
        total += values[i];
    }
    return total / count;
}

void reverseValues(int values[], int count)
{
    for (int i = 0; i < count / 2; i++)
    {
        int kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}
