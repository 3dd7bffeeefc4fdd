#pragma once

#include "core/export/progress.h"
#include "views/export/export_request.h"

namespace warpslot {

inline constexpr std::int64_t kMaxReplayCells = 200'000;

/// Refuses a scene with too many cells.
void checkReplaySize(const Scene& scene);
/// One HTML file that plays the scene's slot views. It holds their cells and the explanation of each, and no engine.
std::string replayHtml(const Scene& scene, const ProgressReport& progress);

}  // namespace warpslot
