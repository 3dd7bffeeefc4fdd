#include "app/gui/export/export_command.h"
#include "app/gui/window/window_command.h"

int main(int argc, char** argv) {
  using namespace warpslot;
  Command program("warpslot", "Shows how an NVIDIA SM issues instructions.");
  addWindowCommand(program);
  addExportCommand(program);
  return program.run(argc, argv);
}
