// Sorts integers, records by a key, and strings.
#include "common.h"

typedef struct { uint64_t price; long number; } Order;

static int by_value(const void *first, const void *second) {
    const uint64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

// The number breaks ties, as `qsort` need not be stable.
static int by_price(const void *first, const void *second) {
    const Order *a = first, *b = second;
    return a->price != b->price ? by_value(&a->price, &b->price) : a->number < b->number ? -1 : 1;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int main(int, char **arguments) {
    long count = atol(arguments[1]);
    uint64_t state = 1;
    for (int round = 0; round < 3; round++) {
        uint64_t *numbers = malloc(count * sizeof *numbers);
        for (long i = 0; i < count; i++) numbers[i] = next_random(&state);
        qsort(numbers, count, sizeof *numbers, by_value);
        Order *orders = malloc(count / 4 * sizeof *orders);
        for (long i = 0; i < count / 4; i++) orders[i] = (Order){next_random(&state) % 100000, i};
        qsort(orders, count / 4, sizeof *orders, by_price);
        char **names = malloc(count / 16 * sizeof *names), digits[24];
        for (long i = 0; i < count / 16; i++) {
            sprintf(digits, "%lu", next_random(&state));
            names[i] = strdup(digits);
        }
        qsort(names, count / 16, sizeof *names, by_text);
        printf("%lu %ld %s\n", numbers[count / 2], orders[count / 8].number, names[count / 32]);
        for (long i = 0; i < count / 16; i++) free(names[i]);
        free(names);
        free(orders);
        free(numbers);
    }
}
