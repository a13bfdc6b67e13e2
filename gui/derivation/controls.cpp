#include "gui/derivation/controls.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSplitter>
#include <QToolButton>

namespace tiezip::gui::controls {

QLabel* title(const QString& text) {
  auto* const label = new QLabel(text);
  QFont font = label->font();
  font.setBold(true);
  label->setFont(font);
  // As tall as a title with buttons beside it.
  label->setMinimumHeight(QToolButton().sizeHint().height());
  return label;
}

QLabel* plain_label(const QString& name) {
  auto* const label = new QLabel;
  label->setAccessibleName(name);
  label->setTextFormat(Qt::PlainText);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label->setWordWrap(true);
  return label;
}

QLineEdit* line_edit(const QString& name, const QString& placeholder) {
  auto* const edit = new QLineEdit;
  edit->setAccessibleName(name);
  edit->setPlaceholderText(placeholder);
  return edit;
}

QSplitter* side_by_side() {
  auto* const splitter = new QSplitter;
  splitter->setChildrenCollapsible(false);
  splitter->setHandleWidth(8);
  return splitter;
}

QToolButton* button(QAction* action) {
  auto* const made = new QToolButton;
  made->setDefaultAction(action);
  made->setAccessibleName(action->text());
  made->setFocusPolicy(Qt::TabFocus);
  return made;
}

QVBoxLayout* column() {
  auto* const layout = new QVBoxLayout(new QWidget);
  layout->setContentsMargins({});
  return layout;
}

QComboBox* subject_picker(const QString& placeholder) {
  auto* const picker = new QComboBox;
  picker->setAccessibleName(QObject::tr("What to derive"));
  picker->setEditable(true);
  picker->setInsertPolicy(QComboBox::NoInsert);
  picker->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  picker->setCompleter(nullptr);
  picker->lineEdit()->setPlaceholderText(placeholder);
  return picker;
}

void on_subject_picked(QComboBox& picker, const std::function<void()>& effect) {
  QObject::connect(&picker, &QComboBox::activated, &picker, effect);
  QObject::connect(picker.lineEdit(), &QLineEdit::returnPressed, &picker, [&picker, effect] {
    if (picker.findText(picker.currentText(), Qt::MatchFixedString) < 0) effect();
  });
}

// A label grows with its text, and must not push the rest out of the window.
void show_text(QLabel& label, const QString& text, const QColor& colour) {
  constexpr int kLongest = 400;
  label.setText(text.size() > kLongest ? text.left(kLongest) + "…" : text);
  label.setAccessibleDescription(label.text());
  label.setVisible(!text.isEmpty());
  QPalette palette;
  palette.setColor(QPalette::WindowText, colour);
  label.setPalette(palette);
}

QAction* add_action(QWidget& view, const QString& text, const QKeySequence& keys, const QString& tip,
                    const std::function<void()>& effect) {
  auto* const action = new QAction(text, &view);
  action->setShortcut(keys);
  action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
  action->setToolTip(QString("%1 (%2)").arg(tip, keys.toString(QKeySequence::NativeText)));
  QObject::connect(action, &QAction::triggered, &view, effect);
  view.addAction(action);
  return action;
}

}  // namespace tiezip::gui::controls
