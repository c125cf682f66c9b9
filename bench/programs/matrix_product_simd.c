// Multiplies square matrices in tiles of 4 rows and 8 columns, with AVX2 and FMA.
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

static double *multiply(const double *a, const double *b, long size) {
    double *product = malloc(size * size * sizeof(double));
    for (long j = 0; j < size; j += 8) {
        for (long i = 0; i < size; i += 4) {
            __m256d sums[4][2] = {0};
            for (long k = 0; k < size; k++) {
                __m256d low = _mm256_loadu_pd(&b[k * size + j]);
                __m256d high = _mm256_loadu_pd(&b[k * size + j + 4]);
                for (int row = 0; row < 4; row++) {
                    __m256d factor = _mm256_set1_pd(a[(i + row) * size + k]);
                    sums[row][0] = _mm256_fmadd_pd(factor, low, sums[row][0]);
                    sums[row][1] = _mm256_fmadd_pd(factor, high, sums[row][1]);
                }
            }
            for (int row = 0; row < 4; row++) {
                _mm256_storeu_pd(&product[(i + row) * size + j], sums[row][0]);
                _mm256_storeu_pd(&product[(i + row) * size + j + 4], sums[row][1]);
            }
        }
    }
    return product;
}

int main(int count, char **arguments) {
    long size = atol(arguments[1]);
    double *a = malloc(size * size * sizeof(double)), *b = malloc(size * size * sizeof(double));
    for (long i = 0; i < size * size; i++) {
        a[i] = (i % 17) / 16.0;
        b[i] = (i % 13) / 8.0 - 0.75;
    }
    double *product = multiply(multiply(a, b, size), b, size), sum = 0;
    for (long i = 0; i < size * size; i++) sum += product[i];
    printf("%.3f\n", sum);
}
