//! Records pass between Osier and a real C compiler's code as the platform's ABI says.
use crate::{Project, finish, with_both_compilers};
use std::process::Command;

with_both_compilers!(records_pass_by_value);

const LIBRARY: &str = "
typedef struct { float x, y, z; } Floats;
typedef struct { double d; int i; } Mixed;
typedef struct { signed char c; float f; double d; } Packed;
typedef struct { long a, b, c; } Big;
typedef struct { long a, b; } Two;
Floats scale(Floats v, float k) { return (Floats){v.x * k, v.y * k, v.z * k}; }
Mixed mix(Packed a, Big b, signed char n) { return (Mixed){a.d + a.f + b.c, a.c + n}; }
long crowded(long a, long b, long c, long d, long e, Two t, long f) {
    return a + b + c + d + e + t.a * 100 + t.b * 1000 + f * 10000;
}
Big back(Big (*f)(Floats, Mixed, Big, Two)) {
    return f((Floats){1, 2, 3}, (Mixed){4.5, 6}, (Big){7, 8, 9}, (Two){10, 11});
}
Packed exported(Floats v);
double use_export(void) { Packed r = exported((Floats){1, 2, 3}); return r.c + r.f + r.d; }
";

const PROGRAM: &str = "unsafe module;
@repr(c) record Floats { x: f32, y: f32, z: f32 }
@repr(c) record Mixed { d: f64, i: i32 }
@repr(c) record Packed { c: i8, f: f32, d: f64 }
@repr(c) record Big { a: i64, b: i64, c: i64 }
@repr(c) record Two { a: i64, b: i64 }
extern fn scale(v: Floats, k: f32) -> Floats;
extern fn mix(a: Packed, b: Big, n: i8) -> Mixed;
extern fn crowded(a: i64, b: i64, c: i64, d: i64, e: i64, t: Two, f: i64) -> i64;
extern fn back(f: fn(Floats, Mixed, Big, Two) -> Big) -> Big;
extern fn use_export() -> f64;
export fn exported(v: Floats) -> Packed { Packed { c: -1, f: v.y, d: v.z as f64 * 10.0 } }
fn main() {
    unsafe {
        let Floats { x, y, z } = scale(Floats { x: 1.0, y: 2.0, z: 3.0 }, 0.5);
        let Mixed { d, i } = mix(Packed { c: 1, f: 2.0, d: 0.25 }, Big { a: 1, b: 2, c: 3 }, -4);
        assert_eq((x, y, z, d, i), (0.5, 1.0, 1.5, 5.25, -3));
        assert_eq((crowded(1, 1, 1, 1, 1, Two { a: 2, b: 3 }, 4), use_export()), (43205, 31.0));
        let Big { a, b, c } = back(|v, m, b, t| {
            Big { a: (v.x + v.z) as i64, b: (m.d * 2.0) as i64 + m.i as i64, c: b.c + t.b }
        });
        assert_eq((a, b, c), (4, 15, 20));
    }
}
";

fn records_pass_by_value(compiler: &str) {
    let project = Project::new(compiler, PROGRAM);
    project.write("records.c", LIBRARY);
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-fPIC", "records.c", "-o", "librecords.so"]).current_dir(project.path(""));
    finish(&mut cc, 0);
    for flags in [&[][..], &["--release"]] {
        let mut build = project.compiler(&["build", "main.osr", "-l", "records", "-o", "out"]);
        finish(build.args(flags).env("LIBRARY_PATH", project.path("")), 0);
        finish(Command::new(project.path("out")).env("LD_LIBRARY_PATH", project.path("")), 0);
    }
}
