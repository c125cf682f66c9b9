// Finds the spectral norm of a corner of an infinite matrix by the power method.
#include "common.h"

static double element(long i, long j) { return 1.0 / ((i + j) * (i + j + 1) / 2 + i + 1); }

static void multiply(const double *vector, double *out, long size, bool is_transposed) {
    for (long i = 0; i < size; i++) {
        double sum = 0;
        for (long j = 0; j < size; j++) {
            sum += (is_transposed ? element(j, i) : element(i, j)) * vector[j];
        }
        out[i] = sum;
    }
}

static double dot(const double *a, const double *b, long size) {
    double sum = 0;
    for (long i = 0; i < size; i++) sum += a[i] * b[i];
    return sum;
}

int main(int, char **arguments) {
    long size = atol(arguments[1]);
    double *u = malloc(3 * size * sizeof *u), *v = u + size, *between = v + size;
    for (long i = 0; i < size; i++) u[i] = 1;
    for (int i = 0; i < 10; i++) {
        multiply(u, between, size, false);
        multiply(between, v, size, true);
        multiply(v, between, size, false);
        multiply(between, u, size, true);
    }
    printf("%.9f\n", sqrt(dot(u, v, size) / dot(v, v, size)));
    free(u);
}
