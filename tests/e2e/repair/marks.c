#include <stdio.h>

int largest(int marks[], int count) {
    int best = marks[0];
    for (int i = 1; i < count; i++) {
        if (marks[i] > best) {
            best = marks[i];
        }
    }
    return best;
}

int main(void) {
    int marks[20];
    int count = 0;
    int passed = 0;
    int mark = 0;
    while (scanf("%d", &mark) == 1) {
        marks[count] = mark;
        count++;
    }
    int total = 0;
    for (int i = 0; i < count; i++) {
        total += marks[i];
        if (marks[i] >= 50) {
            passed++;
        }
    }
    printf("Total: %d\n", total);
    printf("Passed: %d\n", passed);
    printf("Highest: %d\n", largest(marks, count));
    return 0;
}
