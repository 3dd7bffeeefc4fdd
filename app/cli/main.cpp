#include "app/cli/commands.h"

int main(int argc, char** argv) {
  using namespace warpslot;
  Command program("warpslot-cli", "Shows how an NVIDIA SM issues instructions.");
  addArchsCommand(program);
  addCostsCommand(program);
  addKernelsCommand(program);
  addLibraryCommand(program);
  addOccupancyCommand(program);
  addSimulateCommand(program);
  addSweepCommand(program);
  addTrimCommand(program);
  addWavesCommand(program);
  return program.run(argc, argv);
}
