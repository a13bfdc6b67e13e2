#pragma once

#include "gui/machine/player.hpp"
#include "workspace/views/tree_recording.hpp"

namespace tiezip::gui {

// The player of a run on the tree.
class TreePlayer : public Player {
 public:
  TreePlayer() : Player("moment", nullptr) {}

  // There is one if has_run().
  const TreeRecording& recording() const { return *recording_; }
  void load(std::shared_ptr<const TreeRecording> recording);

  QString narration() const override { return QString::fromStdString(recording_->narration(active_frame())); }
  QString result() const override { return QString::fromStdString(recording_->result); }
  QColor colour_at(std::size_t frame) const override;
  QString extent() const override { return QString("%1 steps").arg(recording_->run.steps); }

 private:
  std::shared_ptr<const TreeRecording> recording_;
};

QColor colour_of(TreeMoment::Activity activity);
QColor colour_of(tree::Message::Kind kind);

}  // namespace tiezip::gui
