// The example assignment: write these three functions. Put your own header in its place.

#ifndef ARRAYS_H
#define ARRAYS_H

// The largest of the values. There is at least one.
int largest(const int values[], int count);

// The mean of the values, or 0 if there are none.
double mean(const int values[], int count);

// Puts the values in the opposite order.
void reverseValues(int values[], int count);

#endif
