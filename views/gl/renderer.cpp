#include "views/gl/renderer.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <algorithm>
#include <optional>
#include "core/base/text.h"

namespace warpslot {
namespace {

bool shadersChosen = false;

/// The name of the GL renderer, if a context can be made. Showing a GL widget without one would crash.
std::optional<std::string> probeGl() {
  QOpenGLContext context;
  if (!context.create() || context.format().majorVersion() < 2) return std::nullopt;
  QOffscreenSurface surface;
  surface.create();
  if (!context.makeCurrent(&surface)) return std::nullopt;
  const auto* name = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
  std::optional<std::string> found = name != nullptr ? std::optional<std::string>(name) : std::nullopt;
  context.doneCurrent();
  return found;
}

}  // namespace

Renderer parseRenderer(std::string_view name) {
  return static_cast<Renderer>(chooseName("renderer", name, {"auto", "gl", "raster"}));
}

bool isSoftwareGl(std::string_view rendererName) {
  const std::string name = lowered(rendererName);
  return std::ranges::any_of(
      std::array{"llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render", "gdi generic"},
      [&](const char* sign) { return name.find(sign) != std::string::npos; });
}

bool chooseRenderer(Renderer wanted) {
  const std::optional<std::string> gl = wanted == Renderer::Raster ? std::nullopt : probeGl();
  shadersChosen = gl && (wanted == Renderer::Gl || !isSoftwareGl(*gl));
  return shadersChosen;
}

bool usesShaders() {
  return shadersChosen;
}

}  // namespace warpslot
