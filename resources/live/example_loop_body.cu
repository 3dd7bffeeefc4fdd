// One pass of a loop that Measure can time.
// f0..f7 are float, d0..d7 double, u0..u7
// unsigned and l0..l7 64-bit. There are also
// lane, warp, the counter i, shared[1024]
// and global[1 << 20].
#pragma unroll
for (int k = 0; k < 16; ++k) {
  f0 = f0 * f0 + 0.25f;
  f1 = f1 * f1 + 0.25f;
  u0 ^= u0 >> 3 | 1;
}
