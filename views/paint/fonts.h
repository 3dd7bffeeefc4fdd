#pragma once

#include <QFont>
#include <string_view>

namespace warpslot {

/// Once, after the application has been constructed.
void loadFonts();
/// Sizes are in pixels and unhinted, so that text takes the same room at every scale and in every format.
QFont textFont(int pixels, bool bold = false);
QFont codeFont(int pixels);
double textWidth(std::string_view text, int pixels, bool bold = false);
double paragraphHeight(std::string_view text, double width, int pixels, bool bold = false);

}  // namespace warpslot
