#pragma once

#include <QToolButton>

namespace warpslot {

enum class Glyph { Start, Back, Play, Pause, Forward, End, Plus, Minus, Fit, Close, Menu };

/// A square button with a symbol drawn in the theme's colours.
class GlyphButton : public QToolButton {
 public:
  GlyphButton(Glyph glyph, const QString& id, const QString& spoken, const char* role = "");
  void setGlyph(Glyph glyph);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Glyph glyph_;
};

}  // namespace warpslot
