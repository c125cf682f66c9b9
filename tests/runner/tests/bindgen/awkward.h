/* One of each thing that cannot be translated. */
struct flags { unsigned ready : 1; char rest[5]; };
union number { int whole; double real; };
struct __attribute__((packed)) tight { char a; int b; };
struct wide { long double value; };
struct holder { union number number; };
struct nameless { union { int a; float b; }; };
long double precise(void);
static inline int twice(int n) { return 2 * n; }
void take(struct holder);
extern int counter;
int ancient();
void logger(int (*print)(const char *, ...));
__attribute__((ms_abi)) int foreign(int);
#define SQUARE(x) ((x) * (x))
#define OPEN {
#define NOWHERE ((void *)0)
#define HERE __LINE__
#define BYTES "\xff"
#define LIST 1, 2
#define HUGE_ONE ((__int128)1 << 100)
#define COUNTER counter
#define VIA_BRACE OPEN
#define VIA_COMMA LIST
#define SURVIVOR 7
#pragma pack(2)
struct pushed { short a; int b; };
