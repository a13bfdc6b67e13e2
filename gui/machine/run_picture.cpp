#include "gui/machine/run_picture.hpp"

#include <QKeyEvent>

#include "workspace/views/narration.hpp"

namespace tiezip::gui {

PlayedPicture::PlayedPicture(const QString& name, Player& player) : Picture(name), player_(player) {
  connect(&player, &Player::loaded, this, [this] { set_zoom(1); });
  connect(&player, &Player::changed, viewport(), qOverload<>(&QWidget::update));
}

QString PlayedPicture::vacancy() const { return player_.has_run() ? "" : "There is no run to show."; }

QString RunPicture::brief(std::uint32_t index) const {
  return QString::fromStdString(brief_value(run().texts[index]));
}

QString RunPicture::describe(std::size_t frame, Label node) const {
  constexpr int kMostLetters = 400;
  const RecordedNode& state = run().frames[frame].nodes[node];
  QString tip = QString("Node %1 after round %2").arg(node).arg(frame);
  for (const auto& [verb, index] : {std::pair{"holds", state.value}, {"ran", state.function}}) {
    if (index == 0) continue;
    const QString whole = text(index);
    tip += QString("\n%1 %2%3").arg(verb, whole.left(kMostLetters), whole.size() > kMostLetters ? "…" : "");
  }
  return tip;
}

void PlayedPicture::keyPressEvent(QKeyEvent* event) {
  // Left and right step through the run, which the view sees to. With Shift they scroll.
  const bool is_step = event->key() == Qt::Key_Left || event->key() == Qt::Key_Right;
  if (is_step && !event->modifiers().testFlag(Qt::ShiftModifier)) {
    event->ignore();
  } else {
    Picture::keyPressEvent(event);
  }
}

}  // namespace tiezip::gui
