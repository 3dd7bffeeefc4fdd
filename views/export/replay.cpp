#include "views/export/replay.h"

#include <nlohmann/json.hpp>
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/lessons/glossary.h"
#include "views/timeline/timeline_figure.h"

namespace warpslot {
namespace {

using ReplayJson = nlohmann::json;

/// Sentences repeat a great deal, so each is written once.
class TextTable {
 public:
  std::size_t indexOf(const std::string& text) {
    const auto [entry, isNew] = indices_.try_emplace(text, texts.size());
    if (isNew) texts.push_back(text);
    return entry->second;
  }

  std::vector<std::string> texts;

 private:
  std::unordered_map<std::string, std::size_t> indices_;
};

std::string cssOf(const QColor& colour) {
  return colour.name().toStdString();
}

std::string replayCaption(const Cell& cell, const Row& row) {
  if (cell.ink.isEmpty()) return "";
  if (!cell.ink.isWork()) return std::string(infoOf(cell.ink.state()).letter);
  return row.caption == Row::Caption::Warp ? fmt::format("W{}", cell.warp)
                                           : std::string(infoOf(cell.ink.workClass()).letter);
}

ReplayJson replayRow(const Row& row, CycleRange range, TextTable& table) {
  ReplayJson json{{"label", row.label}, {"cells", ReplayJson::array()}, {"notes", ReplayJson::array()}};
  if (range.count() <= 0) return json;
  std::vector<Cell> cells;
  row.cells(range.first, range.last + 1, cells);
  for (const Cell& cell : cells) {
    json["cells"].push_back({cell.start, cell.end, cell.ink.isEmpty() ? -1 : cell.ink.index(), replayCaption(cell, row),
                             static_cast<int>(cell.part)});
  }
  for (Cycle cycle = range.first; cycle <= range.last; ++cycle) {
    const Explanation note = row.explain(cycle);
    json["notes"].push_back({table.indexOf(note.heading), table.indexOf(note.sentence)});
  }
  return json;
}

ReplayJson replayView(const TimelineFigure& figure, const Scene& scene, TextTable& table,
                      const ProgressReport& progress) {
  const CycleRange range = scene.range();
  ReplayJson view{{"title", figure.title()}, {"sections", ReplayJson::array()}, {"legend", ReplayJson::array()}};
  const std::vector<Section>& sections = figure.sections();
  for (std::size_t s = 0; s < sections.size(); ++s) {
    const Section& section = sections[s];
    ReplayJson rows = ReplayJson::array();
    for (std::size_t r = 0; r < section.rows.size(); ++r) {
      partOf(partOf(progress, s, sections.size()), r, section.rows.size())(0);
      rows.push_back(replayRow(section.rows[r], {range.first, std::min(range.last, section.columns - 1)}, table));
    }
    view["sections"].push_back({{"heading", section.heading}, {"note", section.note}, {"rows", std::move(rows)}});
  }
  for (const LegendItem& item : figure.legend(*scene.request().page.theme)) {
    const bool filled = item.swatch == LegendItem::Swatch::Box;
    if (!filled && item.swatch != LegendItem::Swatch::Hatched) continue;
    view["legend"].push_back({item.label, item.letter, filled ? cssOf(item.colour) : "", cssOf(textOn(item.colour))});
  }
  return view;
}

ReplayJson replayColours(const Theme& theme) {
  ReplayJson inks = ReplayJson::array();
  for (int index = 0; !Ink(index).isEmpty(); ++index) {
    inks.push_back({cssOf(Ink(index).in(theme)), cssOf(textOn(Ink(index).in(theme)))});
  }
  return {{"inks", inks},
          {"page",
           {{"window", cssOf(theme.window)},
            {"card", cssOf(theme.card)},
            {"panel", cssOf(theme.panel)},
            {"border", cssOf(theme.border)},
            {"text", cssOf(theme.text)},
            {"muted", cssOf(theme.muted)},
            {"accent", cssOf(theme.accent)},
            {"hatch", cssOf(theme.hatch)},
            {"playhead", cssOf(theme.playhead)}}}};
}

}  // namespace

void checkReplaySize(const Scene& scene) {
  const CycleRange range = scene.range();
  std::int64_t cells = 0;
  for (const auto& figure : scene.figures()) {
    for (const Section& section : figure->timeline()->sections()) cells += std::ssize(section.rows) * range.count();
  }
  if (cells > kMaxReplayCells) {
    refuse("that makes {} cells, and a replay holds up to {}; choose fewer cycles or one partition", grouped(cells),
           grouped(kMaxReplayCells));
  }
}

std::string replayHtml(const Scene& scene, const ProgressReport& progress) {
  const ExportRequest& request = scene.request();
  const CycleRange range = scene.range();
  const Scenario& scenario = request.subject.scenario();
  const std::string& title = request.page.title.empty() ? scenario.title : request.page.title;
  ReplayJson data{{"format", "warpslot-replay"},
                  {"version", 1},
                  {"title", title.empty() ? describeWorkload(scenario) : title},
                  {"settings", describeSubject(request.subject)},
                  {"standing", describeStanding(request.subject, true)},
                  {"first", range.first},
                  {"last", range.last},
                  {"colours", replayColours(*request.page.theme)}};
  TextTable table;
  for (std::size_t i = 0; i < scene.figures().size(); ++i) {
    data["views"].push_back(
        replayView(*scene.figures()[i]->timeline(), scene, table, partOf(progress, i, scene.figures().size())));
  }
  data["texts"] = std::move(table.texts);
  for (const Term& term : glossary()) data["terms"].push_back({term.name, term.spellings, term.definition});

  // Without a "<", nothing in the data can end its script element.
  const QByteArray json = QByteArray::fromStdString(data.dump(-1, ' ', false, ReplayJson::error_handler_t::replace))
                              .replace("<", "\\u003c");
  constexpr std::string_view mark = "@DATA@";
  std::string html(resourceText("export/replay.html"));
  return html.replace(html.find(mark), mark.size(), json.toStdString());
}

}  // namespace warpslot
