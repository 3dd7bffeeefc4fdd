// Shuffles, votes, shared memory, barriers and loads that hit L1.
#include "timer.cuh"

LOOP(warp_scan) {
  u32 x[2];
  t.load(x);
  t.run([&](int) {
    EACH(step, 5) EACH(j, 2) {
      const u32 before = __shfl_up_sync(kWholeWarp, x[j], 1 << step);
      if (threadIdx.x % 32 >= 1 << step) x[j] += before;
    }
  });
  t.keep(x);
}

LOOP(warp_bitonic_merge) {
  int x[4];
  t.load(x);
  t.run([&](int) {
    EACH(step, 4) EACH(j, 4) {
      const int other = __shfl_xor_sync(kWholeWarp, x[j], 8 >> step);
      x[j] = threadIdx.x & 8 >> step ? max(x[j], other) : min(x[j], other);
    }
  });
  t.keep(x);
}

LOOP(layer_norm) {
  float x[4];
  t.load(x);
  t.run([&](int) {
    float sum = 0, squares = 0;
    EACH(j, 4) sum += x[j], squares += x[j] * x[j];
    EACH(step, 5) {
      sum += __shfl_xor_sync(kWholeWarp, sum, 1 << step), squares += __shfl_xor_sync(kWholeWarp, squares, 1 << step);
    }
    const float mean = sum / 128, scale = rsqrtf(squares / 128 - mean * mean + 1e-5f);
    EACH(j, 4) x[j] = (x[j] - mean) * scale;
  });
  t.keep(x);
}

LOOP(ballot_compaction) {
  u32 x = t.word(0), total = 0, place = 0;
  t.run([&](int) {
    EACH(r, 4) {
      x = x * 1664525 + 1013904223;
      const u32 kept = __ballot_sync(kWholeWarp, x >> 30 == 0);
      place ^= total + __popc(kept & (1 << threadIdx.x % 32) - 1), total += __popc(kept);
    }
  });
  t.keep(place);
}

LOOP(warp_redux) {
  u32 x[2];
  t.load(x);
  t.run([&](int) { EACH(j, 2) x[j] = x[j] * 5 + __reduce_add_sync(kWholeWarp, x[j]) ^ __reduce_max_sync(kWholeWarp, x[j]); });
  t.keep(x);
}

LOOP(shuffle_stencil) {
  float u[4];
  t.load(u);
  t.run([&](int) {
    float next[4];
    EACH(j, 4) {
      const float sides = __shfl_up_sync(kWholeWarp, u[j], 1) + __shfl_down_sync(kWholeWarp, u[j], 1);
      next[j] = 0.2f * (sides + u[j] + u[(j + 1) % 4] + u[(j + 3) % 4]);
    }
    EACH(j, 4) u[j] = next[j];
  });
  t.keep(u);
}

LOOP(shared_heat_stencil) {
  __shared__ float grid[2][1100];
  t.fill(grid[0]);
  t.run([&](int i) {
    const float* from = grid[i % 2] + threadIdx.x + 33;
    grid[1 - i % 2][threadIdx.x + 33] = 0.6f * from[0] + 0.1f * (from[-1] + from[1] + from[-32] + from[32]);
    __syncthreads();
  });
  t.keep(grid[0][threadIdx.x]);
}

LOOP(shared_sobel) {
  __shared__ float image[2200];
  t.fill(image);
  float sum = 0;
  t.run([&](int i) {
    const float* p = image + threadIdx.x + i % 1024;
    const float x = p[2] - p[0] + 2 * (p[66] - p[64]) + p[130] - p[128];
    const float y = p[128] - p[0] + 2 * (p[129] - p[1]) + p[130] - p[2];
    sum += fabsf(x) + fabsf(y);
  });
  t.keep(sum);
}

LOOP(shared_convolution) {
  __shared__ float signal[2100];
  t.fill(signal);
  float w[9], sum[2] = {};
  t.load(w);
  t.run([&](int i) { EACH(j, 2) EACH(k, 9) sum[j] += w[k] * signal[threadIdx.x + i % 512 + k + 512 * j]; });
  t.keep(sum);
}

LOOP(shared_tiled_matmul) {
  __shared__ __align__(16) float a[2048], b[2048];
  t.fill(a), t.fill(b);
  float sum = 0;
  t.run([&](int i) {
    EACH(k, 16) sum += a[i % 2 * 1024 + threadIdx.x / 32 * 32 + k] * b[i % 2 * 1024 + k * 32 + threadIdx.x % 32];
    __syncthreads();
  });
  t.keep(sum);
}

LOOP(shared_vector_dot) {
  __shared__ float4 rows[2048];
  t.fill(rows);
  float w[4], sum[3] = {};
  t.load(w);
  t.run([&](int i) {
    EACH(j, 3) {
      const float4 v = rows[threadIdx.x + i % 8 * 96 + j * 32];
      sum[j] += v.x * w[0] + v.y * w[1] + v.z * w[2] + v.w * w[3];
    }
  });
  t.keep(sum);
}

LOOP(shared_broadcast_coulomb) {
  __shared__ float4 atoms[256];
  t.fill(atoms);
  float p[3], energy = 0;
  t.load(p);
  t.run([&](int i) {
    EACH(j, 4) {
      const float4 a = atoms[i % 64 * 4 + j];
      const float x = a.x - p[0], y = a.y - p[1], z = a.z - p[2];
      energy += a.w * rsqrtf(x * x + y * y + z * z + 1);
    }
  });
  t.keep(energy);
}

LOOP(shared_complex_multiply) {
  __shared__ float2 z[3072];
  t.fill(z);
  const float c = t.real(0), s = t.real(1);
  t.run([&](int i) {
    EACH(j, 2) {
      float2& v = z[threadIdx.x + (i % 2 + j) * 1024];
      v = {v.x * c - v.y * s, v.x * s + v.y * c};
    }
  });
  t.keep(z[threadIdx.x].x);
}

LOOP(shared_transpose) {
  __shared__ float tile[32][33];
  float x = t.real(0);
  t.run([&](int) {
    EACH(r, 2) {
      tile[threadIdx.x / 32][threadIdx.x % 32] = x;
      __syncthreads();
      x = 0.5f * x + tile[threadIdx.x % 32][threadIdx.x / 32];
      __syncthreads();
    }
  });
  t.keep(x);
}

LOOP(shared_pair_sums) {
  __shared__ float values[4200];
  t.fill(values);
  float sum = 0;
  t.run([&](int i) { EACH(j, 4) sum += values[2 * threadIdx.x + i % 1024 + 257 * j] * (j + 2); });
  t.keep(sum);
}

LOOP(block_reduce) {
  __shared__ float partial[32];
  t.fill(partial);
  float x = t.real(0);
  t.run([&](int) {
    EACH(step, 5) x += __shfl_down_sync(kWholeWarp, x, 16 >> step);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = x;
    __syncthreads();
    x = 0.01f * partial[threadIdx.x % 32];
    __syncthreads();
  });
  t.keep(x);
}

LOOP(private_histogram) {
  __shared__ u32 bins[8 * kMostThreads];
  u32 x = t.word(0);
  t.run([&](int) { EACH(r, 4) x = x * 1664525 + 1013904223, ++bins[(x >> 29) * kMostThreads + threadIdx.x]; });
  t.keep(bins[threadIdx.x]);
}

LOOP(global_dot) {
  float sum = 0;
  t.run([&](int i) {
    const float* p = t.in + threadIdx.x + i % 4 * 1024;
    EACH(j, 3) sum += p[j * 32] * p[4096 + j * 32];
  });
  t.keep(sum);
}

LOOP(global_vector_norm) {
  float sum = 0;
  t.run([&](int i) {
    EACH(j, 2) {
      const float4 v = reinterpret_cast<const float4*>(t.in)[threadIdx.x + i % 4 * 64 + j * 32];
      sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
  });
  t.keep(sum);
}
