#pragma once

#include <QWidget>

namespace tiezip {
struct Decomposition;
}

namespace tiezip::gui {

// A column of cards in the present theme: the function, and then each step or the reason why there is none.
QWidget* make_step_cards(const std::string& function, const Decomposition& decomposition);

}  // namespace tiezip::gui
