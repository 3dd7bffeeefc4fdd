// Dot products of signed bytes, four to a word: 64 multiply-adds an iteration. The sums are the next iteration's
// inputs, as in a stack of layers, and so are the weights, so that nothing can be unpacked ahead of the loop.
__device__ int dotByBytes(int a, int b, int sum) {
  for (int shift = 0; shift < 32; shift += 8) sum += (signed char)(a >> shift) * (signed char)(b >> shift);
  return sum;
}

__device__ int dotByDp4a(int a, int b, int sum) {
#if __CUDA_ARCH__ >= 610
  return __dp4a(a, b, sum);
#else
  return dotByBytes(a, b, sum);  // the instruction came with compute capability 6.1
#endif
}

template <int (*Dot)(int, int, int)>
__device__ void dotProducts(const int* in, int* out, int n) {
  int words[8];
  for (int k = 0; k < 8; ++k) words[k] = in[8 * threadIdx.x + k];
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
#pragma unroll
    for (int k = 0; k < 16; ++k) words[k % 8] = Dot(words[(k + 1) % 8], words[(k + 4) % 8], words[k % 8]);
  }
  for (int k = 0; k < 8; ++k) out[8 * threadIdx.x + k] = words[k];
}

extern "C" __global__ void dot_scalar(const int* in, int* out, int n) {
  dotProducts<dotByBytes>(in, out, n);
}

extern "C" __global__ void dot_dp4a(const int* in, int* out, int n) {
  dotProducts<dotByDp4a>(in, out, n);
}
