#include "views/export/worksheet.h"

#include <fmt/ranges.h>
#include <ranges>
#include "core/export/html.h"
#include "core/export/worksheet_rules.h"
#include "views/export/booklet.h"
#include "views/export/page_formats.h"

namespace warpslot {
namespace {

std::string rulesHtml(const Trace& trace, const WorksheetRules& rules) {
  std::string html = fmt::format(
      "<p><b>{}</b></p><ul style='margin: 0 0 7px -16px'><li>{}</li></ul><p>Every warp runs these instructions in "
      "order{}:</p>",
      htmlEscaped(trace.chip.title()), fmt::join(rules.machine | std::views::transform(htmlEscaped), "</li><li>"),
      rules.wholeLoop ? "" : ", and more after them");
  const std::size_t columns = trace.program->compiled ? 2 : 3;
  const std::size_t rows = (rules.instructions.size() + columns - 1) / columns;
  html += "<table width='100%' class='small'>";
  for (std::size_t row = 0; row < rows; ++row) {
    html += "<tr>";
    for (std::size_t i = row; i < rows * columns; i += rows) {
      const bool there = i < rules.instructions.size();
      html += fmt::format("<td width='{}%'>{}</td>", 100 / columns,
                          there ? fmt::format("<b>{}</b>&nbsp; {}", i + 1, htmlEscaped(rules.instructions[i])) : "");
    }
    html += "</tr>";
  }
  return html + "</table>";
}

}  // namespace

QByteArray worksheetPdf(const Scene& scene) {
  const ExportRequest& request = scene.request();
  const Subject& subject = request.subject;
  const CycleRange range = scene.range();
  if (range.first > 0 || range.count() > kMaxWorksheetCycles)
    refuse("a worksheet starts at cycle 0 and holds up to {} cycles", kMaxWorksheetCycles);
  if (subject.partition == kEvery) refuse("a worksheet shows one partition; choose which");

  const std::string title = request.page.title.empty() ? "Be the warp scheduler" : request.page.title;
  const bool ofWarps = request.views.front()->id == "warps";
  return bytesWritten([&](QBuffer& buffer) {
    Booklet booklet(buffer, title, QPageLayout::Portrait);
    booklet.addText(fmt::format(
        "<p class='title'>{}</p><p class='quiet'>Name: ______________________________</p><p>Fill in cycles 0 to {}. {} "
        "An instruction issued in cycle <i>c</i> with latency <i>n</i> lets one that needs it issue in cycle "
        "<i>c</i>&nbsp;+&nbsp;<i>n</i>; a number after a plus sign adds cycles.</p>",
        htmlEscaped(title), range.last,
        ofWarps ? "In each warp's row, write the letter of the instruction that it issues, or why it does not."
                : "In the Issue row, write the letter of the instruction issued, or shade the slot if there is none. "
                  "In each pipe's row, write the warp that holds it."));
    for (const ChipRun* run : subject.runs()) {
      const int partition = subject.partitionsOf(*run).front();
      booklet.addText(
          rulesHtml(*run->trace, worksheetRules(*run->trace, subject.scenario().policy, partition, range.last)));
    }
    const std::string questions =
        "<p>1. How many issue slots stay empty? ________</p><p>2. What do the warps wait for most? "
        "______________________________</p><p>3. If the loop goes on and on, what limits it? "
        "______________________________</p>";
    booklet.addPage(scene.page(true), booklet.heightOf(questions));
    booklet.addText(questions);

    booklet.newSheet();
    booklet.addText(fmt::format("<p class='title'>{}: answer key</p>", htmlEscaped(title)));
    booklet.addPage(scene.page());
    for (const ChipRun* run : subject.runs()) {
      const WorksheetAnswers answers = worksheetAnswers(*run->trace, subject.partitionsOf(*run).front(), range.last);
      booklet.addText(fmt::format("<p><b>{}</b></p><p>1. {}</p><p>2. {}</p><p>3. {}</p>",
                                  htmlEscaped(run->outcome.chip.title()), answers.emptySlots, answers.mainWait,
                                  htmlEscaped(run->outcome.bottleneck.sentence)));
    }
  });
}

}  // namespace warpslot
