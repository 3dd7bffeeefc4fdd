#pragma once

#include <string>

namespace warpslot {

inline constexpr const char* kProbeGlFlag = "--probe-gl";

/// What the flag does: prints the GL renderer's name, or nothing. Needs the application.
void printGlRenderer();
/// The same from a child process, since a driver that is missing or broken can abort or hang whoever asks it.
std::string probeGlApart();

}  // namespace warpslot
