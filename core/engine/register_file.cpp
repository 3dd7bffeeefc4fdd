#include "core/engine/register_file.h"

#include <ranges>

namespace warpslot {

int writeDelayOf(const Instruction& instruction, const Operation& operation, int number, int banks) {
  const int part = number - instruction.writes.front();
  // A wide multiply gives its low half in its first pass.
  if (operation.dispatch.freeze > 0 && instruction.writes.size() > 1 && part == 0) return 0;
  return operation.dispatch.writeDelay + std::clamp(part / banks, 0, 3);
}

BankUse::BankUse(const Instruction& instruction, const Operation& operation, const Timing& timing, bool queued) {
  const int banks = timing.registerBanks;
  if (banks == 0) return;
  const Dispatch& dispatch = operation.dispatch;
  const int stride = static_cast<int>(std::bit_ceil(static_cast<unsigned>(banks)));
  const auto port = [&](int number, int cycle) {
    return cycle * stride + banks <= 64 ? only(cycle * stride + number % banks) : 0;
  };
  if (queued && dispatch.readDelay > 0) {
    // A store sends its data first, and starts a cycle later than a load.
    int cycle = dispatch.readDelay + (instruction.writes.empty() && instruction.reads.size() > 1 ? 1 : 0);
    for (const RegisterRead& read : instruction.reads | std::views::reverse) {
      for (int i = 0; i < read.width; ++i, cycle += 2) queuedReads |= port(read.number + i, cycle);
    }
    for (const int number : instruction.writes) {
      if (dispatch.writePatience > 0) queuedWrites |= port(number, dispatch.writeDelay + dispatch.writePatience);
    }
    patience = dispatch.writePatience;
    return;
  }
  const auto bufferOf = [&](int bank, int position) {
    return static_cast<std::uint8_t>(((dispatch.ownBuffers ? banks : 0) + bank) * RegisterFile::kPositions + position);
  };
  std::array<int, RegisterFile::kMaxBanks> reads{};
  for (const RegisterRead& read : instruction.reads) {
    for (int number = read.number; number < read.number + read.width; ++number) {
      const int bank = number % banks;
      Source source{.number = static_cast<std::int16_t>(number),
                    .kept = static_cast<std::int16_t>(read.reuse ? number : -1)};
      source.twinBuffer = source.buffer = bufferOf(bank, read.slot);
      source.late = operation.kind->workClass == WorkClass::Tensor && ++reads[bank] > 2;
      // The high half of what a wide multiply adds is never read ahead.
      if (dispatch.freeze > 0 && number > read.number) source.readyAt = kNeverSlot;
      if (const auto first = std::ranges::find(sources, number, &Source::number); first != sources.end()) {
        first->twinBuffer = source.buffer;
      } else {
        for (int cycle = 0; cycle < 64; ++cycle) source.ports |= port(number, cycle);
      }
      sources.push_back(source);
    }
  }
  if (!queued) {
    for (std::size_t i = 0; i < instruction.writes.size(); ++i) {
      writes |= port(instruction.writes[i], writeDelayOf(instruction, operation, instruction.writes[i], banks));
    }
  }
  if (!empty()) freeze = dispatch.freeze;
}

}  // namespace warpslot
