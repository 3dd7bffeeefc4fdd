#include "app/gui/panels/transport.h"

#include <QKeyEvent>
#include "app/gui/controls/glyph_button.h"
#include "app/gui/controls/parts.h"
#include "app/gui/controls/slider.h"
#include "core/base/text.h"

namespace warpslot {
namespace {

std::string speedLabel(double speed) {
  return speed < 1 ? fmt::format("{} s a cycle", decimal(1 / speed)) : counted(std::llround(speed), "cycle") + "/s";
}

}  // namespace

QWidget* transport(Playback& playback) {
  auto* bar = new QWidget;
  QHBoxLayout* layout = row(bar, 4);
  const auto add = [&](GlyphButton* control, const std::function<void()>& act) {
    layout->addWidget(control);
    QObject::connect(control, &QToolButton::clicked, control, act);
    return control;
  };
  add(new GlyphButton(Glyph::Start, "start", "To the start (Home)"), [&playback] { playback.seek(0); });
  add(new GlyphButton(Glyph::Back, "back", "One cycle back (Left)"), [&playback] {
    playback.step(-1);
  })->setAutoRepeat(true);
  GlyphButton* play =
      add(new GlyphButton(Glyph::Play, "play", "Play or pause (Space)", "primary"), [&playback] { playback.toggle(); });
  add(new GlyphButton(Glyph::Forward, "forward", "One cycle forward (Right)"), [&playback] {
    playback.step(1);
  })->setAutoRepeat(true);
  add(new GlyphButton(Glyph::End, "end", "To the end (End)"), [&playback] { playback.step(playback.length()); });

  auto* cycle = named(withRole(new QLabel, "heading"), "cycle", "");
  layout->addSpacing(6);
  layout->addWidget(cycle);
  auto* scrubber = named(new Slider(WorkClass::Fp32), "scrubber", "Cycle");
  layout->addWidget(scrubber, 1);
  QObject::connect(scrubber, &QSlider::valueChanged, &playback, &Playback::seek);
  QObject::connect(scrubber, &QSlider::sliderPressed, &playback, &Playback::pause);

  QComboBox* speed = comboBox("speed", "Speed", "quiet");
  speed->setToolTip("Speed ([ and ])");
  for (const double each : Playback::kSpeeds) speed->addItem(qs(speedLabel(each)));
  layout->addWidget(speed);
  QObject::connect(speed, &QComboBox::activated, &playback, &Playback::setSpeed);

  const auto showPlace = [=, &playback] {
    const QSignalBlocker quiet(scrubber);
    scrubber->setMaximum(static_cast<int>(playback.length() - 1));
    scrubber->setValue(static_cast<int>(playback.cycle()));
    cycle->setText("Cycle " + qs(grouped(playback.cycle())));
  };
  const auto showState = [=, &playback] {
    play->setGlyph(playback.isPlaying() ? Glyph::Pause : Glyph::Play);
    speed->setCurrentIndex(playback.speed());
    // Room for the widest number, so that nothing shifts as it counts.
    const auto digits = static_cast<int>(std::max<std::size_t>(5, grouped(playback.length()).size()));
    cycle->setFixedSize(44 + 8 * digits, 20);
    showPlace();
  };
  QObject::connect(&playback, &Playback::moved, bar, showPlace);
  QObject::connect(&playback, &Playback::changed, bar, showState);
  showState();
  return bar;
}

bool playByKey(Playback& playback, const QKeyEvent& key) {
  const Cycle stride = key.modifiers().testFlag(Qt::ShiftModifier) ? 10 : 1;
  switch (key.key()) {
    case Qt::Key_Space:
      playback.toggle();
      return true;
    case Qt::Key_Left:
    case Qt::Key_Comma:
      playback.step(-stride);
      return true;
    case Qt::Key_Right:
    case Qt::Key_Period:
      playback.step(stride);
      return true;
    case Qt::Key_Home:
      playback.seek(0);
      return true;
    case Qt::Key_End:
      playback.step(playback.length());
      return true;
    case Qt::Key_BracketLeft:
    case Qt::Key_BracketRight:
      playback.setSpeed(playback.speed() + (key.key() == Qt::Key_BracketLeft ? -1 : 1));
      return true;
    default:
      return false;
  }
}

}  // namespace warpslot
