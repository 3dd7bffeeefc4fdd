#include "app/cli/json_output.h"

namespace warpslot {

Json toJson(const Outcome& outcome) {
  const Architecture& arch = *outcome.chip.arch;
  const Summary& summary = outcome.summary;
  Json pipes = Json::object();
  for (std::size_t pipe = 0; pipe < arch.pipes.size(); ++pipe) pipes[arch.pipes[pipe].id] = summary.pipeBusy[pipe];
  Json states = Json::object();
  for (int state = 0; state < kWarpStates; ++state) {
    states[std::string(infoOf(static_cast<WarpState>(state)).id)] = summary.warpStates[state];
  }
  return {{"arch", arch.id},
          {"product", outcome.chip.product.name},
          {"warps", outcome.program->warps},
          {"instructions", summary.instructions},
          {"cycles_per_iteration", summary.cyclesPerIteration},
          {"ipc", summary.ipc},
          {"issue_slots", summary.issueBusy()},
          {"pipes", pipes},
          {"warp_states", states},
          {"lane_efficiency", summary.laneEfficiency},
          {"bottleneck", outcome.bottleneck.sentence},
          {"warnings", outcome.program->warnings}};
}

void printJson(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warpslot
