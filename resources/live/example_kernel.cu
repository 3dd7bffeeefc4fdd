// Device code. The longest inner loop runs.
__global__ void shade(float* out, int n) {
  unsigned seed = threadIdx.x;
  float sum = 0;
#pragma unroll 4
  for (int i = 0; i < n; ++i) {
    seed = seed * 1664525u + 1013904223u;
    float noise = (seed >> 8) * 0x1p-24f;
    sum += __expf(-noise) * noise;
  }
  out[threadIdx.x] = sum;
}
