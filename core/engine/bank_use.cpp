#include "core/engine/bank_use.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

namespace warpslot {
namespace {

PortTimes portOf(const Timing& timing, int number, int cycle) {
  const int bit = (cycle << bankShiftOf(timing)) + number % timing.registerBanks;
  return bit < 64 ? PortTimes{1} << bit : 0;
}

void planQueued(const Instruction& instruction, const Dispatch& dispatch, const Timing& timing, BankUse& use) {
  // A store sends its data first, and starts a cycle later than a load.
  int cycle = dispatch.readDelay + (instruction.writes.empty() && instruction.reads.size() > 1 ? 1 : 0);
  for (const RegisterRead& read : instruction.reads | std::views::reverse) {
    for (int i = 0; i < read.width; ++i, cycle += std::max(timing.operandCycles, 1)) {
      use.queuedReads |= portOf(timing, read.number + i, cycle);
    }
  }
  use.patience = dispatch.writePatience;
  for (const int number : instruction.writes) {
    if (use.patience > 0) use.queuedWrites |= portOf(timing, number, dispatch.writeDelay + use.patience);
  }
}

BankUse::Path pathOf(const Operation& operation, const RegisterRead& read, int number, int readsOfBank) {
  if (operation.kind->workClass == WorkClass::Tensor && readsOfBank > 2) return BankUse::Path::Late;
  // A wide multiply starts on its factors, and comes to the high half of its addend last.
  if (operation.dispatch.interlocked && number > read.number) return BankUse::Path::AtDispatch;
  if (operation.dispatch.interlocked && read.slot < 2) return BankUse::Path::FromBank;
  return BankUse::Path::Usual;
}

}  // namespace

int bankShiftOf(const Timing& timing) {
  return static_cast<int>(std::bit_width(std::max(timing.registerBanks, 1) - 1U));
}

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
  if (queued && dispatch.readDelay > 0) {
    planQueued(instruction, dispatch, timing, *this);
    return;
  }
  const PortTimes everyCycle = ~PortTimes{0} / ((PortTimes{1} << (1 << bankShiftOf(timing))) - 1);
  std::array<int, kMaxBanks> reads{};
  for (const RegisterRead& read : instruction.reads) {
    for (int number = read.number; number < read.number + read.width; ++number) {
      const int bank = number % banks;
      const auto buffer =
          static_cast<std::uint8_t>(((dispatch.ownBuffers ? banks : 0) + bank) * kOperandPositions + read.slot);
      const auto first = std::ranges::find(sources, number, &Source::number);
      const bool repeated = first != sources.end();
      if (repeated) first->twinBuffer = buffer;
      const Path path = pathOf(operation, read, number, ++reads[bank]);
      usual = usual && path == Path::Usual && std::ranges::count(sources, buffer, &Source::buffer) == 0;
      sources.push_back({.ports = repeated ? 0 : everyCycle << bank,
                         .number = static_cast<std::int16_t>(number),
                         .kept = static_cast<std::int16_t>(read.reuse ? number : -1),
                         .bank = static_cast<std::uint8_t>(bank),
                         .buffer = buffer,
                         .twinBuffer = buffer,
                         .path = path});
    }
  }
  for (const int number : instruction.writes) {
    if (!queued) writes |= portOf(timing, number, writeDelayOf(instruction, operation, number, banks));
  }
  if (!empty()) freeze = dispatch.freeze;
}

}  // namespace warpslot
