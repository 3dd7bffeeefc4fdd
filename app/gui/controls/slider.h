#pragma once

#include <QSlider>
#include <optional>
#include "core/arch/work_class.h"

namespace warpslot {

/// A thin slider that jumps to where it is pressed.
class Slider : public QSlider {
 public:
  /// In the colour of a class, or else in that of text.
  explicit Slider(std::optional<WorkClass> colour = std::nullopt);

  QSize sizeHint() const override { return {140, 18}; }
  QSize minimumSizeHint() const override { return {60, 18}; }
  /// Where the handle stands for a value.
  double xOf(int value) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  std::optional<WorkClass> colour_;
};

}  // namespace warpslot
