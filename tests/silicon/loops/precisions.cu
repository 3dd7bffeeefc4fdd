// Double and half precision, conversions and tensor cores.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "timer.cuh"

__device__ inline half2 halves(const Timer& t, int index) { return __floats2half2_rn(t.real(index), t.real(index + 1)); }

__device__ inline void multiplyHalves(float (&c)[4], const u32* a, const u32* b) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
               : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

LOOP(mandelbrot64) {
  double cx = t.real(0) - 1, cy = t.real(1) - 1, x = 0, y = 0;
  int count = 0;
  t.run([&](int) {
    EACH(r, 6) {
      const double xx = x * x, yy = y * y;
      count += xx + yy < 4, y = 2 * x * y + cy, x = xx - yy + cx;
    }
  });
  t.keep(count);
}

LOOP(double_double) {
  double high = t.real(0), low = 0, b = t.real(1), c = t.real(2) * 1e-17;
  t.run([&](int) {
    EACH(r, 3) {
      const double p = __dmul_rn(high, b), e = fma(high, b, -p) + high * c + low * b, s = p + 0.25, v = s - p;
      const double rest = p - (s - v) + (0.25 - v) + e;
      high = s + rest, low = rest - (high - s);
    }
  });
  t.keep(high, low);
}

LOOP(double_matrix_3x3) {
  double m[9], v[3];
  t.load(m), t.load(v, 9);
  t.run([&](int) {
    EACH(r, 4) {
      double o[3];
      EACH(j, 3) o[j] = m[3 * j] * v[0] + m[3 * j + 1] * v[1] + m[3 * j + 2] * v[2];
      EACH(j, 3) v[j] = o[j];
    }
  });
  t.keep(v);
}

LOOP(double_chebyshev) {
  double x[2], sum = 0;
  t.load(x);
  t.run([&](int) {
    EACH(j, 2) {
      double a = 0, b = 0;
      EACH(k, 8) {
        const double next = 2 * x[j] * a - b + 1.0 / (k + 3);
        b = a, a = next;
      }
      sum += a, x[j] *= 0.9999;
    }
  });
  t.keep(sum);
}

LOOP(double_divide) {
  double x[2], a = t.real(2);
  t.load(x);
  t.run([&](int) { EACH(j, 2) x[j] = 0.5 * (x[j] + a / x[j]); });
  t.keep(x);
}

LOOP(double_gravity) {
  double p[3], v[3];
  t.load(p), t.load(v, 3);
  t.run([&](int) {
    const double inverse = rsqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + 0.01), pull = inverse * inverse * inverse;
    EACH(k, 3) v[k] -= 0.001 * pull * p[k], p[k] += 0.001 * v[k];
  });
  t.keep(p);
}

LOOP(mixed_precision_sum) {
  float x[4];
  double sum = 0;
  t.load(x);
  t.run([&](int) {
    EACH(j, 4) x[j] = 3.7f * x[j] * (1 - x[j]), sum += double(x[j]) * x[j];
    x[0] += float(sum) * 1e-12f;
  });
  t.keep(sum);
}

LOOP(double_uniform_random) {
  u64 state = t.wide(0);
  double sum = 0;
  long long bins = 0;
  t.run([&](int) {
    EACH(r, 3) {
      state ^= state << 13, state ^= state >> 7, state ^= state << 17;
      const double u = (state >> 11) * 0x1p-53;
      sum += u * u, bins += int(u * 100);
    }
  });
  t.keep(sum, bins);
}

LOOP(half_layer) {
  half2 w[16], x[4];
  EACH(k, 16) w[k] = halves(t, k);
  EACH(k, 4) x[k] = halves(t, k + 17);
  t.run([&](int) {
    EACH(r, 2) {
      half2 o[4] = {};
      EACH(j, 4) EACH(k, 4) o[j] = __hfma2(w[4 * j + k], x[k], o[j]);
      EACH(j, 4) x[j] = __hmax2(o[j], __float2half2_rn(0));
    }
  });
  t.keep(__low2float(x[0] + x[1] + x[2] + x[3]));
}

LOOP(half_dot_in_float) {
  half2 a[4], b[4];
  EACH(k, 4) a[k] = halves(t, k), b[k] = halves(t, k + 5);
  float sum = 0;
  t.run([&](int) {
    EACH(k, 4) {
      const float2 x = __half22float2(a[k]), y = __half22float2(b[k]);
      sum += x.x * y.x + x.y * y.y;
      a[k] = __floats2half2_rn(x.y * 0.9f, x.x + 0.1f), b[k] = b[k] * a[k] + a[k];
    }
  });
  t.keep(sum);
}

LOOP(bfloat_axpy) {
  __nv_bfloat162 y[6], a = __floats2bfloat162_rn(t.real(8), t.real(9));
  EACH(k, 6) y[k] = __floats2bfloat162_rn(t.real(k), t.real(k + 1));
  float norm = 0;
  t.run([&](int) {
    EACH(k, 6) {
      y[k] = __hfma2(a, y[(k + 3) % 6], y[k]);
      const float2 v = __bfloat1622float2(y[k]);
      norm += v.x * v.x + v.y * v.y;
    }
  });
  t.keep(norm);
}

LOOP(dequantise_int4) {
  u32 packed = t.word(0);
  half2 x[4], sum = {}, scale = halves(t, 6);
  EACH(k, 4) x[k] = halves(t, k + 1);
  t.run([&](int) {
    EACH(r, 2) {
      EACH(k, 4) {
        const u32 bits = packed >> 4 * k & 0x000f000f | 0x64006400;
        sum = __hfma2((reinterpret_cast<const half2&>(bits) - __float2half2_rn(1032)) * scale, x[k], sum);
      }
      packed = packed * 69069 + 1;
    }
  });
  t.keep(__low2float(sum));
}

LOOP(tensor_tile) {
  u32 a[8], b[4];
  float c[4][4] = {};
  t.load(a), t.load(b, 8);
  t.run([&](int) { EACH(r, 2) EACH(j, 4) multiplyHalves(c[j], a + j / 2 * 4, b + j % 2 * 2); });
  t.keep(c);
}

LOOP(tensor_from_shared) {
  __shared__ uint4 tile[1024];
  t.fill(tile);
  float c[4][4] = {};
  t.run([&](int i) {
    u32 f[3][4];
    EACH(j, 3) {
      const u32 address = __cvta_generic_to_shared(tile + i % 8 * 96 + j * 32 + threadIdx.x % 32);
      asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3},[%4];"
                   : "=r"(f[j][0]), "=r"(f[j][1]), "=r"(f[j][2]), "=r"(f[j][3])
                   : "r"(address));
    }
    EACH(j, 4) multiplyHalves(c[j], f[j / 2], f[2] + j % 2 * 2);
  });
  t.keep(c);
}

LOOP(tensor_attention) {
  u32 q[4], k[4];
  float out[4] = {}, sum = 0;
  t.load(q), t.load(k, 4);
  t.run([&](int i) {
    u32 p[4];
    EACH(j, 2) {
      float score[4] = {};
      k[2 * j] ^= i;
      multiplyHalves(score, q, k + 2 * j);
      EACH(e, 4) score[e] = exp2f(score[e] * 0.1f - 3), sum += score[e];
      EACH(e, 2) reinterpret_cast<half2&>(p[2 * j + e]) = __floats2half2_rn(score[2 * e], score[2 * e + 1]);
    }
    multiplyHalves(out, p, k);
  });
  t.keep(out, sum);
}

LOOP(tensor_int8) {
  int a[4], b[4], c[2][4] = {};
  t.load(a), t.load(b, 4);
  t.run([&](int i) {
    EACH(r, 2) EACH(j, 2) {
      asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
                   : "+r"(c[j][0]), "+r"(c[j][1]), "+r"(c[j][2]), "+r"(c[j][3])
                   : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * j]), "r"(b[2 * j + 1]));
      b[2 * j] += i;
    }
  });
  t.keep(c);
}

LOOP(tensor_tf32) {
  u32 a[4], b[6];
  float c[3][4] = {};
  t.load(a), t.load(b, 4);
  t.run([&](int) {
    EACH(r, 2) EACH(j, 3) {
      asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 {%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3};"
                   : "+f"(c[j][0]), "+f"(c[j][1]), "+f"(c[j][2]), "+f"(c[j][3])
                   : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * j]), "r"(b[2 * j + 1]));
    }
  });
  t.keep(c);
}
