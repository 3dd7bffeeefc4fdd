#pragma once

#include "app/options/command.h"

namespace warpslot {

void addArchsCommand(Command& program);
void addCostsCommand(Command& program);
void addKernelsCommand(Command& program);
void addLibraryCommand(Command& program);
void addOccupancyCommand(Command& program);
void addSimulateCommand(Command& program);
void addSweepCommand(Command& program);
void addTrimCommand(Command& program);
void addWavesCommand(Command& program);

}  // namespace warpslot
