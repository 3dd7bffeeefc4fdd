#!/usr/bin/env python3
"""Makes the listings and timings of the loops in loops/.

    regenerate.py compile     work/sass/ from loops/*.cu; needs nvcc and cuobjdump on PATH
    regenerate.py measure     the same, then work/timings.csv; also needs an H100
    regenerate.py trim FILE   prints one kernel of `cuobjdump -sass` as the listings here have it
"""

import argparse
import csv
import re
import subprocess
import tempfile
from pathlib import Path

from gpu import Gpu

HERE: Path = Path(__file__).resolve().parent
WARPS: tuple[int, ...] = (1, 4, 5, 8, 12, 16, 24, 32)
INSTRUCTION: re.Pattern[str] = re.compile(r"/\*([0-9a-f]{4})\*/\s+(.*?) ?;\s*/\* 0x\w+ \*/\s*/\* 0x(\w+) \*/")


def control_fields(high_word: int) -> str:
    bits = high_word >> 41
    waits = "".join(str(board) if bits >> (11 + board) & 1 else "-" for board in range(6))
    read, write = (str(board) if board < 6 else "-" for board in (bits >> 8 & 7, bits >> 5 & 7))
    return f"[B{waits}:R{read}:W{write}:{'-' if bits & 16 else 'Y'}:S{bits & 15:02}]"


def trimmed(dump: str) -> str:
    """The longest loop, with the code before it if that works out its addresses, and after it if it calls there."""
    code = INSTRUCTION.findall(dump)
    branches = ((re.search(r"BRA.* 0x(\w+)$", text), last) for last, (_, text, _) in enumerate(code))
    first, last = max(((int(to[1], 16) // 16, at) for to, at in branches if to), key=lambda loop: loop[1] - loop[0])
    body = " ".join(text for _, text, _ in code[first : last + 1])
    if re.search(r"\b(LD|ST)[SG]", body):
        first = 0
    if "CALL" in body:
        last = max(at for at, (_, text, _) in enumerate(code) if "RET" in text)
    lines = (f"/*{address}*/ {text} ; {control_fields(int(word, 16))}\n" for address, text, word in code[first : last + 1])
    return ".target sm_90\n" + "".join(lines)


def compile_loops() -> dict[str, bytes]:
    """Writes the listings. Gives the cubin that holds each kernel."""
    cubins: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder) / "loops.cubin"
        for source in sorted((HERE / "loops").glob("*.cu")):
            subprocess.run(["nvcc", "-w", "-arch=sm_90", "-cubin", "-o", cubin, source], check=True)
            dump = subprocess.run(["cuobjdump", "-sass", cubin], check=True, capture_output=True, text=True).stdout
            for kernel in dump.split("Function : ")[1:]:
                name = kernel.split()[0]
                (HERE / "work" / "sass" / f"{name}.sass").write_text(trimmed(kernel))
                cubins[name] = cubin.read_bytes()
    return cubins


def measure(cubins: dict[str, bytes]) -> None:
    gpu = Gpu()
    with (HERE / "work" / "timings.csv").open("w", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["kernel", "warps", "cycles_per_iteration", "min", "max"])
        for name, cubin in sorted(cubins.items()):
            kernel = gpu.load(cubin, name)
            for warps in WARPS:
                timing = gpu.time(kernel, warps)
                table.writerow([name, warps, *(f"{cycles:.2f}" for cycles in (timing.cycles, timing.least, timing.most))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("action", choices=["compile", "measure", "trim"])
    parser.add_argument("dump", nargs="?", type=argparse.FileType(), default="-")
    options = parser.parse_args()
    if options.action == "trim":
        print(trimmed(options.dump.read()), end="")
        return
    cubins = compile_loops()
    if options.action == "measure":
        measure(cubins)


if __name__ == "__main__":
    main()
