// A timed loop of 48 placeholders, which probe_patterns.py overwrites with machine code.
#include "../loops/timer.cuh"

LOOP(probe) {
  // Claims registers for the probes, and is done with them before the loop.
  float x[48];
  t.load(x);
#pragma unroll 1
  for (int i = 0; i < t.iterations % 2; ++i) EACH(k, 48) x[k] *= x[(k + 1) % 48];
  if (Timer::sum(x) == 1234) t.out[64] = 1;
  t.run([](int) { EACH(k, 48) asm volatile("pmevent 1;"); });
  t.keep(0.0f);
}
