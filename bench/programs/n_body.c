// Moves five bodies under gravity for the given number of steps.
#include "common.h"

typedef struct { double position[3], velocity[3], mass; } Body;

static double energy(const Body *bodies, int count) {
    double total = 0;
    for (int i = 0; i < count; i++) {
        const double *v = bodies[i].velocity;
        total += 0.5 * bodies[i].mass * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
        for (int j = i + 1; j < count; j++) {
            double square = 0;
            for (int k = 0; k < 3; k++) {
                square += pow(bodies[i].position[k] - bodies[j].position[k], 2);
            }
            total -= bodies[i].mass * bodies[j].mass / sqrt(square);
        }
    }
    return total;
}

static void advance(Body *bodies, int count, double step) {
    for (int i = 0; i < count; i++) {
        for (int j = i + 1; j < count; j++) {
            double delta[3];
            for (int k = 0; k < 3; k++) delta[k] = bodies[i].position[k] - bodies[j].position[k];
            double square = delta[0] * delta[0] + delta[1] * delta[1] + delta[2] * delta[2];
            double pull = step / (square * sqrt(square));
            for (int k = 0; k < 3; k++) {
                bodies[i].velocity[k] -= delta[k] * bodies[j].mass * pull;
                bodies[j].velocity[k] += delta[k] * bodies[i].mass * pull;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 3; k++) bodies[i].position[k] += step * bodies[i].velocity[k];
    }
}

int main(int, char **arguments) {
    long steps = atol(arguments[1]);
    Body bodies[5] = {{.mass = 40}};
    for (int i = 1; i < 5; i++) {
        bodies[i] = (Body){{5.0 * i, 0, 0}, {0, sqrt(40 / (5.0 * i)), 0.1}, 0.01};
    }
    printf("%.9f\n", energy(bodies, 5));
    for (long i = 0; i < steps; i++) advance(bodies, 5, 0.01);
    printf("%.9f\n", energy(bodies, 5));
}
