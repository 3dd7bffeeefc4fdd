// Like a game's pixel shader: each thread lights one surface point with n lights. A light's place and colour are
// unpacked from a word of noise, which is the integer work that shaders do beside their floating-point work.
__device__ float dot(float3 a, float3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

__device__ float3 scaled(float3 v, float factor) {
  return {v.x * factor, v.y * factor, v.z * factor};
}

// Ten bits as a number from 1 up to 2.
__device__ float unpack(unsigned word, int shift) {
  return __uint_as_float((word >> shift & 1023) << 13 | 0x3f800000);
}

__device__ float inverseRoot(float x) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
  return x;
}

extern "C" __global__ void shader(const float* in, float3* out, int n) {
  const float* surface = in + 10 * threadIdx.x;
  const float3 point = {surface[0], surface[1], surface[2]};
  const float3 normal = {surface[3], surface[4], surface[5]};
  const float3 view = {surface[6], surface[7], surface[8]};
  const float gloss = surface[9];
  float3 colour = {0, 0, 0};
  unsigned noise = threadIdx.x;
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    noise = noise * 747796405 + 1;
    const unsigned tint = noise ^ noise >> 15;
    const float3 toLight = {unpack(noise, 0) - point.x, unpack(noise, 10) - point.y, unpack(noise, 20) - point.z};
    const float nearness = inverseRoot(dot(toLight, toLight));
    const float3 light = scaled(toLight, nearness);
    const float3 halfway = {light.x + view.x, light.y + view.y, light.z + view.z};
    const float facing = __saturatef(dot(normal, halfway) * inverseRoot(dot(halfway, halfway)));
    float highlight = facing;
    for (int k = 0; k < 5; ++k) highlight *= highlight;
    const float grazing = 1 - __saturatef(dot(normal, light));
    const float fresnel = gloss + (1 - gloss) * grazing * grazing * grazing * grazing * grazing;
    const float brightness = (1 - grazing + highlight * fresnel) * nearness * nearness;
    colour.x += brightness * unpack(tint, 0);
    colour.y += brightness * unpack(tint, 10);
    colour.z += brightness * unpack(tint, 20);
  }
  out[threadIdx.x] = colour;
}
