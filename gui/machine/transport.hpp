#pragma once

#include <QWidget>

#include "gui/machine/player.hpp"

namespace tiezip::gui {

// The buttons that play and step a run, its timeline, and the round in words.
class Transport : public QWidget {
 public:
  explicit Transport(Player& playhead);

  // Presses the button that has this key, if one does.
  bool press(int key);
};

}  // namespace tiezip::gui
