#pragma once

#include <QPushButton>
#include <QVBoxLayout>
#include <functional>
#include "app/gui/state/document.h"

namespace warpslot {

/// A heading that opens to show more controls. They are built when it is first opened.
class Fold : public QWidget {
 public:
  Fold(const QString& title, const QString& id, std::function<void(QVBoxLayout&)> build);
  void open() { heading_->setChecked(true); }
  /// Opens each time that `wanted` becomes true, so that a setting in use is not hidden.
  void openWhen(Document& document, std::function<bool(const Scenario&)> wanted);
  void setTitle(const QString& title);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QPushButton* heading_;
};

}  // namespace warpslot
