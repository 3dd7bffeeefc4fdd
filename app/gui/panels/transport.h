#pragma once

#include <QWidget>
#include "app/gui/state/playback.h"

namespace warpslot {

/// Play, step, scrub and speed.
QWidget* transport(Playback& playback);
/// Space, the arrows, Home and End, for keys that the focused control has no use for. Returns whether it took the key.
bool playByKey(Playback& playback, const QKeyEvent& key);

}  // namespace warpslot
