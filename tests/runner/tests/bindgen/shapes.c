#include "shapes.h"
#include <stdarg.h>

static int subtract(int a, int b) { return a - b; }
int Option(struct Option in) { return in.match * 10 + in.Match; }
point SCALE_Point(point p, float by) { return (point){p.x * by, p.y * by}; }
combine *chooser(slope s) { return s == DOWN ? subtract : 0; }
handle no_handle(void) { return 0; }
int renamed(void) { return 77; }

void fill(struct mixed *m) {
    *m = (struct mixed){-1, {{0}, {0, 0, 2}}, {{0}, {true, 3}}, FEW, {0}, {4, 5}, subtract, m, 6};
}

int fold(const int values[], int count, combine step) {
    int total = values[0];
    for (int i = 1; i < count; i++) total = step ? step(total, values[i]) : -1;
    return total;
}

double sum(int count, ...) {
    va_list list;
    double total = 0;
    va_start(list, count);
    while (count--) total += va_arg(list, double);
    va_end(list);
    return total;
}
