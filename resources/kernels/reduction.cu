// The sum of each of n rows, by one block: within a warp by shuffles, then across the warps through shared memory.
__device__ float warpSum(float value) {
  for (int distance = 16; distance > 0; distance /= 2) value += __shfl_xor_sync(~0U, value, distance);
  return value;
}

extern "C" __global__ void reduction(const float* in, float* out, int n) {
  __shared__ float partial[32];
  if (threadIdx.x < 32) partial[threadIdx.x] = 0;
  __syncthreads();
  const float* row = in + threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < n; ++i, row += blockDim.x) {
    const float ofWarp = warpSum(*row);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = ofWarp;
    __syncthreads();
    const float total = warpSum(partial[threadIdx.x % 32]);
    if (threadIdx.x == 0) out[i] = total;
    __syncthreads();
  }
}
