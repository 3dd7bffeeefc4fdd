#pragma once

#include <QPolygonF>
#include <QRectF>
#include "core/arch/architecture.h"

namespace warpslot {

/// Where the parts of an SM go, worked out from its architecture alone.
struct SmLayout {
  /// The least room in which everything is legible. A diagram is scaled so as to have at least this.
  static QSizeF leastSize(const Architecture& arch);

  struct Unit {
    int pipe = 0;
    int partition = 0;
    QRectF rect;
    QRectF label;
    QRectF status;  ///< empty for a small unit
    std::vector<QRectF> lanes;
  };
  struct Partition {
    QRectF rect;
    QRectF title;
    QRectF scheduler;
    std::vector<QRectF> dispatchers;
    QRectF registers;
  };

  SmLayout(const Architecture& arch, int warpCount, QSizeF size);

  /// Null for a pipe that is not drawn.
  const Unit* unitOf(int pipe, int partition) const;
  /// From the registers to the top of a unit, or to nowhere for a pipe that is not drawn.
  QPolygonF wire(int partition, const Unit* unit) const;

  std::vector<Partition> partitions;
  std::vector<QRectF> warps;
  std::vector<Unit> units;
  QRectF l1;
  QRectF l2;
  QRectF dram;

 private:
  void placePartition(const Architecture& arch, int index, int warpCount, const QRectF& rect);
  void placeShared(const Architecture& arch, const QRectF& rect);
  void placeUnits(const Architecture& arch, const std::vector<int>& pipes, int partition, const QRectF& row);
};

}  // namespace warpslot
