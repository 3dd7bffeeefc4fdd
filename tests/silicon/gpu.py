"""Runs timing kernels through the CUDA driver. A kernel takes (inputs, clocks, iterations) and is one block."""

import ctypes
import random
import statistics
from dataclasses import dataclass

INPUTS: int = 1 << 16
CLOCKS: int = 1024  # 64-bit words that one launch may write
MOST_LAUNCHES: int = 256


@dataclass
class Timing:
    cycles: float  # for an iteration: the median slope
    least: float
    most: float


class Gpu:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        self.call("cuInit", 0)
        context = ctypes.c_void_p()
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
        self.call("cuCtxSetCurrent", context)
        self.inputs = self.allocate(4 * INPUTS)
        self.clocks = self.allocate(8 * CLOCKS * MOST_LAUNCHES)
        numbers = random.Random(1)
        values = (ctypes.c_float * INPUTS)(*(numbers.uniform(0.5, 1) for _ in range(INPUTS)))
        self.call("cuMemcpyHtoD_v2", self.inputs, values, ctypes.c_size_t(4 * INPUTS))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with CUDA error {status}")

    def allocate(self, size: int) -> ctypes.c_uint64:
        address = ctypes.c_uint64()
        self.call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(size))
        return address

    def load(self, cubin: bytes, name: str) -> ctypes.c_void_p:
        module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("cuModuleLoadData", ctypes.byref(module), cubin)
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
        return kernel

    def run(self, kernel: ctypes.c_void_p, warps: int, iteration_counts: list[int], words: int = 64) -> list[list[int]]:
        """The first `words` words that each launch wrote: each warp's first and last clock."""
        for launch, iterations in enumerate(iteration_counts):
            values = (self.inputs, ctypes.c_uint64(self.clocks.value + 8 * CLOCKS * launch), ctypes.c_int(iterations))
            pointers = (ctypes.c_void_p * 3)(*map(ctypes.addressof, values))
            self.call("cuLaunchKernel", kernel, 1, 1, 1, 32 * warps, 1, 1, 0, None, pointers, None)
        clocks = (ctypes.c_int64 * (CLOCKS * len(iteration_counts)))()
        self.call("cuMemcpyDtoH_v2", clocks, self.clocks, ctypes.c_size_t(ctypes.sizeof(clocks)))
        return [clocks[CLOCKS * launch : CLOCKS * launch + words] for launch in range(len(iteration_counts))]

    def time(self, kernel: ctypes.c_void_p, warps: int, short: int = 200, long: int = 1200, repeats: int = 7) -> Timing:
        runs = self.run(kernel, warps, [short] + [short, long] * repeats, 2 * warps)[1:]  # the first warms the caches
        spans = [max(run[1::2]) - min(run[::2]) for run in runs]
        slopes = [(second - first) / (long - short) for first, second in zip(spans[::2], spans[1::2])]
        return Timing(statistics.median(slopes), min(slopes), max(slopes))
