#include "gui/machine/player.hpp"

#include <QVariantAnimation>
#include <algorithm>

namespace tiezip::gui {

Player::Player(QString unit, QObject* parent)
    : QObject(parent), unit_(std::move(unit)), clock_(new QVariantAnimation(this)) {
  connect(clock_, &QVariantAnimation::valueChanged, this, [this](const QVariant& time) {
    if (is_playing()) advance(time.toDouble());
  });
  connect(clock_, &QVariantAnimation::finished, this,
          [this] { seek(static_cast<std::ptrdiff_t>(rounds())); });
  connect(this, &Player::moved, this, &Player::changed);
}

void Player::restart(std::optional<std::size_t> rounds) {
  clock_->stop();
  rounds_ = rounds;
  frame_ = 0;
  flight_.reset();
  Q_EMIT loaded();
  Q_EMIT moved();
}

void Player::seek(std::ptrdiff_t frame) {
  if (!has_run()) return;
  clock_->stop();
  frame_ = std::clamp<std::ptrdiff_t>(frame, 0, static_cast<std::ptrdiff_t>(rounds()));
  flight_.reset();
  Q_EMIT moved();
}

bool Player::is_playing() const { return clock_->state() == QAbstractAnimation::Running; }

void Player::play() {
  if (rounds() == 0) return;
  clock_->stop();
  if (frame_ == rounds()) frame_ = 0;
  clock_->setStartValue(static_cast<double>(frame_));
  clock_->setEndValue(static_cast<double>(rounds()));
  clock_->setDuration(qRound(1000 * static_cast<double>(rounds() - frame_) / speed_));
  clock_->start();
  Q_EMIT moved();
}

void Player::set_speed(double rounds_per_second) {
  speed_ = rounds_per_second;
  if (is_playing()) play();
}

void Player::advance(double time) {
  // For the rest of each round's time the picture stands still, to be read.
  constexpr double kFlightShare = 0.55;
  const std::pair before(frame_, active_frame());
  frame_ = static_cast<std::size_t>(time);
  flight_ = (time - static_cast<double>(frame_)) / kFlightShare;
  if (*flight_ >= 1 || frame_ == rounds()) {
    frame_ = std::min(frame_ + 1, rounds());
    flight_.reset();
  }
  if (before != std::pair(frame_, active_frame())) {
    Q_EMIT moved();
  } else if (flight_) {
    Q_EMIT changed();
  }
}

}  // namespace tiezip::gui
