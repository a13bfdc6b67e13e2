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
  const auto& messages = recording_->run.timeline.messages;
  const auto later = std::ranges::upper_bound(messages, recording_->times[frame], {}, &tree::Message::time);
  const bool has_one = later != messages.begin() && std::prev(later)->time == recording_->times[frame];
  return has_one ? colour_of(std::prev(later)->kind) : colour_of(TreeMoment::Activity::Working);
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
