#pragma once

#include <string>
#include <vector>

#include "core/export/cycle_range.h"
#include "core/export/progress.h"

namespace warpslot {

inline constexpr std::int64_t kMaxExportedIssues = 1'000'000;
inline constexpr std::int64_t kMaxPerfettoWarpCycles = 2'000'000;

/// Each refuses cycles that are too many for its format.
void checkCsvSize(const std::vector<const Trace*>& traces, CycleRange range);
void checkPerfettoSize(const std::vector<const Trace*>& traces, CycleRange range);

/// A row for each instruction issued, in time order for each chip.
std::string traceCsv(const std::vector<const Trace*>& traces, CycleRange range, const ProgressReport& progress);

/// Trace Event JSON, which Perfetto opens. Each partition is a process, with a track for its issue slot, each pipe and
/// each warp. A microsecond stands for a cycle.
std::string perfettoTrace(const std::vector<const Trace*>& traces, CycleRange range, const ProgressReport& progress);

}  // namespace warpslot
