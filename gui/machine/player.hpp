#pragma once

#include <QColor>
#include <QObject>
#include <optional>

class QVariantAnimation;

namespace tiezip::gui {

// The place in a recorded run, on any machine, that all parts of a view show. Frame k is the state after k
// rounds.
class Player : public QObject {
  Q_OBJECT

 public:
  // `unit` is the machine's word for a round.
  Player(QString unit, QObject* parent);
  const QString& unit() const { return unit_; }

  bool has_run() const { return rounds_.has_value(); }
  std::size_t rounds() const { return rounds_.value_or(0); }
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

  // These need a run. The first words the active frame.
  virtual QString narration() const = 0;
  virtual QString result() const = 0;
  virtual QColor colour_at(std::size_t frame) const = 0;
  // The most rounds that the run may take.
  virtual std::optional<int> bound() const { return std::nullopt; }
  // What stands at the end of the timeline.
  virtual QString extent() const = 0;

 Q_SIGNALS:
  void loaded();
  // To another active frame, or between playing and pausing.
  void moved();
  // After each of those, and as messages fly.
  void changed();

 protected:
  // Goes to the start of another run, or of none.
  void restart(std::optional<std::size_t> rounds);

 private:
  void advance(double time);

  QString unit_;
  std::optional<std::size_t> rounds_;
  std::size_t frame_ = 0;
  std::optional<double> flight_;
  double speed_ = 1;
  QVariantAnimation* clock_;
};

}  // namespace tiezip::gui
