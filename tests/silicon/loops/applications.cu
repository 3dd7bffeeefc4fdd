// Inner loops from applications that mix several kinds of work.
#include <cuda_fp16.h>

#include "timer.cuh"

LOOP(blake2b_rounds) {
  u64 v[4], m[2];
  EACH(k, 4) v[k] = t.wide(2 * k);
  EACH(k, 2) m[k] = t.wide(8 + 2 * k);
  t.run([&](int) {
    EACH(r, 3) {
      v[0] += v[1] + m[0], v[3] = rotl64(v[3] ^ v[0], 32), v[2] += v[3], v[1] = rotl64(v[1] ^ v[2], 40);
      v[0] += v[1] + m[1], v[3] = rotl64(v[3] ^ v[0], 48), v[2] += v[3], v[1] = rotl64(v[1] ^ v[2], 1);
    }
  });
  t.keep(v);
}

LOOP(value_noise) {
  float x = t.real(0) * 100, y = t.real(1) * 100, total = 0;
  const auto corner = [](int i, int j) {
    u32 h = i * 374761393U + j * 668265263U;
    h = (h ^ h >> 13) * 1274126177U;
    return float(h >> 8) * 0x1p-24f;
  };
  t.run([&](int) {
    const int i = __float2int_rd(x), j = __float2int_rd(y);
    float u = x - i, v = y - j;
    u = u * u * (3 - 2 * u), v = v * v * (3 - 2 * v);
    const float low = corner(i, j) + u * (corner(i + 1, j) - corner(i, j));
    const float high = corner(i, j + 1) + u * (corner(i + 1, j + 1) - corner(i, j + 1));
    total += low + v * (high - low), x += 0.37f, y += 0.21f;
  });
  t.keep(total);
}

LOOP(ggx_shading) {
  float n[3], h[3], colour[3] = {}, roughness = t.real(7);
  t.load(n), t.load(h, 3);
  t.run([&](int) {
    const float scale = rsqrtf(h[0] * h[0] + h[1] * h[1] + h[2] * h[2]);
    const float facing = __saturatef((n[0] * h[0] + n[1] * h[1] + n[2] * h[2]) * scale);
    const float a2 = roughness * roughness, d = facing * facing * (a2 - 1) + 1;
    const float spread = __fdividef(a2, 3.14159f * d * d), fresnel = __powf(1.001f - facing, 5);
    EACH(k, 3) colour[k] += spread * (0.04f * (k + 1) + 0.9f * fresnel), h[k] += 0.01f * n[(k + 1) % 3];
  });
  t.keep(colour);
}

LOOP(sphere_tracing) {
  float p[3], d[3];
  t.load(p), t.load(d, 3);
  t.run([&](int) {
    float q[3], outside = 1e-6f;
    EACH(k, 3) q[k] = fabsf(p[k]) - 0.4f, outside += fmaxf(q[k], 0) * fmaxf(q[k], 0);
    const float box = outside * rsqrtf(outside) + fminf(fmaxf(q[0], fmaxf(q[1], q[2])), 0);
    const float r2 = p[0] * p[0] + p[1] * p[1] + p[2] * p[2] + 1e-6f, ball = r2 * rsqrtf(r2) - 0.5f;
    const float blend = __saturatef(0.5f + 2 * (ball - box));
    EACH(k, 3) p[k] -= 0.1f * d[k] * (ball + blend * (box - ball) - 0.25f * blend * (1 - blend));
  });
  t.keep(p);
}

LOOP(viterbi_butterflies) {
  int metric[8];
  u32 received = t.word(9), decisions = 0;
  EACH(k, 8) metric[k] = t.word(k) & 255;
  t.run([&](int) {
    int next[8];
    EACH(k, 8) {
      const int cost = (received >> k) & 3, upper = metric[k / 2] + cost, lower = metric[k / 2 + 4] + 3 - cost;
      next[k] = min(upper, lower), decisions = decisions << 1 | (lower < upper);
    }
    EACH(k, 8) metric[k] = next[k];
    received = rotl(received, 3);
  });
  t.keep(metric, decisions);
}

LOOP(goldilocks_product) {
  u64 a[2] = {t.wide(0), t.wide(2)}, b = t.wide(4);
  t.run([&](int) {
    EACH(k, 2) {
      const u64 low = a[k] * b, high = __umul64hi(a[k], b), folded = u32(high) * 0xffffffffULL;
      u64 r = low - (high >> 32);
      r -= r > low ? 0xffffffffULL : 0, r += folded;
      a[k] = r + (r < folded ? 0xffffffffULL : 0);
    }
  });
  t.keep(a);
}

LOOP(hilbert_index) {
  u32 seed = t.word(0), total = 0;
  t.run([&](int) {
    u32 x = seed & 63, y = seed >> 6 & 63, index = 0;
    EACH(level, 6) {
      const u32 side = 32 >> level, right = (x & side) != 0, up = (y & side) != 0;
      index += side * side * ((3 * right) ^ up);
      const u32 flip = right && !up ? 63 : 0, u = x ^ flip, v = y ^ flip;
      x = up ? u : v, y = up ? v : u;
    }
    total ^= index, seed += 0x9e37;
  });
  t.keep(total);
}

LOOP(lstm_cell) {
  float w[8], cell = t.real(9), hidden = t.real(10), input = t.real(11);
  t.load(w);
  const auto sigmoid = [](float x) { return __fdividef(1, 1 + __expf(-x)); };
  t.run([&](int) {
    float gate[4];
    EACH(k, 4) gate[k] = sigmoid(w[k] * input - w[k + 4] * hidden);
    cell = gate[0] * cell + gate[1] * (2 * gate[2] - 1);
    hidden = gate[3] * (2 * sigmoid(2 * cell) - 1), input = 1 - input;
  });
  t.keep(cell, hidden);
}

LOOP(rotary_embedding) {
  float x[8], angle = t.real(9);
  t.load(x);
  t.run([&](int) {
    EACH(k, 4) {
      float s, c;
      __sincosf(angle / (1 << 2 * k), &s, &c);
      const float first = x[2 * k] * c - x[2 * k + 1] * s;
      x[2 * k + 1] = x[2 * k] * s + x[2 * k + 1] * c, x[2 * k] = first;
    }
    angle += 0.001f;
  });
  t.keep(x);
}

LOOP(kalman_update) {
  float x[2], p[3], z = t.real(6);
  t.load(x), t.load(p, 2);
  t.run([&](int) {
    EACH(step, 2) {
      x[0] += 0.1f * x[1], p[0] += 0.2f * p[1] + 0.01f * p[2] + 0.02f, p[1] += 0.1f * p[2], p[2] += 0.03f;
      const float inverse = __fdividef(1, p[0] + 0.5f), k0 = p[0] * inverse, k1 = p[1] * inverse, miss = z - x[0];
      x[0] += k0 * miss, x[1] += k1 * miss, p[2] -= k1 * p[1], p[1] -= k0 * p[1], p[0] -= k0 * p[0], z += 0.05f;
    }
  });
  t.keep(x, p);
}

LOOP(boris_push) {
  double v[3], b[3], x[3];
  t.load(v), t.load(b, 3), t.load(x, 6);
  t.run([&](int) {
    double turned[3];
    EACH(k, 3) v[k] -= 0.001 * x[k];
    EACH(k, 3) turned[k] = v[k] + 0.01 * (v[(k + 1) % 3] * b[(k + 2) % 3] - v[(k + 2) % 3] * b[(k + 1) % 3]);
    EACH(k, 3) v[k] += 0.0199 * (turned[(k + 1) % 3] * b[(k + 2) % 3] - turned[(k + 2) % 3] * b[(k + 1) % 3]);
    EACH(k, 3) x[k] += 0.01 * v[k];
  });
  t.keep(x);
}

LOOP(bilateral_filter) {
  __shared__ float tile[kMostThreads + 32];
  t.fill(tile);
  float total = 0;
  t.run([&](int i) {
    const float* row = tile + threadIdx.x + (i & 15);
    float sum = 0, weights = 0;
    EACH(k, 5) {
      const float step = row[k] - row[2], weight = __expf(-step * step * 8 - 0.3f * (k - 2) * (k - 2));
      sum += weight * row[k], weights += weight;
    }
    total += __fdividef(sum, weights);
  });
  t.keep(total);
}

LOOP(min_plus_product) {
  __shared__ int left[64], right[32 * 16];
  t.fill(left), t.fill(right);
  int best[4];
  t.load(best);
  t.run([&](int i) {
    EACH(k, 4) {
      const int via = right[((i & 3) * 4 + k) * 32 + threadIdx.x % 32];
      EACH(r, 4) best[r] = min(best[r], (left[(i & 3) * 16 + 4 * k + r] >> 4) + (via >> 4));
    }
  });
  t.keep(best);
}

LOOP(warp_argmax) {
  float value = t.real(0);
  int total = 0;
  t.run([&](int) {
    float best = value;
    int at = threadIdx.x;
    EACH(k, 5) {
      const float other = __shfl_xor_sync(kWholeWarp, best, 1 << k);
      const int otherAt = __shfl_xor_sync(kWholeWarp, at, 1 << k);
      at = other > best ? otherAt : at, best = fmaxf(best, other);
    }
    total += at, value = value * 0.9f + 0.05f * best;
  });
  t.keep(total, value);
}

LOOP(alpha_blend) {
  u32 pixel[4], over = t.word(5);
  t.load(pixel);
  t.run([&](int) {
    EACH(k, 4) {
      const u32 alpha = over >> 8 * k & 255;
      const u32 even = (over & 0xff00ff) * alpha + (pixel[k] & 0xff00ff) * (255 - alpha);
      const u32 odd = (over >> 8 & 0xff00ff) * alpha + (pixel[k] >> 8 & 0xff00ff) * (255 - alpha);
      pixel[k] = __byte_perm(even, odd, 0x7351);
    }
    over = over * 69069 + 1;
  });
  t.keep(pixel);
}

LOOP(half_bezier) {
  __half2 point[4], at = __floats2half2_rn(t.real(8), t.real(9));
  EACH(k, 4) point[k] = __floats2half2_rn(t.real(2 * k), t.real(2 * k + 1));
  t.run([&](int) {
    EACH(r, 3) {
      __half2 p[4] = {point[0], point[1], point[2], point[3]};
      EACH(level, 3) EACH(k, 3 - level) p[k] = __hfma2(at, __hsub2(p[k + 1], p[k]), p[k]);
      point[r] = p[0];
    }
  });
  t.keep(__low2float(point[0]), __high2float(point[1]), __low2float(point[2]));
}
