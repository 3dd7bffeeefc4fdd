// One 32×32 tile of a matrix product, by a block of 1,024 threads. `in` holds n pairs of tiles, one of A and one of B.
// Each element is loaded from global memory once and read from shared memory 32 times.
extern "C" __global__ void matmul(const float* in, float* out, int n) {
  __shared__ __align__(16) float a[32][32];
  __shared__ float b[32][32];
  const unsigned row = threadIdx.x / 32, column = threadIdx.x % 32;
  const float* tiles = in + threadIdx.x;
  float sum = 0;
#pragma unroll 1
  for (int i = 0; i < n; ++i, tiles += 2048) {
    a[row][column] = tiles[0];
    b[row][column] = tiles[1024];
    __syncthreads();
    // A warp is a row: its lanes read the same element of a, which is a broadcast, and neighbouring ones of b.
    for (int k = 0; k < 32; ++k) sum += a[row][k] * b[k][column];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}
