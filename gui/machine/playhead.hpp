#pragma once

#include <QObject>
#include <memory>

#include "workspace/recording.hpp"

class QVariantAnimation;

namespace tiezip::gui {

// The place in a recorded run that all parts of the machine's view show.
class Playhead : public QObject {
  Q_OBJECT

 public:
  explicit Playhead(QObject* parent);

  // Null if there is none.
  const Recording* run() const { return run_.get(); }
  void load(std::shared_ptr<const Recording> run);

  // The rounds that are done.
  std::size_t frame() const { return frame_; }
  // How far the messages of the next round have come, from 0 to 1, while they are under way.
  std::optional<double> flight() const { return flight_; }
  // The frame whose messages are shown.
  std::size_t active_frame() const { return flight_ ? frame_ + 1 : frame_; }
  // It pauses, and stays within the run.
  void seek(std::ptrdiff_t frame);
  void step(std::ptrdiff_t rounds) { seek(static_cast<std::ptrdiff_t>(frame_) + rounds); }

  bool is_playing() const;
  // From the start, if it is at the end.
  void play();
  void set_speed(double rounds_per_second);

  // The node that the user follows.
  std::optional<Label> node() const { return node_; }
  void follow(Label node);

 Q_SIGNALS:
  void loaded();
  // To another active frame, or between playing and pausing.
  void moved();
  // After each of those, and as messages fly.
  void changed();

 private:
  void advance(double time);

  std::shared_ptr<const Recording> run_;
  std::size_t frame_ = 0;
  std::optional<double> flight_;
  std::optional<Label> node_;
  double speed_ = 1;
  QVariantAnimation* clock_;
};

}  // namespace tiezip::gui
