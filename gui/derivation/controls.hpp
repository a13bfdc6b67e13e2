#pragma once

#include <QWidget>
#include <functional>

class QComboBox;
class QLabel;
class QLineEdit;
class QSplitter;
class QToolButton;
class QVBoxLayout;

// The small widgets of the views that derive. `name` is the accessible one.
namespace tiezip::gui::controls {

QLabel* title(const QString& text);
QLabel* plain_label(const QString& name);
QLineEdit* line_edit(const QString& name, const QString& placeholder);
QToolButton* button(QAction* action);
// The layout of a new widget.
QVBoxLayout* column();
QSplitter* side_by_side();

// For what is to be derived, which may be typed too.
QComboBox* subject_picker(const QString& placeholder);
void on_subject_picked(QComboBox& picker, const std::function<void()>& effect);

// An empty text hides the label.
void show_text(QLabel& label, const QString& text, const QColor& colour);

// Its keys work while the focus is within `view`.
QAction* add_action(QWidget& view, const QString& text, const QKeySequence& keys, const QString& tip,
                    const std::function<void()>& effect);

}  // namespace tiezip::gui::controls
