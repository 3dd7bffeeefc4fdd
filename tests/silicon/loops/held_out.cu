// Loops that the model is never tuned on. Once one has shaped a change, move it to another file and write a new one.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "timer.cuh"

LOOP(poly1305_block) {
  u32 h[3], r[3];
  t.load(h), t.load(r, 3);
  t.run([&](int i) {
    u64 d[3] = {};
    h[0] += i;
    EACH(j, 3) EACH(k, 3) d[j] += u64(h[k]) * (k <= j ? r[j - k] : 5 * r[3 + j - k]);
    u32 carry = 0;
    EACH(j, 3) d[j] += carry, h[j] = d[j] & 0x3ffffff, carry = d[j] >> 26;
    h[0] += 5 * carry;
  });
  t.keep(h);
}

LOOP(ascon_round) {
  u64 x[5];
  EACH(k, 5) x[k] = t.wide(2 * k);
  t.run([&](int i) {
    u64 y[5];
    x[2] ^= i, x[0] ^= x[4], x[4] ^= x[3], x[2] ^= x[1];
    EACH(k, 5) y[k] = x[k] ^ (~x[(k + 1) % 5] & x[(k + 2) % 5]);
    y[1] ^= y[0], y[0] ^= y[4], y[3] ^= y[2], y[2] = ~y[2];
    EACH(k, 5) x[k] = y[k] ^ rotl64(y[k], 45 - 9 * k) ^ rotl64(y[k], 36 + 5 * k);
  });
  t.keep(x);
}

LOOP(mersenne_tempering) {
  u32 state[6], total = 0;
  t.load(state);
  t.run([&](int) {
    EACH(k, 6) {
      const u32 joined = (state[k] & 0x80000000) | (state[(k + 1) % 6] & 0x7fffffff);
      u32 y = state[k] = state[(k + 3) % 6] ^ joined >> 1 ^ (joined & 1) * 0x9908b0df;
      y ^= y >> 11, y ^= y << 7 & 0x9d2c5680, y ^= y << 15 & 0xefc60000, total += y ^ y >> 18;
    }
  });
  t.keep(total);
}

LOOP(barrett_reduction) {
  u32 a[4], twiddle = t.word(5) % 8380417;
  t.load(a);
  t.run([&](int) {
    EACH(k, 4) {
      const u32 r = a[k] * twiddle - __umulhi(a[k], twiddle * 512) * 8380417 + a[(k + 1) % 4] % 4096;
      a[k] = min(r, r - 8380417);
    }
  });
  t.keep(a);
}

LOOP(bit_parallel_edit_distance) {
  u64 plus = t.wide(0), minus = t.wide(2), pattern = t.wide(4);
  int score = 0;
  t.run([&](int) {
    EACH(k, 3) {
      const u64 equal = rotl64(pattern, 7 * k + 1), across = (((equal & plus) + plus) ^ plus) | equal;
      const u64 up = minus | ~(across | plus), down = plus & across, vertical = equal | minus;
      score += int(up >> 63) - int(down >> 63);
      plus = down << 1 | ~(vertical | up << 1), minus = up << 1 & vertical;
    }
    pattern += score;
  });
  t.keep(score, plus);
}

LOOP(skinning) {
  float bone[24], p[3], weight = t.real(28);
  t.load(bone), t.load(p, 24);
  t.run([&](int) {
    float moved[2][3];
    EACH(b, 2) EACH(r, 3) {
      const float* row = bone + 12 * b + 4 * r;
      moved[b][r] = row[0] * p[0] + row[1] * p[1] + row[2] * p[2] + row[3];
    }
    EACH(r, 3) p[r] = 0.2f * (moved[0][r] + weight * (moved[1][r] - moved[0][r]));
  });
  t.keep(p);
}

LOOP(weno_flux) {
  float u[5];
  t.load(u);
  t.run([&](int) {
    float flux = 0, weights = 0;
    EACH(k, 3) {
      const float curve = u[k] - 2 * u[k + 1] + u[k + 2], slope = (k + 1) * u[k] - 4 * u[k + 1] + (3 - k) * u[k + 2];
      const float rough = 1e-6f + 1.0833f * curve * curve + 0.25f * slope * slope;
      const float weight = __fdividef(0.1f + 0.25f * k, rough * rough);
      flux += weight * (0.3f * u[k] + 0.8f * u[k + 1] - 0.1f * u[k + 2]), weights += weight;
    }
    EACH(k, 4) u[k] = u[k + 1];
    u[4] = __fdividef(flux, weights);
  });
  t.keep(u);
}

LOOP(rgb_to_hue) {
  float c[3], total = 0;
  t.load(c);
  t.run([&](int) {
    EACH(pixel, 2) {
      const float high = fmaxf(c[0], fmaxf(c[1], c[2])), range = high - fminf(c[0], fminf(c[1], c[2])) + 1e-4f;
      float across = c[0] - c[1];
      EACH(k, 2) across = high == c[k] ? c[k + 1] - c[(k + 2) % 3] : across;
      const float hue = (__fdividef(across, range) + (high == c[0] ? 0 : 2)) / 8;
      total += hue - floorf(hue);
      EACH(k, 3) c[k] = 1 - 0.9f * c[(k + 1) % 3];
    }
  });
  t.keep(total);
}

LOOP(gaussian_splat) {
  float conic[3], centre[2], colour[3] = {}, through = 1;
  t.load(conic), t.load(centre, 3);
  t.run([&](int) {
    EACH(s, 3) {
      const float dx = centre[0] - s, dy = centre[1] + s;
      const float power = -0.5f * (conic[0] * dx * dx + conic[2] * dy * dy) - conic[1] * dx * dy;
      const float alpha = fminf(0.99f, 0.01f * __expf(power));
      EACH(k, 3) colour[k] += conic[(k + s) % 3] * alpha * through;
      through *= 1 - alpha;
    }
    centre[0] += 0.001f, centre[1] -= 0.001f;
  });
  t.keep(colour);
}

LOOP(goertzel_bank) {
  float first[8], second[8], factor[8], sample = t.real(25);
  t.load(first), t.load(second, 8), t.load(factor, 16);
  t.run([&](int) {
    EACH(step, 2) {
      EACH(k, 8) second[k] = sample + factor[k] * first[k] - second[k];
      EACH(k, 8) first[k] = factor[k] * second[k] - sample - first[k];
    }
    sample = -sample;
  });
  t.keep(first, second);
}

LOOP(gerstner_waves) {
  float x = t.real(0), y = t.real(1), time = 0, offset[3] = {};
  t.run([&](int) {
    EACH(w, 4) {
      float s, c;
      __sincosf((0.3f + w) * x + (1.7f - w) * y - (1 + 0.4f * w) * time, &s, &c);
      offset[0] += 0.1f * c, offset[1] += (0.2f - 0.03f * w) * c, offset[2] += s / (2 << w);
    }
    time += 0.016f, x += 1e-3f * offset[0];
  });
  t.keep(offset);
}

LOOP(double_thomas_sweep) {
  double upper = t.real(0), right = t.real(1), inverse = 0.3, diagonal = 3 + t.real(2), source = t.real(3);
  t.run([&](int) {
    EACH(row, 3) {
      const double pivot = diagonal - 0.5 * upper;
      EACH(k, 2) inverse *= 2 - pivot * inverse;
      upper = 0.7 * inverse, right = (source - 0.5 * right) * inverse, source = -source;
    }
  });
  t.keep(upper, right);
}

LOOP(double_binomial_tree) {
  double value[9], up = 0.5 * t.real(10), strike = t.real(11);
  t.load(value);
  t.run([&](int) {
    EACH(k, 8) {
      const double held = up * value[k + 1] + (0.999 - up) * value[k], exercised = strike - 0.1 * k;
      value[k] = held > exercised ? held : exercised;
    }
  });
  t.keep(value);
}

LOOP(bfloat_rms_norm) {
  __nv_bfloat162 x[4];
  EACH(k, 4) x[k] = __floats2bfloat162_rn(t.real(2 * k), t.real(2 * k + 1));
  t.run([&](int) {
    float2 wide[4];
    float squares = 1e-5f;
    EACH(k, 4) wide[k] = __bfloat1622float2(x[k]), squares += wide[k].x * wide[k].x + wide[k].y * wide[k].y;
    const float scale = rsqrtf(squares / 8);
    EACH(k, 4) x[k] = __floats2bfloat162_rn(wide[k].x * scale, wide[k].y * scale);
  });
  t.keep(__low2float(x[0]), __low2float(x[1]), __low2float(x[2]), __low2float(x[3]));
}

LOOP(half_swiglu) {
  __half2 gate[3], up[3];
  EACH(k, 3) gate[k] = __floats2half2_rn(t.real(k), t.real(k + 3)), up[k] = __floats2half2_rn(t.real(k + 6), 1);
  t.run([&](int) {
    EACH(k, 3) {
      const float2 g = __half22float2(gate[k]);
      const __half2 soft = __floats2half2_rn(__fdividef(g.x, 1 + __expf(-g.x)), __fdividef(g.y, 1 + __expf(-g.y)));
      gate[k] = __hfma2(soft, up[k], up[k]);
    }
  });
  t.keep(__low2float(gate[0]), __high2float(gate[1]), __low2float(gate[2]));
}

LOOP(shared_median_of_three) {
  __shared__ u32 row[kMostThreads + 64];
  t.fill(row);
  u32 total = 0;
  t.run([&](int i) {
    const u32* at = row + threadIdx.x + (i & 31);
    EACH(k, 6) total += max(min(at[k], at[k + 1]), min(max(at[k], at[k + 1]), at[k + 2])) >> k;
  });
  t.keep(total);
}

LOOP(shared_spring_forces) {
  __shared__ float xs[kMostThreads + 64], ys[kMostThreads + 64];
  t.fill(xs), t.fill(ys);
  float force[2] = {}, x = t.real(3), y = t.real(4);
  t.run([&](int i) {
    EACH(k, 4) {
      const float dx = xs[threadIdx.x + (i & 31) + k] - x, dy = ys[threadIdx.x + (i & 31) + k] - y;
      const float pull = 1 - 0.1f * rsqrtf(dx * dx + dy * dy + 0.01f);
      force[0] += pull * dx, force[1] += pull * dy;
    }
  });
  t.keep(force);
}

LOOP(warp_hadamard) {
  float x[3];
  t.load(x);
  t.run([&](int) {
    EACH(level, 5) EACH(k, 3) {
      const float other = __shfl_xor_sync(kWholeWarp, x[k], 1 << level);
      x[k] = 0.7071f * (threadIdx.x >> level & 1 ? other - x[k] : other + x[k]);
    }
  });
  t.keep(x);
}

LOOP(particle_to_cell) {
  float p[3], v[3], total = 0;
  t.load(p), t.load(v, 3);
  t.run([&](int) {
    u32 key = 0;
    float weight = 1;
    EACH(k, 3) {
      p[k] += 0.05f * v[k];
      const int cell = __float2int_rd(p[k] * 16);
      key ^= cell * (73856093U + 19349663U * k), weight *= 1 - (p[k] * 16 - cell);
    }
    total += weight * (key % 1021);
  });
  t.keep(total);
}

LOOP(adpcm_decode) {
  int sample = 0, step = 16 + threadIdx.x;
  u32 codes = t.word(0);
  t.run([&](int) {
    EACH(k, 6) {
      const int code = codes >> 4 * k & 15, change = (2 * (code & 7) + 1) * step >> 3;
      sample = max(-32768, min(32767, code & 8 ? sample - change : sample + change));
      step = max(7, min(32767, step * (57 + 12 * (code & 7)) >> 6));
    }
    codes = codes * 1664525 + 1013904223;
  });
  t.keep(sample);
}
