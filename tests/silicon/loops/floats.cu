// Single precision: graphics, signal processing, physics and activation functions.
#include "timer.cuh"

__constant__ float kTaps[64];

LOOP(matrix_4x4) {
  float m[16], v[4];
  t.load(m);
  t.load(v, 16);
  t.run([&](int) {
    EACH(r, 3) {
      float o[4];
      EACH(j, 4) o[j] = m[4 * j] * v[0] + m[4 * j + 1] * v[1] + m[4 * j + 2] * v[2] + m[4 * j + 3] * v[3];
      EACH(j, 4) v[j] = o[j];
    }
  });
  t.keep(v);
}

LOOP(quaternion) {
  float q[4], r[4];
  t.load(q);
  t.load(r, 4);
  t.run([&](int) {
    EACH(k, 2) {
      const float w = q[0] * r[0] - q[1] * r[1] - q[2] * r[2] - q[3] * r[3];
      const float x = q[0] * r[1] + q[1] * r[0] + q[2] * r[3] - q[3] * r[2];
      const float y = q[0] * r[2] - q[1] * r[3] + q[2] * r[0] + q[3] * r[1];
      const float z = q[0] * r[3] + q[1] * r[2] - q[2] * r[1] + q[3] * r[0];
      const float scale = rsqrtf(w * w + x * x + y * y + z * z);
      q[0] = w * scale, q[1] = x * scale, q[2] = y * scale, q[3] = z * scale;
    }
  });
  t.keep(q);
}

LOOP(ray_box) {
  float origin[3], inverse[3], low[3], nearest = 1e9f;
  t.load(origin);
  t.load(inverse, 3);
  t.load(low, 6);
  t.run([&](int) {
    EACH(box, 2) {
      float enter = 0, leave = nearest;
      EACH(k, 3) {
        const float a = (low[k] - origin[k]) * inverse[k], b = (low[k] + 1 - origin[k]) * inverse[k];
        enter = fmaxf(enter, fminf(a, b)), leave = fminf(leave, fmaxf(a, b)), low[k] += 0.01f * (k + 1);
      }
      if (enter <= leave) nearest = enter;
    }
  });
  t.keep(nearest);
}

LOOP(ray_triangle) {
  float d[3], e[3], f[3], s[3], nearest = 1e9f;
  t.load(d), t.load(e, 3), t.load(f, 6), t.load(s, 9);
  t.run([&](int) {
    float p[3], q[3], det = 0, u = 0, v = 0, distance = 0;
    EACH(k, 3) {
      const int a = (k + 1) % 3, b = (k + 2) % 3;
      p[k] = d[a] * f[b] - d[b] * f[a], q[k] = s[a] * e[b] - s[b] * e[a];
    }
    EACH(k, 3) det += e[k] * p[k], u += s[k] * p[k], v += d[k] * q[k], distance += f[k] * q[k];
    const float inverse = __fdividef(1, det);
    u *= inverse, v *= inverse, distance *= inverse;
    nearest = (u >= 0) & (v >= 0) & (u + v <= 1) ? fminf(nearest, distance) : nearest;
    EACH(k, 3) e[k] += 0.01f, f[k] -= 0.02f, s[k] += 0.03f;
  });
  t.keep(nearest);
}

LOOP(fft_radix8) {
  float re[8], im[8], c = t.real(16), s = t.real(17);
  t.load(re), t.load(im, 8);
  t.run([&](int) {
    EACH(stage, 3) EACH(j, 8) if ((j >> stage & 1) == 0) {
      const int k = j | 1 << stage;
      const float x = re[k] * c - im[k] * s, y = re[k] * s + im[k] * c;
      re[k] = re[j] - x, im[k] = im[j] - y, re[j] += x, im[j] += y;
    }
  });
  t.keep(re, im);
}

LOOP(fir_constant_taps) {
  float x[16];
  t.load(x);
  t.run([&](int) {
    EACH(o, 4) {
      float sum = 0;
      EACH(k, 16) sum += kTaps[k] * x[(k + o) % 16];
      x[o] = sum;
    }
  });
  t.keep(x);
}

LOOP(kmeans_constant_centres) {
  float p[3], best = 1e9f;
  int nearest = 0;
  t.load(p);
  t.run([&](int i) {
    EACH(c, 4) {
      float distance = 0;
      EACH(k, 3) {
        const float d = p[k] - kTaps[i % 4 * 16 + c * 4 + k];
        distance += d * d;
      }
      if (distance < best) best = distance, nearest = i * 4 + c;
    }
  });
  t.keep(nearest);
}

LOOP(lorenz_rk4) {
  float v[3];
  t.load(v);
  t.run([&](int) {
    float p[3] = {v[0], v[1], v[2]}, sum[3] = {};
    EACH(stage, 4) {
      const float k[3] = {10 * (p[1] - p[0]), p[0] * (28 - p[2]) - p[1], p[0] * p[1] - 2.6667f * p[2]};
      EACH(j, 3) sum[j] += (stage % 3 ? 2 : 1) * k[j], p[j] = v[j] + (stage == 2 ? 0.01f : 0.005f) * k[j];
    }
    EACH(j, 3) v[j] += 0.0016667f * sum[j];
  });
  t.keep(v);
}

LOOP(lennard_jones) {
  float p[3], force[3] = {};
  t.load(p);
  t.run([&](int) {
    EACH(n, 3) {
      float d[3], square = 0.01f;
      EACH(k, 3) p[k] += 0.37f, d[k] = p[k] - 8 * rintf(p[k] * 0.125f), square += d[k] * d[k];
      const float inverse = __fdividef(1, square), sixth = inverse * inverse * inverse;
      if (square < 9) EACH(k, 3) force[k] += 48 * inverse * sixth * (sixth - 0.5f) * d[k];
    }
  });
  t.keep(force);
}

LOOP(black_scholes) {
  float spot = t.real(0), strike = t.real(1), years = t.real(2), sum = 0;
  const auto normal = [](float d) {
    const float k = __fdividef(1, 1 + 0.2316419f * fabsf(d));
    const float tail = 0.39894228f * __expf(-0.5f * d * d) * k *
                       (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
    return d > 0 ? 1 - tail : tail;
  };
  t.run([&](int) {
    const float spread = 0.3f * years * rsqrtf(years);
    const float d = __fdividef(__logf(__fdividef(spot, strike)) + 0.065f * years, spread);
    sum += spot * normal(d) - strike * __expf(-0.02f * years) * normal(d - spread);
    spot += 0.001f, strike += 0.002f, years += 0.001f;
  });
  t.keep(sum);
}

LOOP(gelu_tanh) {
  float x[3];
  t.load(x);
  t.run([&](int) {
    EACH(j, 3) x[j] = 0.5f * x[j] * (1 + tanhf(0.79788f * (x[j] + 0.044715f * x[j] * x[j] * x[j]))) + 0.1f;
  });
  t.keep(x);
}

LOOP(online_softmax) {
  float x[4], most = 0, sum = 0;
  t.load(x);
  t.run([&](int) {
    float next = most;
    EACH(j, 4) x[j] = x[j] * 0.99f + 0.02f, next = fmaxf(next, x[j]);
    sum *= __expf(most - next), most = next;
    EACH(j, 4) sum += __expf(x[j] - most);
  });
  t.keep(sum);
}

LOOP(precise_exp_log) {
  float x[2];
  t.load(x);
  t.run([&](int) { EACH(j, 2) x[j] = logf(1 + expf(-x[j])); });
  t.keep(x);
}

LOOP(precise_divide) {
  float x[2], a = t.real(2);
  t.load(x);
  t.run([&](int) { EACH(r, 2) EACH(j, 2) x[j] = 0.5f * (x[j] + a / x[j]); });
  t.keep(x);
}

LOOP(precise_square_root) {
  float x[3], a = t.real(3);
  t.load(x);
  t.run([&](int) { EACH(j, 3) x[j] = sqrtf(x[j] * x[j] * 0.5f + a); });
  t.keep(x);
}

LOOP(error_function) {
  float x[2];
  t.load(x);
  t.run([&](int) { EACH(j, 2) x[j] = erff(x[j]) + 0.3f; });
  t.keep(x);
}

LOOP(tone_map) {
  u32 pixel = t.word(0);
  t.run([&](int i) {
    u32 packed = i;
    EACH(c, 3) {
      const float x = __powf((pixel >> 8 * c & 255) / 255.0f * 1.5f, 2.2f);
      const float y = __saturatef(__fdividef(x * (2.51f * x + 0.03f), x * (2.43f * x + 0.59f) + 0.14f));
      packed = packed << 8 | u32(y * 255 + 0.5f);
    }
    pixel = packed;
  });
  t.keep(pixel);
}

LOOP(kahan_welford) {
  float x = t.real(0), sum = 0, lost = 0, mean = 0, squares = 0, count = 0;
  t.run([&](int) {
    EACH(r, 4) {
      x = 3.9f * x * (1 - x);
      const float y = x - lost, next = sum + y, delta = x - mean;
      lost = next - sum - y, sum = next;
      mean += __fdividef(delta, ++count), squares += delta * (x - mean);
    }
  });
  t.keep(sum, squares);
}

LOOP(lattice_boltzmann) {
  float f[9];
  t.load(f);
  t.run([&](int) {
    float density = 0, u = 0, v = 0;
    EACH(k, 9) density += f[k], u += (k % 3 - 1) * f[k], v += (k / 3 - 1) * f[k];
    u = __fdividef(u, density), v = __fdividef(v, density);
    EACH(k, 9) {
      const float along = (k % 3 - 1) * u + (k / 3 - 1) * v, weight = k == 4 ? 0.4444f : k % 2 ? 0.1111f : 0.0278f;
      f[k] += 0.6f * (weight * density * (1 + 3 * along + 4.5f * along * along - 1.5f * (u * u + v * v)) - f[k]);
    }
  });
  t.keep(f);
}

LOOP(adam_step) {
  float w[4], m[4] = {}, v[4] = {};
  t.load(w);
  t.run([&](int) {
    EACH(j, 4) {
      const float gradient = w[j] - 0.3f;
      m[j] = 0.9f * m[j] + 0.1f * gradient, v[j] = 0.999f * v[j] + 0.001f * gradient * gradient;
      w[j] -= 0.001f * m[j] * rsqrtf(v[j] + 1e-8f);
    }
  });
  t.keep(w);
}

LOOP(dct8) {
  float x[8];
  t.load(x);
  t.run([&](int) {
    EACH(r, 2) {
      float s[4], d[4];
      EACH(k, 4) s[k] = x[k] + x[7 - k], d[k] = x[k] - x[7 - k];
      x[0] = 0.3536f * (s[0] + s[3] + s[1] + s[2]), x[4] = 0.3536f * (s[0] + s[3] - s[1] - s[2]);
      x[2] = 0.4619f * (s[0] - s[3]) + 0.1913f * (s[1] - s[2]), x[6] = 0.1913f * (s[0] - s[3]) - 0.4619f * (s[1] - s[2]);
      EACH(k, 4) x[2 * k + 1] = 0.49f * d[k] + 0.416f * d[(k + 1) % 4] - 0.278f * d[(k + 2) % 4] + 0.098f * d[(k + 3) % 4];
    }
  });
  t.keep(x);
}
