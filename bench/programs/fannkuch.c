// Counts the prefix reversals that bring 0 to the front, for every permutation.
#include "common.h"

static void swap(long *a, long *b) {
    long kept = *a;
    *a = *b;
    *b = kept;
}

static void reverse(long *first, long *last) {
    while (first < last) swap(first++, last--);
}

// Steps to the next permutation in lexicographic order, if there is one.
static bool advance(long *items, long size) {
    long i = size - 1, j = size - 1;
    while (i > 0 && items[i - 1] >= items[i]) i--;
    if (i == 0) return false;
    while (items[j] <= items[i - 1]) j--;
    swap(items + i - 1, items + j);
    reverse(items + i, items + size - 1);
    return true;
}

int main(int, char **arguments) {
    long size = atol(arguments[1]), items[size], stack[size], total = 0, most = 0;
    for (long i = 0; i < size; i++) items[i] = i;
    while (advance(items, size)) {
        memcpy(stack, items, sizeof items);
        long count = 0;
        for (; stack[0] != 0; count++) reverse(stack, stack + stack[0]);
        total += count;
        if (count > most) most = count;
    }
    printf("%ld %ld\n", total, most);
}
