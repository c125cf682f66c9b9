/* One of each thing that can be translated. */
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define SHIFTED (1u << 31)
#define LEAST INT64_MIN
#define MOST UINT64_MAX
#define LETTER 'a'
#define THIRD (1.0f / 3)
#define TINY -2.5e-300
#define ENDLESS __builtin_inf()
#define GREETING "caf\xc3\xa9 {" "\"\\\t"
#define lower_case sizeof(struct mixed)

typedef enum { DOWN = -1, LEVEL, UP } slope;
enum __attribute__((packed)) small { FEW = 200 };
enum { WIDE = 0x100000000 };
#define UP UP

typedef struct { float x, y; } point;
typedef int combine(int, int);
typedef struct hidden *handle;
union either { double real; char bytes[12]; };

struct mixed {
    char type;
    short grid[2][3];
    struct { bool Set; int64_t self; } inner[2];
    enum small few;
    union either either;
    struct timespec when;
    combine *step;
    struct mixed *next;
    uint8_t last;
};

struct Option { int match, Match; };
int Option(struct Option in);
void fill(struct mixed *);
point SCALE_Point(point, float by);
int fold(const int values[], int count, combine step);
combine *chooser(slope);
double sum(int count, ...);
handle no_handle(void);
int renamed(void) __asm__("other_symbol");
