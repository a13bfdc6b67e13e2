#include "gui/machine/playhead.hpp"

#include "gui/pictures/strokes.hpp"
#include "workspace/views/narration.hpp"

namespace tiezip::gui {

void Playhead::load(std::shared_ptr<const Recording> run) {
  run_ = std::move(run);
  node_.reset();
  restart(run_ ? std::optional(run_->rounds()) : std::nullopt);
}

void Playhead::follow(Label node) {
  if (node_ == node) return;
  node_ = node;
  Q_EMIT moved();
}

QString Playhead::narration() const { return QString::fromStdString(narrate_round(*run_, active_frame())); }

QString Playhead::result() const { return QString::fromStdString(narrate_result(*run_)); }

QColor Playhead::colour_at(std::size_t frame) const { return colour_of(run_->frames[frame].phase); }

QString Playhead::extent() const { return run_->bound ? QString("bound %1").arg(*run_->bound) : "no bound"; }

}  // namespace tiezip::gui
