"""Instruction patterns that no compiler would write, each of which isolates one rule of the issue stage.

A step reads "OPCODE registers stall". A register may end in * for .reuse, and the stall count in Y for a yield.
"""

PLACES: int = 48  # placeholders in probes/frame.cu
PLACEHOLDER: int = 0x7801  # the low 16 bits of PMTRIG
# An sm_90 encoding, and the bit at which each register goes.
OPCODES: dict[str, tuple[int, tuple[int, ...]]] = {
    "NOP": (0x7918, ()),
    "BAR": (0x100000000000000007B1D, ()),
    "FADD": (0x7221, (16, 24, 32)),
    "FFMA": (0x7223, (16, 24, 32, 64)),
    "LOP3": (0x78E6A000000000000007212, (16, 24, 32, 64)),
    "IMAD.WIDE": (0x78E00000000000000007225, (16, 24, 32, 64)),
    "IMAD.HI": (0x78E00000000000000007227, (16, 24, 32, 64)),
    "DADD": (0x7229, (16, 24, 64)),
    "MUFU": (0x8000000000000007308, (16, 32)),
}
REUSE_BITS: dict[int, int] = {24: 122, 32: 123, 64: 124}


def pause(cycles: int) -> list[str]:
    return ["NOP - 1"] * cycles


PATTERNS: dict[str, list[str]] = {
    "banks_one_read_each": ["FADD 40,24,25 1"],
    "banks_two_reads": ["FADD 40,24,26 1"],
    "banks_three_reads": ["FFMA 40,24,26,28 1"],
    "banks_reuse": ["FFMA 40,24*,26,28* 1"],
    "banks_register_named_twice": ["FFMA 40,24,24,25 1"],
    "buffers_both_taken": ["FADD 40,24,26 1", "FADD 41,24,26 6Y"],
    "buffers_one_taken": ["FFMA 40,24,26,28 1", "FADD 41,24,Z 6Y"],
    "forwarded_beside_a_taken_buffer": ["FADD 30,24,25 5", "FADD 41,24,Z 1", "FFMA 42,24,30,Z 6Y"],
    "written_beside_a_taken_buffer": ["FADD 30,24,25 6", "FADD 41,24,Z 1", "FFMA 42,24,30,Z 6Y"],
    "forwarded_twice_from_a_bank": ["FADD 30,24,25 1", "FADD 32,24,25 4", "FFMA 42,30,32,Z 8Y"],
    "forwarded_is_not_reused": ["FADD 30,24,25 4", "FFMA 41,30*,Z,26 1", "FFMA 42,30,Z,26 8Y"],
    "write_port_after_fp64": ["DADD 40,24,26 2", "FADD 42,Z,Z 6Y"],
    "wide_alone": ["IMAD.WIDE 40,24,25,Z 4Y"],
    "wide_freezes_others": ["IMAD.WIDE 40,24,25,Z 1", *pause(7)],
    "wide_factor_is_not_forwarded": ["LOP3 30,24,25,Z 5Y", "IMAD.WIDE 40,30,25,Z 6Y"],
    "high_chain": ["IMAD.HI 30,30,25,Z 6Y"],
    "xu_two_fit_the_queue": [*["MUFU 40,24 1"] * 2, *["NOP - 8"] * 4],
    "xu_the_third_waits": [*["MUFU 40,24 1"] * 3, *["NOP - 8"] * 3],
    "xu_takes_a_read_port": ["MUFU 40,24 1", *["FADD 41,24,Z 1"] * 15],
    "xu_takes_a_write_port": ["MUFU 40,24 1", *["FADD 42,25,Z 1"] * 15],
    "barriers_alone": ["BAR - 6"],
    "barrier_passed_by_arithmetic": ["BAR - 6", *["FADD 40,24,25 1"] * 23],
    "barrier_holds_the_xu": ["BAR - 6", "MUFU 40,Z 1", *["FADD 41,24,25 1"] * 22],
    "policy_stream": ["LOP3 40,24,25,Z 2"],
    "policy_yields": ["LOP3 40,24,25,Z 2Y"],
}


def assemble(step: str) -> bytes:
    opcode, registers, stall = step.split()
    code, places = OPCODES[opcode]
    for register, place in zip(registers.split(","), places):
        code |= (255 if register == "Z" else int(register.rstrip("*"))) << place
        if register.endswith("*"):
            code |= 1 << REUSE_BITS[place]
    no_scoreboards = 0x7E0
    code |= (int(stall.rstrip("Y")) | (0 if stall.endswith("Y") else 16) | no_scoreboards) << 105
    return code.to_bytes(16, "little")


def patched(frame: bytes, pattern: list[str]) -> bytes:
    """The frame's cubin with the pattern repeated over its placeholders."""
    places = [at for at in range(0, len(frame), 16) if int.from_bytes(frame[at : at + 2], "little") == PLACEHOLDER]
    if len(places) != PLACES or PLACES % len(pattern) != 0:
        raise ValueError(f"{len(pattern)} steps do not fill the frame's {len(places)} placeholders")
    cubin = bytearray(frame)
    for index, at in enumerate(places):
        cubin[at : at + 16] = assemble(pattern[index % len(pattern)])
    return bytes(cubin)
