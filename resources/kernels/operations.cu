// One source operation a kernel, to show what the compiler makes of it. Operands come from shared memory and the
// result goes back there, which takes no address arithmetic: all but those loads and stores is the operation.
typedef unsigned long long u64;

template <typename T, int Place>
__device__ T operand() {
  union { T value; unsigned words[sizeof(T) / 4]; } it;
  if (sizeof(T) == 4) asm volatile("ld.volatile.shared.b32 %0, [%1];" : "=r"(it.words[0]) : "r"(16 * Place));
  if (sizeof(T) == 8) asm volatile("ld.volatile.shared.b64 %0, [%1];" : "=l"(*(u64*)it.words) : "r"(16 * Place));
  return it.value;
}

template <typename T>
__device__ void keep(T value) {
  if (sizeof(T) == 4) asm volatile("st.volatile.shared.b32 [%0], %1;" ::"r"(0), "r"(*(unsigned*)&value));
  if (sizeof(T) == 8) asm volatile("st.volatile.shared.b64 [%0], %1;" ::"r"(0), "l"(*(u64*)&value));
}

#define OPERATION(name, T, result)                                          \
  extern "C" __global__ void name() {                                       \
    const T a = operand<T, 0>(), b = operand<T, 1>(), c = operand<T, 2>(); \
    keep(result);                                                           \
  }

__device__ int dot4(int a, int b, int sum) {
#if __CUDA_ARCH__ >= 610
  return __dp4a(a, b, sum);
#else
  for (int shift = 0; shift < 32; shift += 8) sum += (signed char)(a >> shift) * (signed char)(b >> shift);
  return sum;
#endif
}

__device__ int dot2(int a, int b, int sum) {
#if __CUDA_ARCH__ >= 610
  return __dp2a_lo(a, b, sum);
#else
  return sum + short(a) * (signed char)b + short(a >> 16) * (signed char)(b >> 8);
#endif
}

__device__ unsigned packedFma(unsigned a, unsigned b, unsigned c) {
#if __CUDA_ARCH__ >= 530
  asm("fma.rn.f16x2 %0, %0, %1, %2;" : "+r"(a) : "r"(b), "r"(c));
#else
  asm("{.reg .f16 h<6>; .reg .f32 f<6>;"
      "mov.b32 {h0, h1}, %0; mov.b32 {h2, h3}, %1; mov.b32 {h4, h5}, %2;"
      "cvt.f32.f16 f0, h0; cvt.f32.f16 f1, h1; cvt.f32.f16 f2, h2;"
      "cvt.f32.f16 f3, h3; cvt.f32.f16 f4, h4; cvt.f32.f16 f5, h5;"
      "fma.rn.f32 f0, f0, f2, f4; fma.rn.f32 f1, f1, f3, f5;"
      "cvt.rn.f16.f32 h0, f0; cvt.rn.f16.f32 h1, f1; mov.b32 %0, {h0, h1};}"
      : "+r"(a) : "r"(b), "r"(c));
#endif
  return a;
}

__device__ float reciprocalRoot(float a) {
  asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(a));
  return a;
}

OPERATION(int8_dot, int, dot4(a, b, c))
OPERATION(int16_dot, int, dot2(a, b, c))
OPERATION(int16_add, int, int(short(a + b)))
OPERATION(int32_add, int, a + b)
OPERATION(int32_multiply, int, a * b + c)
OPERATION(int32_divide, unsigned, a / b)
OPERATION(int64_add, u64, a + b)
OPERATION(int64_logic, u64, a ^ b)
OPERATION(int64_multiply, u64, a * b)
OPERATION(int64_divide, u64, a / b)
OPERATION(fp16_fma, unsigned, packedFma(a, b, c))
OPERATION(fp32_fma, float, a * b + c)
OPERATION(fp64_fma, double, a * b + c)
OPERATION(fp32_fast_root, float, reciprocalRoot(a))
OPERATION(fp32_fast_sine, float, __sinf(a))
OPERATION(fp64_sine, double, sin(a))
OPERATION(fp32_to_int32, float, int(a))
OPERATION(fp32_to_fp64, float, double(a))
OPERATION(fp64_to_fp32, double, float(a))
OPERATION(int64_to_fp32, long long, float(a))
OPERATION(fp32_to_int64, float, (long long)a)

extern "C" __global__ void int64_compare() {
  const u64 a = operand<u64, 0>(), b = operand<u64, 1>();
  if (a < b) keep(a);
}

// Tensor cores. A warp's fragments are PTX registers: a0 to a3, b0 and b1, and the sums d0 to d3.
#define TENSOR(name, products)                                                                           \
  extern "C" __global__ void name() {                                                                    \
    asm volatile("{.reg .b32 a<4>, b<2>, d<4>;"                                                          \
                 "ld.volatile.shared.v4.b32 {a0, a1, a2, a3}, [%0]; ld.volatile.shared.v2.b32 {b0, b1}, [%0+16];" \
                 "ld.volatile.shared.v4.b32 {d0, d1, d2, d3}, [%0+32];" products                            \
                 "st.volatile.shared.v4.b32 [%0], {d0, d1, d2, d3};}" ::"r"(0));                                   \
  }
#define MMA(form, d, a, b) "mma.sync.aligned." form " {" d "}, {" a "}, {" b "}, {" d "};"

#if __CUDA_ARCH__ >= 800
TENSOR(tensor_tf32, MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "d0, d1, d2, d3", "a0, a1, a2, a3", "b0, b1"))
TENSOR(tensor_fp16, MMA("m16n8k16.row.col.f16.f16.f16.f16", "d0, d1", "a0, a1, a2, a3", "b0, b1"))
TENSOR(tensor_int8, MMA("m16n8k32.row.col.s32.s8.s8.s32", "d0, d1, d2, d3", "a0, a1, a2, a3", "b0, b1"))
#elif __CUDA_ARCH__ >= 750
#define FP16(a, b) MMA("m16n8k8.row.col.f16.f16.f16.f16", "d0, d1", a, b)
#define INT8(d, a, b) MMA("m8n8k16.row.col.s32.s8.s8.s32", d, a, b)
TENSOR(tensor_fp16, FP16("a0, a1", "b0") FP16("a2, a3", "b1"))
TENSOR(tensor_int8, INT8("d0, d1", "a0", "b0") INT8("d2, d3", "a1", "b0") INT8("d0, d1", "a2", "b1") INT8("d2, d3", "a3", "b1"))
#elif __CUDA_ARCH__ >= 700
#define FP16(a) MMA("m8n8k4.row.col.f16.f16.f16.f16", "d0, d1, d2, d3", a, "b0, b1")
TENSOR(tensor_fp16, FP16("a0, a1") FP16("a2, a3"))
#endif
#if __CUDA_ARCH__ >= 890
TENSOR(tensor_fp8, MMA("m16n8k32.row.col.f16.e4m3.e4m3.f16", "d0, d1", "a0, a1, a2, a3", "b0, b1"))
#endif

// Hopper reaches its data sheet's rate only through wgmma, in which four warps make a 64×256 product together.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define TEN(tens) "d" #tens "0, d" #tens "1, d" #tens "2, d" #tens "3, d" #tens "4, d" #tens "5, d" #tens "6, d" #tens "7, d" #tens "8, d" #tens "9, "
#define SUMS "{" TEN() TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) "d60, d61, d62, d63}"
#define WARPGROUP(name, form, options)                                                                 \
  extern "C" __global__ void name(u64 a, u64 b) {                                                      \
    asm volatile("{.reg .b32 d<64>; wgmma.fence.sync.aligned;"                                         \
                 "wgmma.mma_async.sync.aligned." form " " SUMS ", %0, %1, 0, 1, 1" options ";"         \
                 "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                   \
                 "st.volatile.shared.b32 [%2], d0;}" ::"l"(a), "l"(b), "r"(0));                                 \
  }
WARPGROUP(warpgroup_fp16, "m64n256k16.f16.f16.f16", ", 0, 0")
WARPGROUP(warpgroup_fp8, "m64n256k32.f16.e4m3.e4m3", "")
#endif
