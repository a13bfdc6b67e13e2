#pragma once

#include <memory>

#include "gui/machine/player.hpp"
#include "workspace/views/recording.hpp"

namespace tiezip::gui {

// The player of a run on the cube.
class Playhead : public Player {
 public:
  explicit Playhead(QObject* parent) : Player("round", parent) {}

  // Null if there is none.
  const Recording* run() const { return run_.get(); }
  void load(std::shared_ptr<const Recording> run);

  // The node that the user follows.
  std::optional<Label> node() const { return node_; }
  void follow(Label node);

  QString narration() const override;
  QString result() const override;
  QColor colour_at(std::size_t frame) const override;
  std::optional<int> bound() const override { return run_->bound; }
  QString extent() const override;

 private:
  std::shared_ptr<const Recording> run_;
  std::optional<Label> node_;
};

}  // namespace tiezip::gui
