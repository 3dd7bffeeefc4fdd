// Which pipe an opcode takes: eight chains of it beside eight of an opcode whose pipe is known.
#include "../loops/timer.cuh"

#define BESIDE(name, ptx, otherPtx)                                                     \
  LOOP(name) {                                                                          \
    u32 x[8], y[8];                                                                     \
    t.load(x), t.load(y, 8);                                                            \
    t.run([&](int) {                                                                    \
      EACH(r, 3) EACH(k, 8) {                                                           \
        asm volatile(ptx : "+r"(x[k]));                                                 \
        asm volatile(otherPtx : "+r"(y[k]));                                            \
      }                                                                                 \
    });                                                                                 \
    t.keep(x, y);                                                                       \
  }

#define FFMA "{.reg .f32 c; mov.b32 c, %0; fma.rn.f32 c, c, c, 0f3F000000; mov.b32 %0, c;}"
#define IMAD "mad.lo.u32 %0, %0, %0, 77;"
#define SHIFT "shf.l.wrap.b32 %0, %0, %0, 7;"
#define UNPACK "{.reg .f16 a, b; .reg .f32 c; mov.b32 {a, b}, %0; cvt.f32.f16 c, b; mov.b32 %0, c;}"
#define COMPARE "{.reg .b32 c; mov.b32 c, 0x38003800; set.lt.f16x2.f16x2 %0, %0, c;}"

BESIDE(half_unpack_beside_ffma, UNPACK, FFMA)
BESIDE(half_unpack_beside_imad, UNPACK, IMAD)
BESIDE(half_compare_beside_ffma, COMPARE, FFMA)
BESIDE(half_compare_beside_shift, COMPARE, SHIFT)

LOOP(shared_atomic_chain) {
  __shared__ u32 counts[kMostThreads];
  u32 x = t.word(0);
  t.run([&](int) { EACH(k, 12) x = atomicAdd(&counts[threadIdx.x], x); });
  t.keep(x);
}
