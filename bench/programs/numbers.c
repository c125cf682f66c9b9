// Writes integers and floats as text and reads them back.
#include "common.h"

int main(int, char **arguments) {
    long rounds = atol(arguments[1]), whole_sum = 0;
    uint64_t state = 1;
    double float_sum = 0;
    static char text[64 * 1000];
    for (long round = 0; round < rounds; round++) {
        char *end = text;
        for (int i = 0; i < 1000; i++) {
            uint64_t bits = next_random(&state);
            long whole = (long)(bits >> (state >> 60)) - 50000;
            double number = next_random(&state) / 7001.0;
            end += sprintf(end, "%ld %.3f %.17g\n", whole, number, number);
        }
        for (char *next = text; next < end; next++) {
            whole_sum += strtol(next, &next, 10);
            float_sum += strtod(next, &next);
            float_sum += strtod(next, &next);
        }
    }
    printf("%ld %.6f\n", whole_sum, float_sum);
}
