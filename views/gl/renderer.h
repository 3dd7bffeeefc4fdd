#pragma once

#include <string_view>

namespace warpslot {

enum class Renderer { Automatic, Gl, Raster };

/// "auto", "gl" or "raster"; refuses anything else.
Renderer parseRenderer(std::string_view name);
/// Probes for GL, so it needs the application. Automatic takes only hardware GL: software GL is ten times slower than
/// the painter. Without any GL the painter is used, whatever was asked. Returns usesShaders().
bool chooseRenderer(Renderer wanted);
/// Whether slot views made from now on use the shader renderer. False until chooseRenderer() says otherwise.
bool usesShaders();
bool isSoftwareGl(std::string_view rendererName);

}  // namespace warpslot
