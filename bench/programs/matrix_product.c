// Multiplies square matrices twice.
#include "common.h"

static double *multiply(const double *a, const double *b, long size) {
    double *product = calloc(size * size, sizeof *product);
    for (long i = 0; i < size; i++) {
        for (long k = 0; k < size; k++) {
            double factor = a[i * size + k];
            for (long j = 0; j < size; j++) product[i * size + j] += factor * b[k * size + j];
        }
    }
    return product;
}

int main(int, char **arguments) {
    long size = atol(arguments[1]);
    double *a = malloc(2 * size * size * sizeof *a), *b = a + size * size, sum = 0;
    for (long i = 0; i < size * size; i++) {
        a[i] = i % 17 / 16.0;
        b[i] = i % 13 / 8.0 - 0.75;
    }
    double *first = multiply(a, b, size), *product = multiply(first, b, size);
    for (long i = 0; i < size * size; i++) sum += product[i];
    printf("%.3f\n", sum);
    free(product);
    free(first);
    free(a);
}
