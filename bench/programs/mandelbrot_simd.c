// Sums the escape times of a square grid of points, four at a time with AVX2.
#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

static __m256i escape_times(__m256d real, __m256d imaginary) {
    __m256d x = _mm256_setzero_pd(), y = _mm256_setzero_pd();
    __m256i times = _mm256_setzero_si256();
    for (int time = 0; time < 200; time++) {
        __m256d xx = _mm256_mul_pd(x, x), yy = _mm256_mul_pd(y, y);
        __m256d is_inside = _mm256_cmp_pd(_mm256_add_pd(xx, yy), _mm256_set1_pd(4.0), _CMP_LE_OQ);
        if (_mm256_movemask_pd(is_inside) == 0) break;
        times = _mm256_sub_epi64(times, _mm256_castpd_si256(is_inside));
        y = _mm256_add_pd(_mm256_mul_pd(_mm256_mul_pd(_mm256_set1_pd(2.0), x), y), imaginary);
        x = _mm256_add_pd(_mm256_sub_pd(xx, yy), real);
    }
    return times;
}

int main(int count, char **arguments) {
    long size = atol(arguments[1]), total = 0;
    __m256d scale = _mm256_set1_pd(2.0 / size);
    for (long row = 0; row < size; row++) {
        __m256d imaginary =
            _mm256_sub_pd(_mm256_mul_pd(_mm256_set1_pd(row), scale), _mm256_set1_pd(1.0));
        for (long column = 0; column < size; column += 4) {
            __m256d columns = _mm256_add_pd(_mm256_set1_pd(column), _mm256_setr_pd(0, 1, 2, 3));
            __m256d real = _mm256_sub_pd(_mm256_mul_pd(columns, scale), _mm256_set1_pd(1.5));
            long times[4];
            _mm256_storeu_si256((__m256i *)times, escape_times(real, imaginary));
            total += times[0] + times[1] + times[2] + times[3];
        }
    }
    printf("%ld\n", total);
}
