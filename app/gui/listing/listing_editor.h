#pragma once

#include "app/gui/controls/code_editor.h"
#include "app/gui/state/workspace.h"

namespace warpslot {

/// The scenario's SASS. Beside each line stand its pipe and its share of the stalls.
class ListingEditor : public CodeEditor {
  Q_OBJECT

 public:
  explicit ListingEditor(Workspace& workspace);

 Q_SIGNALS:
  /// A disassembler's whole output, which is opened as a file would be.
  void dumpPasted(const std::string& text);
  void fileDropped(const QString& path);

 protected:
  void paintNote(QPainter& painter, const QRectF& rect, int line) override;
  QString tipFor(int line) const override;
  void pickLine(int line) override;
  void insertFromMimeData(const QMimeData* source) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const LineProfile* profileOf(int line) const;
  void follow();

  Workspace& workspace_;
  std::optional<SassSource> shown_;
};

}  // namespace warpslot
