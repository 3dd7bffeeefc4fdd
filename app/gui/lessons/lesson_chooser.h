#pragma once

#include <QWidget>
#include <functional>
#include <string>

namespace warpslot {

/// Offers the built-in lessons and a file dialog. `open` gets an id or a path. The focus starts after `currentId`.
void chooseLesson(QWidget* parent, const std::string& currentId, const std::function<void(const std::string&)>& open);

}  // namespace warpslot
