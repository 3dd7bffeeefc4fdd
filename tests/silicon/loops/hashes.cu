// Hashes, ciphers and random numbers.
#include "timer.cuh"

__constant__ u32 kRoundKeys[64];

LOOP(murmur3) {
  u32 h = t.word(0), k[4];
  t.load(k, 1);
  t.run([&](int i) {
    EACH(j, 4) h = rotl(h ^ rotl((k[j] + i) * 0xcc9e2d51, 15) * 0x1b873593, 13) * 5 + 0xe6546b64;
    h = (h ^ h >> 16) * 0x85ebca6b;
    h = (h ^ h >> 13) * 0xc2b2ae35;
  });
  t.keep(h);
}

LOOP(xxhash32) {
  u32 v[4];
  t.load(v);
  t.run([&](int) { EACH(r, 4) EACH(j, 4) v[j] = rotl(v[j] + v[(j + 2) % 4] * 2246822519U, 13) * 2654435761U; });
  t.keep(v);
}

LOOP(xxhash64) {
  u64 a = t.wide(0), b = t.wide(2), x = t.wide(4);
  t.run([&](int) {
    EACH(r, 2) {
      a = rotl64(a + x * 0xC2B2AE3D27D4EB4FULL, 31) * 0x9E3779B185EBCA87ULL;
      b = rotl64(b + ~x * 0xC2B2AE3D27D4EB4FULL, 31) * 0x9E3779B185EBCA87ULL;
      x ^= a;
    }
  });
  t.keep(a, b);
}

LOOP(fnv1a) {
  u32 h = t.word(0), w[3];
  t.load(w, 1);
  t.run([&](int i) { EACH(j, 3) EACH(b, 4) h = (h ^ ((w[j] + i) >> 8 * b & 255)) * 16777619; });
  t.keep(h);
}

LOOP(crc32_bitwise) {
  u32 crc = t.word(0), data = t.word(1);
  t.run([&](int i) {
    crc ^= data + i;
    EACH(b, 16) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  });
  t.keep(crc);
}

LOOP(crc32_table_per_lane) {
  __shared__ u32 table[256 * 32];
  t.fill(table);
  u32 a = t.word(0), b = t.word(1);
  t.run([&](int) {
    EACH(j, 4) {
      a = a >> 8 ^ table[(a & 255) * 32 + threadIdx.x % 32];
      b = b >> 8 ^ table[(b & 255) * 32 + threadIdx.x % 32];
    }
  });
  t.keep(a, b);
}

LOOP(sha256_rounds) {
  u32 s[8], w[8];
  t.load(s);
  t.load(w, 8);
  t.run([&](int) {
    EACH(r, 8) {
      const auto v = [&](int k) -> u32& { return s[(k + 8 - r) % 8]; };
      const u32 t1 = v(7) + (rotr(v(4), 6) ^ rotr(v(4), 11) ^ rotr(v(4), 25)) + (v(4) & v(5) ^ ~v(4) & v(6)) +
                     kRoundKeys[r] + w[r];
      v(3) += t1;
      v(7) = t1 + (rotr(v(0), 2) ^ rotr(v(0), 13) ^ rotr(v(0), 22)) + (v(0) & v(1) ^ v(0) & v(2) ^ v(1) & v(2));
    }
  });
  t.keep(s);
}

LOOP(sha1_rounds) {
  u32 s[5], w[5];
  t.load(s);
  t.load(w, 5);
  t.run([&](int) {
    EACH(r, 10) {
      const auto v = [&](int k) -> u32& { return s[(k + 10 - r) % 5]; };
      w[r % 5] = rotl(w[r % 5] ^ w[(r + 2) % 5] ^ w[(r + 3) % 5], 1);
      v(4) += rotl(v(0), 5) + (v(1) ^ v(2) ^ v(3)) + 0x6ed9eba1 + w[r % 5];
      v(1) = rotl(v(1), 30);
    }
  });
  t.keep(s);
}

LOOP(md5_rounds) {
  u32 s[4], m[4];
  t.load(s);
  t.load(m, 4);
  t.run([&](int) {
    EACH(r, 12) {
      const auto v = [&](int k) -> u32& { return s[(k + 12 - r) % 4]; };
      v(0) = v(1) + rotl(v(0) + (v(1) & v(2) | ~v(1) & v(3)) + m[r % 4] + 0xd76aa478 * (r + 1), 7 + r % 4 * 5);
    }
  });
  t.keep(s);
}

LOOP(siphash) {
  u64 a = t.wide(0), b = t.wide(2), c = t.wide(4), d = t.wide(6);
  t.run([&](int) {
    EACH(r, 2) {
      a += b, b = rotl64(b, 13) ^ a, a = rotl64(a, 32), c += d, d = rotl64(d, 16) ^ c;
      a += d, d = rotl64(d, 21) ^ a, c += b, b = rotl64(b, 17) ^ c, c = rotl64(c, 32);
    }
  });
  t.keep(a, b, c, d);
}

LOOP(keccak_round) {
  u32 a[25];
  t.load(a);
  t.run([&](int i) {
    u32 c[5], b[25];
    EACH(x, 5) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    EACH(x, 5) EACH(y, 5) {
      b[y + (2 * x + 3 * y) % 5 * 5] = rotl(a[x + 5 * y] ^ c[(x + 4) % 5] ^ rotl(c[(x + 1) % 5], 1), x * 7 + y * 3);
    }
    EACH(x, 5) EACH(y, 5) a[x + 5 * y] = b[x + 5 * y] ^ ~b[(x + 1) % 5 + 5 * y] & b[(x + 2) % 5 + 5 * y];
    a[0] ^= i;
  });
  t.keep(a);
}

LOOP(salsa20_rounds) {
  u32 x[16];
  t.load(x);
  const auto quarter = [&](int a, int b, int c, int d) {
    x[b] ^= rotl(x[a] + x[d], 7), x[c] ^= rotl(x[b] + x[a], 9);
    x[d] ^= rotl(x[c] + x[b], 13), x[a] ^= rotl(x[d] + x[c], 18);
  };
  t.run([&](int) {
    EACH(r, 4) {
      quarter(0, 4, 8, 12), quarter(5, 9, 13, 1), quarter(10, 14, 2, 6), quarter(15, 3, 7, 11);
      quarter(0, 1, 2, 3), quarter(5, 6, 7, 4), quarter(10, 11, 8, 9), quarter(15, 12, 13, 14);
    }
  });
  t.keep(x);
}

LOOP(xtea_constant_key) {
  u32 a = t.word(0), b = t.word(1), sum = 0;
  t.run([&](int) {
    EACH(r, 4) {
      a += (b << 4 ^ b >> 5) + b ^ sum + kRoundKeys[sum & 3];
      sum += 0x9e3779b9;
      b += (a << 4 ^ a >> 5) + a ^ sum + kRoundKeys[sum >> 11 & 3];
    }
  });
  t.keep(a, b);
}

LOOP(speck_uniform_schedule) {
  u32 x[2], y[2], key = t.iterations, l = key * 77;
  t.load(x);
  t.load(y, 2);
  t.run([&](int i) {
    EACH(r, 6) {
      EACH(j, 2) x[j] = rotr(x[j], 8) + y[j] ^ key, y[j] = rotl(y[j], 3) ^ x[j];
      l = rotr(l, 8) + key ^ i, key = rotl(key, 3) ^ l;
    }
  });
  t.keep(x, y);
}

LOOP(aes_mix_columns) {
  u32 s[4];
  t.load(s);
  t.run([&](int i) {
    u32 m[4];
    EACH(c, 4) {
      const u32 w = __byte_perm(__byte_perm(s[c], s[(c + 1) % 4], 0x3250), s[(c + 3) % 4], 0x7210);
      const u32 p = w ^ rotr(w, 8);
      m[c] = (p & 0x7f7f7f7f) << 1 ^ (p >> 7 & 0x01010101) * 27 ^ rotr(w, 8) ^ rotr(p, 16);
    }
    EACH(c, 4) s[c] = m[c] ^ kRoundKeys[(i * 4 + c) % 64];
  });
  t.keep(s);
}

LOOP(threefry) {
  u32 x[4], k[4];
  t.load(x);
  t.load(k, 4);
  t.run([&](int) {
    EACH(r, 4) {
      x[0] += x[1], x[1] = rotl(x[1], 10 + r) ^ x[0], x[2] += x[3], x[3] = rotl(x[3], 26 - r) ^ x[2];
      x[0] += x[3], x[3] = rotl(x[3], 11 + r) ^ x[0], x[2] += x[1], x[1] = rotl(x[1], 21 - r) ^ x[2];
      if (r % 2 == 1) EACH(j, 4) x[j] += k[(j + r) % 4];
    }
  });
  t.keep(x);
}

LOOP(pcg32) {
  u64 state = t.wide(0), step = t.wide(2) | 1;
  u32 sum = 0;
  t.run([&](int) {
    EACH(r, 4) {
      sum += rotr((state >> 18 ^ state) >> 27, state >> 59);
      state = state * 6364136223846793005ULL + step;
    }
  });
  t.keep(sum);
}

LOOP(xoshiro128) {
  u32 s[4], sum = 0;
  t.load(s);
  t.run([&](int) {
    EACH(r, 6) {
      sum += rotl(s[1] * 5, 7) * 9;
      const u32 shifted = s[1] << 9;
      s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3], s[2] ^= shifted, s[3] = rotl(s[3], 11);
    }
  });
  t.keep(sum);
}

LOOP(splitmix64) {
  u64 x = t.wide(0), sum = 0;
  t.run([&](int) {
    EACH(r, 3) {
      u64 z = x += 0x9e3779b97f4a7c15;
      z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
      z = (z ^ z >> 27) * 0x94d049bb133111eb;
      sum ^= z ^ z >> 31;
    }
  });
  t.keep(sum);
}

LOOP(monte_carlo_pi) {
  u32 x = t.word(0), inside = 0;
  const auto next = [&] { return x ^= x << 13, x ^= x >> 17, x ^= x << 5, x * 0x1p-32f; };
  t.run([&](int) {
    EACH(r, 3) {
      const float a = next(), b = next();
      inside += a * a + b * b < 1;
    }
  });
  t.keep(inside);
}

LOOP(box_muller) {
  u32 x = t.word(0);
  float sum = 0, squares = 0;
  const auto next = [&] { return x = x * 1664525 + 1013904223, ((x >> 8) + 1) * 0x1p-24f; };
  t.run([&](int) {
    EACH(r, 2) {
      const float square = -2 * __logf(next()), radius = square * rsqrtf(square + 1e-9f), angle = 6.2831853f * next();
      sum += radius * __cosf(angle);
      squares += radius * __sinf(angle);
    }
  });
  t.keep(sum, squares);
}
