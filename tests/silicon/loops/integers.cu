// Integer arithmetic, bit tricks, sorting and predication.
#include "timer.cuh"

LOOP(montgomery_ntt) {
  constexpr u32 prime = 998244353, inverse = 998244351;
  u32 x[4], w[2];
  t.load(x);
  t.load(w, 4);
  const auto butterfly = [](u32& a, u32& b, u32 twiddle) {
    const u64 product = u64(b) * twiddle;
    const u32 v = product + u64(u32(product) * inverse) * prime >> 32;
    b = min(a - v, a - v + prime), a = min(a + v, a + v - prime);
  };
  t.run([&](int) {
    butterfly(x[0], x[2], w[0]), butterfly(x[1], x[3], w[0]), butterfly(x[0], x[1], w[1]), butterfly(x[2], x[3], w[1]);
  });
  t.keep(x);
}

LOOP(multiply_128) {
  u64 low = t.wide(0), high = t.wide(2), a = t.wide(4), b = t.wide(6);
  t.run([&](int) { EACH(r, 2) high = __umul64hi(low, a) + low * b + high * a, low = low * a + 1; });
  t.keep(low, high);
}

LOOP(decimal_digits) {
  u32 x = t.word(0), sum = 0;
  t.run([&](int i) {
    u32 v = x + i;
    EACH(d, 8) sum = sum * 3 + v % 10, v /= 10;
  });
  t.keep(sum);
}

LOOP(signed_modulo) {
  int a = t.word(0), b = t.word(1), m = t.word(2) % 1000 + 7;
  t.run([&](int i) { EACH(r, 2) a = (a * 31 + i) % m - 500, b = (b * 17 - a) / m + i; });
  t.keep(a, b);
}

LOOP(adler32) {
  u32 a = 1, b = 0, w[2];
  t.load(w);
  t.run([&](int i) {
    EACH(j, 2) EACH(k, 4) a += (w[j] ^ i) >> 8 * k & 255, b += a;
    a %= 65521, b %= 65521;
  });
  t.keep(a, b);
}

LOOP(hamming_distance) {
  u32 q[8], x = t.word(8), best = 999;
  t.load(q);
  t.run([&](int) {
    u32 distance = 0;
    EACH(j, 8) distance += __popc(q[j] ^ (x = x * 69069 + 1));
    best = min(best, distance);
  });
  t.keep(best);
}

LOOP(binary_gcd) {
  u32 a[2], b[2];
  t.load(a);
  t.load(b, 2);
  t.run([&](int i) {
    EACH(r, 3) EACH(j, 2) {
      const u32 difference = max(a[j], b[j]) - min(a[j], b[j]) + i;
      a[j] = min(a[j], b[j]), b[j] = difference >> __ffs(difference) - 1;
    }
  });
  t.keep(a, b);
}

LOOP(sorting_network) {
  int v[8];
  t.load(v);
  t.run([&](int i) {
    EACH(j, 8) v[j] ^= i << j;
    EACH(round, 6) EACH(j, 7) if (j % 2 == round % 2) {
      const int low = min(v[j], v[j + 1]);
      v[j + 1] = max(v[j], v[j + 1]), v[j] = low;
    }
  });
  t.keep(v);
}

LOOP(collatz) {
  u32 n[3], steps = 0;
  t.load(n);
  t.run([&](int) { EACH(r, 4) EACH(j, 3) steps += n[j] != 1, n[j] = n[j] & 1 ? 3 * n[j] + 1 : n[j] / 2; });
  t.keep(steps);
}

LOOP(smith_waterman) {
  int row[8], best = 0;
  u32 query = t.word(8), text = t.word(9);
  t.load(row);
  t.run([&](int) {
    int diagonal = 0, left = 0;
    EACH(j, 8) {
      const int score = (query >> 2 * j & 3) == (text & 3) ? 2 : -1, up = row[j];
      row[j] = left = max(max(diagonal + score, 0), max(up, left) - 1);
      diagonal = up, best = max(best, left);
    }
    text = rotr(text, 2);
  });
  t.keep(best);
}

LOOP(game_of_life) {
  u32 rows[6];
  t.load(rows);
  t.run([&](int) {
    u32 ones[6], twos[6];
    EACH(j, 6) {
      const u32 l = rotl(rows[j], 1), r = rotr(rows[j], 1);
      ones[j] = l ^ r ^ rows[j], twos[j] = l & r | rows[j] & (l ^ r);
    }
    EACH(j, 6) {
      const int u = (j + 5) % 6, d = (j + 1) % 6;
      const u32 one = ones[u] ^ ones[j] ^ ones[d], carry = ones[u] & ones[j] | ones[d] & (ones[u] ^ ones[j]);
      const u32 two = twos[u] ^ twos[j] ^ twos[d], four = twos[u] & twos[j] | twos[d] & (twos[u] ^ twos[j]);
      rows[j] = one & (two ^ carry) & ~four | rows[j] & ~one & ~(two ^ carry) & (four ^ two & carry);
    }
  });
  t.keep(rows);
}

LOOP(rgb_to_yuv) {
  u32 p[3];
  t.load(p);
  const auto clamp = [](int v) { return min(max(v, 0), 255); };
  t.run([&](int i) {
    EACH(j, 3) {
      const int r = p[j] & 255, g = p[j] >> 8 & 255, b = p[j] >> 16 & 255;
      p[j] = i + clamp((66 * r + 129 * g + 25 * b >> 8) + 16) + (clamp((112 * b - 38 * r - 74 * g >> 8) + 128) << 8) +
             (clamp((112 * r - 94 * g - 18 * b >> 8) + 128) << 16);
    }
  });
  t.keep(p);
}

LOOP(block_matching) {
  u32 block[8], x = t.word(8), y = t.word(9), best = ~0U;
  t.load(block);
  t.run([&](int i) {
    EACH(shift, 3) {
      u32 sum = 0;
      EACH(j, 8) sum += __vsadu4(block[j], __funnelshift_r(j % 2 ? x : y, block[7 - j], 8 * shift));
      best = min(best, sum * 4 + shift);
    }
    x += best, y ^= x + i;
  });
  t.keep(best);
}

LOOP(int8_requantise) {
  int a[4], w[8];
  t.load(a);
  t.load(w, 4);
  const float scale = t.real(12);
  t.run([&](int) {
    u32 packed = 0;
    EACH(o, 4) {
      int sum = 0;
      EACH(k, 4) sum = __dp4a(a[k], w[(k + 2 * o) % 8], sum);
      packed = packed << 8 | min(max(__float2int_rn(sum * scale), -128), 127) & 255;
    }
    EACH(k, 4) a[k] ^= packed;
  });
  t.keep(a);
}

LOOP(cordic) {
  int x = t.word(0), y = t.word(1), z = t.word(2);
  t.run([&](int) {
    EACH(k, 10) {
      const int dx = y >> k, dy = x >> k;
      if (z >= 0) x -= dx, y += dy, z -= 0x3243f6a8 >> k;
      else x += dx, y -= dy, z += 0x3243f6a8 >> k;
    }
  });
  t.keep(x, y, z);
}

LOOP(fixed_point_biquad) {
  int c[5], x = t.word(5), x1 = 0, x2 = 0, y1 = 0, y2 = 0;
  t.load(c);
  t.run([&](int) {
    EACH(r, 3) {
      const long long sum = 1LL * c[0] * x + 1LL * c[1] * x1 + 1LL * c[2] * x2 + 1LL * c[3] * y1 + 1LL * c[4] * y2;
      x2 = x1, x1 = x, y2 = y1, y1 = sum >> 30, x += 12345;
    }
  });
  t.keep(y1);
}
