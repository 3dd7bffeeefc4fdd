#pragma once

#include "app/options/command.h"

namespace warpslot {

/// `warpslot` with no command: its flags, and opening the window.
void addWindowCommand(Command& program);

}  // namespace warpslot
