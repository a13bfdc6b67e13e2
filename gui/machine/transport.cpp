#include "gui/machine/transport.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

#include "gui/machine/timeline.hpp"

namespace tiezip::gui {
namespace {

constexpr const char* kKeyProperty = "key";

QComboBox* speed_box(Player& playhead) {
  auto* box = new QComboBox;
  box->setAccessibleName("Speed");
  box->setToolTip("How many " + playhead.unit() + "s a second");
  for (const double speed : {0.25, 0.5, 1.0, 2.0, 5.0, 20.0, 100.0})
    box->addItem(QString("%1 / s").arg(speed), speed);
  QObject::connect(box, &QComboBox::currentIndexChanged, &playhead,
                   [box, &playhead] { playhead.set_speed(box->currentData().toDouble()); });
  box->setCurrentIndex(box->findData(1.0));
  return box;
}

}  // namespace

Transport::Transport(Player& playhead) {
  auto* row = new QHBoxLayout;
  row->setSpacing(4);
  const auto add = [&](const QString& name, const QString& text, Qt::Key key, const auto& perform) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setAccessibleName(name);
    button->setToolTip(name + " (" + QKeySequence(key).toString(QKeySequence::NativeText) + ")");
    button->setProperty(kKeyProperty, static_cast<int>(key));
    connect(button, &QToolButton::clicked, &playhead, perform);
    row->addWidget(button);
    return button;
  };
  add("Go to the start", "Start", Qt::Key_Home, [&playhead] { playhead.seek(0); });
  add("Previous " + playhead.unit(), "‹ Back", Qt::Key_Left, [&playhead] { playhead.step(-1); });
  QToolButton* play = add("Play or pause", "Pause", Qt::Key_Space,
                          [&playhead] { playhead.is_playing() ? playhead.step(0) : playhead.play(); });
  play->setMinimumWidth(play->sizeHint().width());
  add("Next " + playhead.unit(), "Step ›", Qt::Key_Right, [&playhead] { playhead.step(1); });
  add("Go to the end", "End", Qt::Key_End,
      [&playhead] { playhead.seek(static_cast<std::ptrdiff_t>(playhead.rounds())); });
  row->addWidget(speed_box(playhead));
  row->addWidget(new Timeline(playhead));

  auto* round = new QLabel;
  round->setAccessibleName("This " + playhead.unit());
  round->setTextFormat(Qt::PlainText);
  round->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* result = new QLineEdit;
  result->setAccessibleName("Result");
  result->setReadOnly(true);
  result->setMaxLength(std::numeric_limits<int>::max());
  result->setPlaceholderText("The result appears after the last " + playhead.unit() + ".");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->addLayout(row);
  layout->addWidget(round);
  layout->addWidget(result);

  connect(&playhead, &Player::moved, this, [this, play, round, result, &playhead] {
    setEnabled(playhead.has_run());
    play->setText(playhead.is_playing() ? "Pause" : "Play");
    round->setText(playhead.has_run() ? playhead.narration() : "");
    result->setText(playhead.has_run() && playhead.frame() == playhead.rounds() ? playhead.result() : "");
    result->setCursorPosition(0);
  });
}

bool Transport::press(int key) {
  for (QToolButton* button : findChildren<QToolButton*>()) {
    if (button->property(kKeyProperty) != key) continue;
    button->click();
    return true;
  }
  return false;
}

}  // namespace tiezip::gui
