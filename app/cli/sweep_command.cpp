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

void printRowsAsJson(const std::string& key, const std::vector<Row>& rows) {
  Json list = Json::array();
  for (const Row& row : rows) {
    Json json{{key, row.value}};
    json.update(toJson(row.outcome));
    list.push_back(std::move(json));
  }
  printJson(list);
}

void printRowsAsCsv(const std::string& key, const std::vector<Row>& rows) {
  fmt::print("{},arch,instructions,cycles_per_iteration,ipc,issue_slots,lane_efficiency,bottleneck\n", key);
  for (const auto& [value, outcome] : rows) {
    const Summary& summary = outcome.summary;
    fmt::print("{},{},{},{:.3f},{:.4f},{:.4f},{:.4f},{}\n", value, csvCell(outcome.chip.arch->id), summary.instructions,
               summary.cyclesPerIteration, summary.ipc, summary.issueBusy(), summary.laneEfficiency,
               csvCell(outcome.bottleneck.phrase));
  }
}

void printRowsAsTable(const std::string& key, const std::vector<Row>& rows) {
  constexpr std::string_view format = "{:>13}  {:<9}{:>21}{:>7}{:>13}  {}\n";
  fmt::print(format, key, "arch", "cycles per iteration", "IPC", "issue slots", "limited by");
  for (const auto& [value, outcome] : rows) {
    fmt::print(format, value, outcome.chip.arch->id, fmt::format("{:.1f}", outcome.summary.cyclesPerIteration),
               fmt::format("{:.2f}", outcome.summary.ipc), percent(outcome.summary.issueBusy()),
               outcome.bottleneck.phrase);
  }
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
    std::vector<Row> rows;
    for (const ChipChoice& choice : scenario.chips) {
      for (const int value : sweep.values) {
        const Scenario varied = sweep.at(scenario, value);
        rows.push_back({value, evaluate(varied, resolve(choice, varied.machine))});
      }
    }
    if (!options->json) printWarnings(rows);
    (options->json ? printRowsAsJson : options->csv ? printRowsAsCsv : printRowsAsTable)(sweep.parameter->key(), rows);
    return 0;
  });
}

}  // namespace warpslot
