//! Moves five bodies under gravity for the given number of steps.
#![allow(clippy::needless_range_loop)]

struct Body {
    position: [f64; 3],
    velocity: [f64; 3],
    mass: f64,
}

fn energy(bodies: &[Body]) -> f64 {
    let mut total = 0.0;
    for (i, a) in bodies.iter().enumerate() {
        total += 0.5 * a.mass * a.velocity.iter().map(|v| v * v).sum::<f64>();
        for b in &bodies[i + 1..] {
            let square: f64 = (0..3).map(|k| (a.position[k] - b.position[k]).powi(2)).sum();
            total -= a.mass * b.mass / square.sqrt();
        }
    }
    total
}

fn advance(bodies: &mut [Body], step: f64) {
    for i in 0..bodies.len() {
        for j in i + 1..bodies.len() {
            let mut delta = [0.0; 3];
            for k in 0..3 {
                delta[k] = bodies[i].position[k] - bodies[j].position[k];
            }
            let square = delta[0] * delta[0] + delta[1] * delta[1] + delta[2] * delta[2];
            let pull = step / (square * square.sqrt());
            for k in 0..3 {
                bodies[i].velocity[k] -= delta[k] * bodies[j].mass * pull;
                bodies[j].velocity[k] += delta[k] * bodies[i].mass * pull;
            }
        }
    }
    for body in bodies {
        for k in 0..3 {
            body.position[k] += step * body.velocity[k];
        }
    }
}

fn main() {
    let steps: usize = std::env::args().nth(1).unwrap().parse().unwrap();
    let mut bodies = vec![Body { position: [0.0; 3], velocity: [0.0; 3], mass: 40.0 }];
    for i in 1..5 {
        let radius = 5.0 * i as f64;
        let velocity = [0.0, (40.0 / radius).sqrt(), 0.1];
        bodies.push(Body { position: [radius, 0.0, 0.0], velocity, mass: 0.01 });
    }
    println!("{:.9}", energy(&bodies));
    for _ in 0..steps {
        advance(&mut bodies, 0.01);
    }
    println!("{:.9}", energy(&bodies));
}
