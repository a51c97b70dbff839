/* Tells triangles apart by their sides. It forgets one way for two sides to be equal. */
#include <assert.h>

extern int __VERIFIER_nondet_int(void);

enum { NONE, SCALENE, ISOSCELES, EQUILATERAL };

int kind(int a, int b, int c) {
  if (a <= 0 || b <= 0 || c <= 0 || a <= c - b || b <= a - c || c <= b - a)
    return NONE;
  if (a == b && b == c) {
    if (a != c)
      return NONE;
    return EQUILATERAL;
  }
  return a == b || b == c ? ISOSCELES : SCALENE;
}

int main(void) {
  int a = __VERIFIER_nondet_int();
  int b = __VERIFIER_nondet_int();
  int c = __VERIFIER_nondet_int();
  assert(kind(a, b, c) == kind(b, c, a));
  return 0;
}
