#include "gui/fp/tree_player.hpp"

#include <algorithm>

#include "gui/theme.hpp"

namespace tiezip::gui {

void TreePlayer::load(std::shared_ptr<const TreeRecording> recording) {
  recording_ = std::move(recording);
  restart(recording_ ? std::optional(recording_->last_frame()) : std::nullopt);
}

// That of its last message, if it has one.
QColor TreePlayer::colour_at(std::size_t frame) const {
  const auto now = std::ranges::equal_range(recording_->run.timeline.messages, recording_->times[frame], {},
                                            &tree::Message::time);
  return now.empty() ? colour_of(TreeMoment::Activity::Working) : colour_of(now.back().kind);
}

QColor colour_of(TreeMoment::Activity activity) {
  if (activity == TreeMoment::Activity::Idle) return theme().faint;
  return activity == TreeMoment::Activity::Working ? theme().homogeneous : theme().refuted;
}

QColor colour_of(tree::Message::Kind kind) {
  if (kind == tree::Message::Kind::Cancel) return theme().refuted;
  return kind == tree::Message::Kind::Work ? theme().down : theme().up;
}

}  // namespace tiezip::gui
