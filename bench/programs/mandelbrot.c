// Sums the escape times of a square grid of points.
#include "common.h"

static long escape_time(double real, double imaginary) {
    double x = 0, y = 0;
    for (long time = 0; time < 200; time++) {
        if (x * x + y * y > 4) return time;
        double next_x = x * x - y * y + real;
        y = 2 * x * y + imaginary;
        x = next_x;
    }
    return 200;
}

int main(int, char **arguments) {
    long size = atol(arguments[1]), total = 0;
    double scale = 2.0 / size;
    for (long row = 0; row < size; row++) {
        for (long column = 0; column < size; column++) {
            total += escape_time(column * scale - 1.5, row * scale - 1.0);
        }
    }
    printf("%ld\n", total);
}
