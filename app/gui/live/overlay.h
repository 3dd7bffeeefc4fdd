#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/live/evidence.h"
#include "core/scenario/analysis.h"
#include "views/figure/overlay.h"

namespace warpslot {

/// What the figures draw of the evidence. Without a comparison the error is that of the analysis alone.
std::shared_ptr<const Overlay> overlayOf(const Evidence& evidence, const Analysis& analysis,
                                         const Comparison* comparison);

/// The predictions for the evidence's exact measurement, on the chip that it is drawn over.
Result<Comparison> comparisonFor(const Evidence& evidence, const Scenario& scenario);

/// For a figure made without a window: from the file, or else from the recordings that ship. Null when there is nothing
/// to draw; refuses a file that has nothing.
std::shared_ptr<const Overlay> overlayFor(const Analysis& analysis,
                                          const std::optional<std::filesystem::path>& recordingFile = {});

}  // namespace warpslot
