/* Runs one test of a suite. Compile this file alone, with the program's folder after -I, and then
   run the first test with `TEST=1 ./a.out`. It needs GNU C, and names that are as on Linux. */
#ifndef PROGRAM
#define PROGRAM "@FILE@"
#endif
@MAIN@
#include PROGRAM

static const char **__cavil_tests[] = {
@TESTS@
  0,
};

/* No header is included, as the program may have its own copy of one. */
char *__cavil_getenv(const char *) __asm__("getenv");
unsigned long long __cavil_integer(const char *, char **, int) __asm__("strtoull");
float __cavil_float(const char *, char **) __asm__("strtof");
double __cavil_double(const char *, char **) __asm__("strtod");
void __cavil_exit(int) __asm__("exit");

static const char *__cavil_next(void) {
  static const char **next;
  if (!next) {
    const char *asked = __cavil_getenv("TEST");
    unsigned long long at = (asked ? __cavil_integer(asked, 0, 10) : 1) - 1;
    if (at >= sizeof __cavil_tests / sizeof *__cavil_tests - 1) {
      __builtin_puts("there is no such test");
      __cavil_exit(2);
    }
    next = __cavil_tests[at];
  }
  return *next ? *next++ : "0";
}

