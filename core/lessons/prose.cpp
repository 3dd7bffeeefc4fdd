#include "core/lessons/prose.h"

#include <algorithm>
#include <cmath>

#include "core/base/text.h"
#include "core/export/html.h"
#include "core/lessons/glossary.h"

namespace warpslot {

std::string spellNumber(double value, NumberStyle style) {
  if (style == NumberStyle::Percent) {
    return (std::abs(value) < 0.2 ? decimal(100 * value) : spellNumber(100 * value, NumberStyle::Whole)) + '%';
  }
  const double size = std::abs(value);
  const std::string number = size >= 1e15                                 ? fmt::format("{:.3g}", value)
                             : size >= 100 || style == NumberStyle::Whole ? grouped(std::llround(value))
                                                                          : decimal(value, size >= 10 ? 1 : 2);
  return style == NumberStyle::Times ? number + "×" : number;
}

std::string Wording::plain() const {
  std::string text;
  for (const Span& span : spans) text += span.kind == Span::Kind::NewParagraph ? "\n\n" : span.text;
  return text;
}

std::string Wording::html(std::set<const Term*>* linked) const {
  std::string text;
  for (const auto& [kind, own] : spans) {
    const std::string inner = linked != nullptr ? htmlWithLinks(own, *linked) : htmlEscaped(own);
    text += kind == Span::Kind::NewParagraph ? "</p><p>"
            : kind == Span::Kind::Number     ? "<b>" + inner + "</b>"
            : kind == Span::Kind::Code       ? "<code>" + inner + "</code>"
                                             : inner;
  }
  return text;
}

Prose::Prose(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  for (text = trimmed(text); !text.empty();) {
    std::size_t length = 1;
    const char first = text.front();
    if (first == '{' || first == '`') {
      const std::size_t end = text.find(first == '{' ? '}' : '`', 1);
      if (end == std::string_view::npos) refuse("the {} of '{}' is not closed", first, excerpt(text));
      const std::string_view inner = text.substr(1, end - 1);
      if (first == '{') {
        addNumber(inner);
      } else {
        pieces_.push_back({{Wording::Span::Kind::Code, std::string(inner)}});
      }
      length = end + 1;
    } else if (spaces.find(first) != std::string_view::npos) {
      length = std::min(text.find_first_not_of(spaces), text.size());
      if (std::ranges::count(text.substr(0, length), '\n') > 1) {
        pieces_.push_back({{Wording::Span::Kind::NewParagraph}});
      } else {
        addText(" ");
      }
    } else {
      addText(text.substr(0, 1));
    }
    text.remove_prefix(length);
  }
}

void Prose::addText(std::string_view text) {
  if (pieces_.empty() || pieces_.back().span.kind != Wording::Span::Kind::Text) pieces_.emplace_back();
  pieces_.back().span.text += text;
}

void Prose::addNumber(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view style = colon == std::string_view::npos ? "plain" : trimmed(text.substr(colon + 1));
  pieces_.push_back({{Wording::Span::Kind::Number},
                     parseFormula(text.substr(0, colon)),
                     static_cast<NumberStyle>(chooseName("number style", style, {"plain", "whole", "%", "x"}))});
}

Wording Prose::workedOut(const Scenario& scenario, OutcomeCache& cache) const {
  Wording wording;
  for (const Piece& piece : pieces_) {
    Wording::Span& span = wording.spans.emplace_back(piece.span);
    if (piece.formula) span.text = spellNumber(piece.formula(scenario, cache), piece.style);
  }
  return wording;
}

}  // namespace warpslot
