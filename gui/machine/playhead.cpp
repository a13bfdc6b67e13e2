#include "gui/machine/playhead.hpp"

#include <QVariantAnimation>
#include <algorithm>

namespace tiezip::gui {

Playhead::Playhead(QObject* parent) : QObject(parent), clock_(new QVariantAnimation(this)) {
  connect(clock_, &QVariantAnimation::valueChanged, this, [this](const QVariant& time) {
    if (is_playing()) advance(time.toDouble());
  });
  connect(clock_, &QVariantAnimation::finished, this, [this] { step(std::ssize(run_->frames)); });
  connect(this, &Playhead::moved, this, &Playhead::changed);
}

void Playhead::load(std::shared_ptr<const Recording> run) {
  clock_->stop();
  run_ = std::move(run);
  frame_ = 0;
  flight_.reset();
  node_.reset();
  Q_EMIT loaded();
  Q_EMIT moved();
}

void Playhead::seek(std::ptrdiff_t frame) {
  if (!run_) return;
  clock_->stop();
  frame_ = std::clamp<std::ptrdiff_t>(frame, 0, std::ssize(run_->frames) - 1);
  flight_.reset();
  Q_EMIT moved();
}

bool Playhead::is_playing() const { return clock_->state() == QAbstractAnimation::Running; }

void Playhead::play() {
  if (!run_ || run_->rounds() == 0) return;
  clock_->stop();
  if (frame_ == run_->rounds()) frame_ = 0;
  clock_->setStartValue(static_cast<double>(frame_));
  clock_->setEndValue(static_cast<double>(run_->rounds()));
  clock_->setDuration(qRound(1000 * static_cast<double>(run_->rounds() - frame_) / speed_));
  clock_->start();
  Q_EMIT moved();
}

void Playhead::set_speed(double rounds_per_second) {
  speed_ = rounds_per_second;
  if (is_playing()) play();
}

void Playhead::advance(double time) {
  // For the rest of each round's time the picture stands still, to be read.
  constexpr double kFlightShare = 0.55;
  const std::pair before(frame_, active_frame());
  frame_ = static_cast<std::size_t>(time);
  flight_ = (time - static_cast<double>(frame_)) / kFlightShare;
  if (*flight_ >= 1 || frame_ == run_->rounds()) {
    frame_ = std::min(frame_ + 1, run_->rounds());
    flight_.reset();
  }
  if (before != std::pair(frame_, active_frame())) {
    Q_EMIT moved();
  } else if (flight_) {
    Q_EMIT changed();
  }
}

void Playhead::follow(Label node) {
  if (node_ == node) return;
  node_ = node;
  Q_EMIT moved();
}

}  // namespace tiezip::gui
