// The same xor-shift-multiply hash with 32- and 64-bit keys. Each thread hashes four keys, n times over.
template <typename Key>
__device__ Key hash(Key key) {
  const int half = 4 * sizeof(Key);
  key = (key ^ key >> half) * Key(0x9e3779b97f4a7c15);
  key = (key ^ key >> (half - 3)) * Key(0xd6e8feb86659fd93);
  return key ^ key >> (half - 1);
}

template <typename Key>
__device__ void hashKeys(const Key* in, Key* out, int n) {
  Key keys[4];
  for (int k = 0; k < 4; ++k) keys[k] = in[4 * threadIdx.x + k];
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 4; ++k) keys[k] = hash(keys[k]);
  }
  out[threadIdx.x] = keys[0] ^ keys[1] ^ keys[2] ^ keys[3];
}

extern "C" __global__ void hash32(const unsigned* in, unsigned* out, int n) {
  hashKeys(in, out, n);
}

extern "C" __global__ void hash64(const unsigned long long* in, unsigned long long* out, int n) {
  hashKeys(in, out, n);
}
