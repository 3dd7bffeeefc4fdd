#pragma once

#include <QOpenGLShaderProgram>
#include <QOpenGLWidget>
#include "views/timeline/cell_renderer.h"

namespace warpslot {

/// A viewport whose cells are filled by shaders/cells.frag. Make one only where usesShaders() says so.
class ShaderViewport : public QOpenGLWidget, public CellRenderer {
 public:
  ShaderViewport();
  ~ShaderViewport() override;

  /// Falls back on the painter if the shaders do not compile.
  void fill(Canvas& canvas, const ColumnAxis& axis, std::span<const CellRow> rows) override;
  bool hasDrawn() const { return hasDrawn_; }

 private:
  bool prepare();
  void release();
  void draw(Canvas& canvas, const ColumnAxis& axis, std::span<const CellRow> rows);

  std::unique_ptr<QOpenGLShaderProgram> program_;
  GLuint texture_ = 0;
  bool hasDrawn_ = false;
};

}  // namespace warpslot
