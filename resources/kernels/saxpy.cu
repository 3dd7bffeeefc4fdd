// y = a x + y. A block goes through its stretch of the arrays, n elements for each thread.
extern "C" __global__ void saxpy(const float* __restrict__ x, float* __restrict__ y, int n) {
  const float a = 2.5F;
  size_t at = size_t(blockIdx.x) * n * blockDim.x + threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < n; ++i, at += blockDim.x) y[at] = a * x[at] + y[at];
}
