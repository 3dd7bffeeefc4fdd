#pragma once

#include "core/live/connection.h"

namespace warpslot {

/// In the user's settings, and nowhere else.
Connection savedConnection();
void saveConnection(const Connection& connection);

}  // namespace warpslot
