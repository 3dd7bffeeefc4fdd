#pragma once

#include <string>
#include <string_view>

namespace warpslot {

enum class Renderer { Automatic, Gl, Raster };

/// "auto", "gl" or "raster"; refuses anything else.
Renderer parseRenderer(std::string_view name);
/// The name of the GL renderer; empty if no context can be made. Needs the application. With a broken driver Qt may
/// end the process.
std::string probeGl();
/// `gl` is what the probe found. Automatic takes only hardware GL: software GL is ten times slower than the painter.
/// Without any GL the painter is used, whatever was asked, since a GL widget would crash. Returns usesShaders().
bool chooseRenderer(Renderer wanted, std::string_view gl);
/// Whether slot views made from now on use the shader renderer. False until chooseRenderer() says otherwise.
bool usesShaders();
bool isSoftwareGl(std::string_view rendererName);

}  // namespace warpslot
