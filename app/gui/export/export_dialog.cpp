#include "app/gui/export/export_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QFileDialog>
#include <QFormLayout>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include "app/gui/controls/parts.h"
#include "app/gui/controls/style.h"
#include "views/export/page_formats.h"
#include "views/timeline/timeline_figure.h"

namespace warpslot {
namespace {

constexpr const char* kCannotExport = "Cannot export";
constexpr const char* kExportFolderKey = "export/folder";

QString withSuffix(const QString& file, const QString& suffix) {
  const QString old = QFileInfo(file).suffix();
  return (old.isEmpty() ? file + '.' : file.chopped(old.size())) + suffix;
}

}  // namespace

ExportDialog::ExportDialog(QWidget* parent, Subject subject, const FigureKind& kind, const Viewpoint& viewpoint,
                           const Theme& theme)
    : QDialog(parent),
      subject_(std::move(subject)),
      viewpoint_(viewpoint),
      view_(comboBox("export-view", "View")),
      partition_(comboBox("export-partition", "Partition")),
      title_(named(new QLineEdit, "export-title", "Title")),
      rangeLabel_(new QLabel),
      first_(named(new QSpinBox, "export-first", "First cycle")),
      last_(named(new QSpinBox, "export-last", "Last cycle")),
      theme_(comboBox("export-theme", "Theme")),
      background_(comboBox("export-background", "Background")),
      width_(named(new QSpinBox, "export-width", "Width")),
      format_(comboBox("export-format", "Format")),
      scale_(named(new QDoubleSpinBox, "export-scale", "Scale")),
      file_(named(new QLineEdit, "export-file", "File")),
      preview_(named(new QLabel, "export-preview", "Preview")),
      status_(plainLabel({}, "muted")) {
  setWindowTitle("Export");
  setAttribute(Qt::WA_DeleteOnClose);
  QHBoxLayout* body = row(nullptr, 14);
  QVBoxLayout* layout = column(this, 10, {14, 14, 14, 14});
  layout->addLayout(body, 1);
  body->addLayout(makeOptions());
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  preview_->setMinimumSize(420, 300);
  body->addWidget(preview_, 1);
  layout->addLayout(makeButtons());

  view_->setCurrentIndex(view_->findData(qs(kind.id)));
  theme_->setCurrentIndex(theme_->findData(qs(theme.id)));
  showKind();
  if (const TimelineFigure* timeline = figure_->timeline()) {
    first_->setValue(static_cast<int>(viewpoint.columns.first));
    last_->setValue(
        static_cast<int>(std::min(static_cast<double>(timeline->columns()), std::ceil(viewpoint.columns.end()))) - 1);
  }
  for (QComboBox* choice : {view_, partition_}) connect(choice, &QComboBox::activated, this, &ExportDialog::showKind);
  for (QComboBox* choice : {theme_, background_, format_})
    connect(choice, &QComboBox::activated, this, &ExportDialog::refresh);
  for (QSpinBox* number : {first_, last_, width_})
    connect(number, &QSpinBox::valueChanged, this, &ExportDialog::refresh);
  connect(scale_, &QDoubleSpinBox::valueChanged, this, &ExportDialog::refresh);
  connect(title_, &QLineEdit::textChanged, this, &ExportDialog::refresh);
  connect(format_, &QComboBox::activated, this,
          [this] { file_->setText(withSuffix(file_->text(), format_->currentData().toString())); });
  resize(1080, 600);
}

QLayout* ExportDialog::makeOptions() {
  for (const FigureKind& kind : allFigures()) view_->addItem(qs(kind.label), qs(kind.id));
  int partitions = 1;
  for (const ChipRun* run : subject_.runs()) partitions = std::max(partitions, run->trace->partitions());
  for (int index = 0; index < partitions; ++index) partition_->addItem(QString::number(index), index);
  partition_->addItem("All", kEvery);
  partition_->setCurrentIndex(std::max(0, partition_->findData(subject_.partition)));
  theme_->addItem("Light", "light");
  theme_->addItem("Dark", "dark");
  background_->addItems({"Solid", "Transparent"});
  width_->setRange(kLeastPageWidth, kMostPageWidth);
  width_->setValue(static_cast<int>(PageOptions().width));
  width_->setSingleStep(100);
  width_->setSuffix(" px");
  format_->addItem("PNG picture", "png");
  format_->addItem("SVG vectors", "svg");
  format_->addItem("PDF vectors", "pdf");
  scale_->setRange(kLeastScale, kMaxScale);
  scale_->setValue(2);
  scale_->setSuffix(" ×");
  for (QSpinBox* number : {first_, last_, width_}) number->setKeyboardTracking(false);
  title_->setFixedWidth(200);

  QHBoxLayout* range = row(nullptr, 4);
  range->addWidget(first_);
  range->addWidget(last_);
  for (QSpinBox* end : {first_, last_}) end->setFixedWidth(98);
  auto* form = new QFormLayout;
  form->addRow("View", view_);
  form->addRow("Partition", partition_);
  form->addRow(rangeLabel_, range);
  form->addRow("Title", title_);
  form->addRow("Theme", theme_);
  form->addRow("Background", background_);
  form->addRow("Width", width_);
  form->addRow("Format", format_);
  form->addRow("Scale", scale_);
  form->addRow(status_);
  return form;
}

QLayout* ExportDialog::makeButtons() {
  file_->setText(QDir(QSettings().value(kExportFolderKey, QDir::homePath()).toString()).filePath("warpslot.png"));
  QHBoxLayout* buttons = row(nullptr, 6);
  buttons->addWidget(new QLabel("File"));
  buttons->addWidget(file_, 1);
  buttons->addWidget(button("Browse…", [this] { browse(); }));
  buttons->addSpacing(20);
  buttons->addWidget(named(button("Copy to clipboard", [this] { copy(); }), "export-copy", "Copy to clipboard"));
  buttons->addWidget(button("Cancel", [this] { reject(); }));
  buttons->addWidget(named(button(
                               "Save", [this] { save(); }, "primary"),
                           "export-save", "Save"));
  return buttons;
}

void ExportDialog::showKind() {
  const FigureKind& kind = findFigure(view_->currentData().toString().toStdString());
  subject_.partition = partition_->currentData().toInt();
  if (kind.needsSweep && (!subject_.sweep || subject_.sweepStale)) {
    subject_ = withSweep(subject_, subject_.sweep ? *subject_.sweep->parameter : sweptParameter(subject_.scenario()));
  }
  const std::string unitBefore = figure_ && figure_->timeline() != nullptr ? figure_->timeline()->unit() : "";
  figure_ = kind.make(subject_);
  const TimelineFigure* timeline = figure_->timeline();
  partition_->setEnabled(kind.byPartition);
  first_->setEnabled(figure_->motion() != Figure::Motion::Still);
  last_->setVisible(timeline != nullptr);
  rangeLabel_->setText(timeline == nullptr ? "Cycle" : timeline->unit() == "slot" ? "Slots" : "Cycles");
  if (timeline == nullptr || timeline->unit() != unitBefore) {
    const QSignalBlocker quietFirst(first_);
    const QSignalBlocker quietLast(last_);
    for (QSpinBox* end : {first_, last_})
      end->setMaximum(static_cast<int>(timeline != nullptr ? timeline->columns() : subject_.analysis->cycles()) - 1);
    first_->setValue(timeline != nullptr ? 0 : static_cast<int>(viewpoint_.cycle));
    last_->setValue(static_cast<int>(usualViewpoint(*figure_, width_->value()).columns.end()) - 1);
  }
  refresh();
}

PageOptions ExportDialog::options() const {
  Viewpoint viewpoint = viewpointOf(*figure_, first_->value(), std::max(first_->value(), last_->value()));
  viewpoint.line = viewpoint_.line;
  viewpoint.spotlight = viewpoint_.spotlight;
  return {static_cast<double>(width_->value()), &findTheme(theme_->currentData().toString().toStdString()),
          background_->currentIndex() == 1, viewpoint, title_->text().toStdString()};
}

void ExportDialog::refresh() {
  if (!isVisible()) return;
  const Page page(*figure_, options());
  title_->setPlaceholderText(qs(page.title()));
  const bool raster = format_->currentIndex() == 0;
  scale_->setEnabled(raster);
  const QSize size = (page.size() * (raster ? scale_->value() : 1)).toSize();
  status_->setText(
      QString(raster ? "%1 × %2 pixels" : "%1 × %2, scalable, with real text").arg(size.width()).arg(size.height()));

  const double ratio = devicePixelRatioF();
  const double fit =
      std::min({1.0, preview_->width() / page.size().width(), preview_->height() / page.size().height()});
  QPixmap shown((page.size() * fit * ratio).toSize().expandedTo({1, 1}));
  shown.fill(blend(options().theme->card, options().theme->hatch, 0.35));  // shows through where it is transparent
  {
    QPainter painter(&shown);
    painter.scale(fit * ratio, fit * ratio);
    page.paint(painter);
  }
  shown.setDevicePixelRatio(ratio);
  preview_->setPixmap(shown);
}

void ExportDialog::resizeEvent(QResizeEvent* event) {
  QDialog::resizeEvent(event);
  QMetaObject::invokeMethod(this, &ExportDialog::refresh, Qt::QueuedConnection);
}

void ExportDialog::browse() {
  const QString file = QFileDialog::getSaveFileName(this, "Export", file_->text(), "Figures (*.png *.svg *.pdf)",
                                                    nullptr, QFileDialog::DontConfirmOverwrite);
  if (file.isEmpty()) return;
  file_->setText(file);
  if (const int format = format_->findData(QFileInfo(file).suffix().toLower()); format >= 0)
    format_->setCurrentIndex(format);
  refresh();
}

void ExportDialog::save() {
  QString file = file_->text();
  if (QFileInfo(file).suffix().isEmpty()) file = withSuffix(file, format_->currentData().toString());
  if (QFileInfo::exists(file) &&
      QMessageBox::question(this, "Export", asHtml(file.toStdString() + " exists. Replace it?")) != QMessageBox::Yes)
    return;
  if (!reportingProblems(this, kCannotExport, [&] { savePage({*figure_, options()}, scale_->value(), pathOf(file)); }))
    return;
  QSettings().setValue(kExportFolderKey, QFileInfo(file).absolutePath());
  accept();
}

void ExportDialog::copy() {
  if (reportingProblems(this, kCannotExport, [this] { copyPage({*figure_, options()}, scale_->value()); })) accept();
}

}  // namespace warpslot
