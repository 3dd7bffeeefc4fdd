#include "views/export/lesson_export.h"

#include "core/export/html.h"
#include "core/lessons/glossary.h"
#include "views/export/booklet.h"
#include "views/export/page_formats.h"

namespace warpslot {
namespace {

std::string askingHtml(std::size_t index, const Step& step, const WorkedStep& worked) {
  std::string html =
      fmt::format("<p class='heading'>{}. {}</p><p>{}</p>", index + 1, htmlEscaped(step.title), worked.text.html());
  if (!step.question) return html;
  html += fmt::format("<p><b>Predict.</b> {}</p>", worked.question.html());
  for (int i = 0; i < std::ssize(worked.choices); ++i) {
    html += fmt::format("<p style='margin: 0 0 3px 20px'>○&nbsp; {:c}. {}</p>", 'A' + i, worked.choices[i].html());
  }
  if (worked.choices.empty()) {
    html += fmt::format("<p style='margin: 14px 0 7px 20px'>______________________ {}</p>",
                        htmlEscaped(step.question->unit));
  }
  return html +
         "<p style='margin: 14px 0 12px 20px'>Why? ______________________________________________________________</p>"
         "<p class='quiet'>The answer is on the next page.</p>";
}

std::string answeringHtml(std::size_t index, const Step& step, const WorkedStep& worked) {
  const std::string brief = shortAnswer(*step.question, worked);
  return fmt::format("<p class='heading'>Answer to step {}{}</p><p>{}</p>", index + 1,
                     brief.empty() ? "" : ": " + htmlEscaped(brief), worked.answer.html());
}

std::string termsHtml(const std::vector<WorkedStep>& words) {
  std::string all;
  for (const WorkedStep& worked : words) {
    for (const Wording* part : {&worked.text, &worked.question, &worked.answer}) all += part->plain() + ' ';
  }
  std::vector<const Term*> terms = termsIn(all);
  if (terms.empty()) return "";
  std::ranges::sort(terms);
  std::string html = "<p class='heading'>Terms</p>";
  for (const Term* term : terms) {
    html += fmt::format("<p class='small' style='margin-bottom: 3px'><b>{}.</b> {}</p>", htmlEscaped(term->name),
                        htmlEscaped(term->definition));
  }
  return html;
}

}  // namespace

ExportRequest stagedAs(ExportRequest request, const Staging& staging) {
  request.views.clear();
  for (const std::string& id : staging.views) request.views.push_back(&findFigure(id));
  request.subject.partition = staging.partition;
  request.page.result = staging.result;
  const auto inCycles = [](const FigureKind* kind) {
    return kind->group == FigureKind::Group::Timeline && kind->id != "strip";
  };
  request.range.reset();
  if (std::ranges::any_of(request.views, inCycles))
    request.range = staging.cycles > 0 ? CycleRange{0, staging.cycles - 1} : CycleRange{};
  return request;
}

Subject subjectOf(const Step& step, const OverlayFinder& findOverlay) {
  Subject subject{.analysis = std::make_shared<Analysis>(analyse(step.shown)), .partition = step.staging.partition};
  if (!subject.analysis->refusals.empty()) throw InputError(subject.analysis->refusals.front());
  if (findOverlay && step.staging.measured) subject.overlay = findOverlay(*subject.analysis);
  if (std::ranges::none_of(step.staging.views, [](const std::string& id) { return findFigure(id).needsSweep; }))
    return subject;
  return withSweep(subject, step.staging.sweep != nullptr ? *step.staging.sweep : sweptParameter(step.shown));
}

Handout::Handout(std::shared_ptr<const Lesson> whole, const OverlayFinder& findOverlay, const ProgressReport& progress)
    : lesson(std::move(whole)) {
  OutcomeCache cache;
  for (const Step& step : lesson->steps) {
    const ProgressReport report = partOf(progress, words.size(), lesson->steps.size());
    report(0);
    words.push_back(workOut(step, cache));
    report(0.5);
    subjects.push_back(subjectOf(step, findOverlay));
  }
}

QByteArray Handout::pdf() const {
  return bytesWritten([&](QBuffer& buffer) {
    Booklet booklet(buffer, lesson->title, QPageLayout::Portrait);
    booklet.addText(fmt::format("<p class='title'>{}</p><p class='quiet'>{}</p>", htmlEscaped(lesson->title),
                                htmlEscaped(lesson->about)));
    const std::vector<Step>& steps = lesson->steps;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      constexpr double figureWidth = 780;
      const Scene scene(stagedAs(
          {.subject = subjects[i], .page = {.width = figureWidth, .titled = false, .wraps = false}}, steps[i].staging));
      const std::string asking = askingHtml(i, steps[i], words[i]);
      constexpr double roomForFigure = 330;
      booklet.addText(asking, steps[i].question ? 0 : roomForFigure);
      if (steps[i].question) {
        booklet.newSheet();
        booklet.addText(answeringHtml(i, steps[i], words[i]));
      }
      const bool questionFollows = i + 1 < steps.size() && steps[i + 1].question;
      booklet.addPage(scene.page(),
                      questionFollows ? booklet.heightOf(askingHtml(i + 1, steps[i + 1], words[i + 1])) : 0);
    }
    booklet.addText(termsHtml(words));
  });
}

}  // namespace warpslot
