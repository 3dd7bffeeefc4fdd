#pragma once

#include <QPushButton>
#include <array>
#include "app/gui/state/document.h"

namespace warpslot {

/// The chip, and up to two more to compare it with.
class ChipBar : public QWidget {
 public:
  explicit ChipBar(Document& document);
  /// Puts an architecture file in the place of the chip at `index`.
  void openArchitecture(int index, const std::filesystem::path& path);

 private:
  void fillMenu(QMenu& menu, int index);
  void choose(int index, ChipChoice choice);
  void follow();

  Document& document_;
  std::array<QPushButton*, kMaxChips> buttons_{};
  std::array<QWidget*, kMaxChips> removers_{};
};

}  // namespace warpslot
