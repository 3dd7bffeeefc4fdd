// The frame of every timed loop: load the inputs, meet at a barrier, read the clock, loop, read the clock.
#pragma once

constexpr int kMostThreads = 1024;

struct Timer {
  const float* in;  // numbers from 0.5 to 1
  long long* out;   // each warp's start and end
  int iterations;

  __device__ float real(int index) const { return in[index * kMostThreads + threadIdx.x]; }
  __device__ unsigned word(int index) const { return __float_as_uint(real(index)); }
  __device__ unsigned long long wide(int index) const { return word(index) * 0x100000001ULL + word(index + 1); }

  template <typename T, int N>
  __device__ void load(T (&values)[N], int first = 0) const {
#pragma unroll
    for (int k = 0; k < N; ++k) values[k] = T(0.5) == 0 ? T(word(first + k)) : T(real(first + k));
  }

  template <typename T, int N>
  __device__ void fill(T (&shared)[N]) const {
#pragma unroll 1
    for (int k = threadIdx.x; k < N; k += blockDim.x) shared[k] = reinterpret_cast<const T*>(in)[k];
  }

  template <typename Body>
  __device__ __forceinline__ void run(Body body) {
    __syncthreads();
    start = clock64();
#pragma unroll 1
    for (int i = 0; i < iterations; ++i) body(i);
    end = clock64();
  }

  // Uses the results, so that the compiler keeps the loop.
  template <typename... T>
  __device__ void keep(const T&... results) const {
    if ((sum(results) + ...) == 1234) out[64] = 1;
    if (threadIdx.x % 32 != 0) return;
    out[threadIdx.x / 16] = start;
    out[threadIdx.x / 16 + 1] = end;
  }

  template <typename T>
  __device__ static float sum(const T& value) {
    return float(value);
  }
  template <typename T, int N>
  __device__ static float sum(const T (&values)[N]) {
    float total = 0;
#pragma unroll
    for (int k = 0; k < N; ++k) total += sum(values[k]);
    return total;
  }

  long long start = 0;
  long long end = 0;
};

#define LOOP(name)                                                                                        \
  __device__ __forceinline__ void name##Body(Timer& t);                                                   \
  extern "C" __global__ __launch_bounds__(kMostThreads) void name(const float* in, long long* out, int n) { \
    Timer t{in, out, n};                                                                                  \
    name##Body(t);                                                                                        \
  }                                                                                                       \
  __device__ __forceinline__ void name##Body(Timer& t)

#define EACH(k, count) _Pragma("unroll") for (int k = 0; k < (count); ++k)

using u32 = unsigned;
using u64 = unsigned long long;
constexpr u32 kWholeWarp = 0xffffffff;

__device__ inline u32 rotl(u32 x, int n) { return __funnelshift_l(x, x, n); }
__device__ inline u32 rotr(u32 x, int n) { return __funnelshift_r(x, x, n); }
__device__ inline u64 rotl64(u64 x, int n) { return x << n | x >> (64 - n); }
