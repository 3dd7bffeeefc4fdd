#pragma once

#include "app/options/command.h"

namespace warpslot {

void addArchsCommand(Command& program);
void addKernelsCommand(Command& program);
void addOccupancyCommand(Command& program);
void addSimulateCommand(Command& program);
void addSweepCommand(Command& program);

}  // namespace warpslot
