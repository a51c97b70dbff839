/* A lock that opens after three right turns of a dial, as an SV-COMP task. */
extern void abort(void);
extern unsigned __VERIFIER_nondet_uint(void);
void reach_error(void) { abort(); }

int main(void) {
  unsigned right = 0, code = 7;
  for (int turn = 0; turn < 4; turn++) {
    unsigned dial = __VERIFIER_nondet_uint();
    right = dial * 3 == code ? right + 1 : 0;
    code = code * 31 + 5;
    if (right == 3)
      reach_error();
  }
  return 0;
}
