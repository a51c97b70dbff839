int main() {
  if (__VERIFIER_nondet_int() == 42)
    reach_error();
}
