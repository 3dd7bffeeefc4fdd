#include <set>

#include "app/cli/commands.h"
#include "app/cli/json_output.h"
#include "app/options/workload_options.h"
#include "core/base/csv.h"
#include "core/base/text.h"
#include "core/scenario/sweep.h"

namespace warpslot {
namespace {

struct Row {
  int value;
  Outcome outcome;
};

void printRowsAsJson(const Parameter& parameter, const std::vector<Row>& rows) {
  Json list = Json::array();
  for (const Row& row : rows) {
    const std::string word = parameter.spell(row.value);
    Json json{{parameter.key(), parseInteger(word) ? Json(row.value) : Json(word)}};
    json.update(toJson(row.outcome));
    list.push_back(std::move(json));
  }
  printJson(list);
}

void printRowsAsCsv(const Parameter& parameter, const std::vector<Row>& rows) {
  fmt::print("{},arch,instructions,cycles_per_iteration,ipc,issue_slots,lane_efficiency,bottleneck\n", parameter.key());
  for (const auto& [value, outcome] : rows) {
    const Summary& summary = outcome.summary;
    fmt::print("{},{},{},{:.3f},{:.4f},{:.4f},{:.4f},{}\n", parameter.spell(value), csvCell(outcome.chip.arch->id),
               summary.instructions, summary.cyclesPerIteration, summary.ipc, summary.issueBusy(),
               summary.laneEfficiency, csvCell(outcome.bottleneck.phrase));
  }
}

void printRowsAsTable(const Parameter& parameter, const std::vector<Row>& rows) {
  constexpr std::string_view format = "{:>13}  {:<9}{:>21}{:>7}{:>13}  {}\n";
  fmt::print(format, parameter.key(), "arch", "cycles per iteration", "IPC", "issue slots", "limited by");
  for (const auto& [value, outcome] : rows) {
    fmt::print(format, parameter.spell(value), outcome.chip.arch->id,
               fmt::format("{:.1f}", outcome.summary.cyclesPerIteration), fmt::format("{:.2f}", outcome.summary.ipc),
               percent(outcome.summary.issueBusy()), outcome.bottleneck.phrase);
  }
}

/// A block that cannot launch is the last cliff of an occupancy sweep, and no reason to lose the rows before it.
std::vector<Row> rowsOf(const Scenario& scenario, const Sweep& sweep) {
  std::vector<Row> rows;
  for (const ChipChoice& choice : scenario.chips) {
    std::vector<std::string> tooLarge;
    for (const int value : sweep.values) {
      const Scenario varied = sweep.at(scenario, value);
      const Chip chip = resolve(choice, varied.machine);
      if (!rows.empty() && varied.launch.given() && occupancyOf(varied.launch.block, chip.arch->limits).blocks == 0) {
        tooLarge.push_back(std::to_string(value));
      } else {
        rows.push_back({value, evaluate(varied, chip)});
      }
    }
    if (tooLarge.empty()) continue;
    fmt::print(stderr, "note: left out {} at which the block cannot launch on {}, the first being {}={}\n",
               counted(std::ssize(tooLarge), "value"), choice.name, sweep.parameter->id, tooLarge.front());
  }
  return rows;
}

void printWarnings(const std::vector<Row>& rows) {
  std::set<std::string> said;
  for (const Row& row : rows) {
    for (const std::string& warning : row.outcome.program->warnings) {
      if (said.insert(warning).second) fmt::print(stderr, "note: {}\n", warning);
    }
  }
}

}  // namespace

void addSweepCommand(Command& program) {
  struct Options {
    WorkloadOptions workload;
    std::optional<std::string> vary;
    bool json = false;
    bool csv = false;
  };
  const auto options = std::make_shared<Options>();
  Command command = program.subcommand("sweep", "Run a workload over a range of one setting");
  options->workload.addTo(command);
  command.option("--vary", "NAME=RANGE", "Such as warps=1..32, ilp=1,2,4,8, int-share=0..100:5 or sfu=0..32",
                 options->vary);
  command.flag("--json", "Print JSON", options->json);
  command.flag("--csv", "Print CSV", options->csv);
  command.action([options] {
    if (options->json && options->csv) refuse("give --csv or --json, not both");
    if (!options->vary) refuse("say what to vary, as in --vary warps=1..32");
    const Sweep sweep = parseSweep(*options->vary);
    options->workload.varied = true;
    const Scenario scenario = options->workload.requiredScenario();
    const std::vector<Row> rows = rowsOf(scenario, sweep);
    if (!options->json) printWarnings(rows);
    (options->json ? printRowsAsJson : options->csv ? printRowsAsCsv : printRowsAsTable)(*sweep.parameter, rows);
    return 0;
  });
}

}  // namespace warpslot
