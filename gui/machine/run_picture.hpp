#pragma once

#include "gui/machine/playhead.hpp"
#include "gui/pictures/picture.hpp"

namespace tiezip::gui {

// A picture that follows a player.
class PlayedPicture : public Picture {
 protected:
  PlayedPicture(const QString& name, Player& player);

  QString vacancy() const override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  const Player& player_;
};

// A picture of the run on the cube.
class RunPicture : public PlayedPicture {
 protected:
  RunPicture(const QString& name, Playhead& playhead) : PlayedPicture(name, playhead), playhead_(playhead) {}

  Playhead& playhead() const { return playhead_; }
  // There is one, unless vacancy() says otherwise.
  const Recording& run() const { return *playhead_.run(); }
  QString text(std::uint32_t index) const { return QString::fromStdString(run().texts[index]); }
  QString brief(std::uint32_t index) const;
  QString describe(std::size_t frame, Label node) const;

 private:
  Playhead& playhead_;
};

}  // namespace tiezip::gui
