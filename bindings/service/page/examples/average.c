#include <assert.h>

extern unsigned __VERIFIER_nondet_uint(void);

/* Is the middle of two positions always between them? */
int main(void) {
  unsigned low = __VERIFIER_nondet_uint();
  unsigned high = __VERIFIER_nondet_uint();
  if (low <= high) {
    unsigned middle = (low + high) / 2;
    assert(low <= middle && middle <= high);
  }
}
