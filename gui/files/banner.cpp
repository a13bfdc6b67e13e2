#include "gui/files/banner.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "gui/theme.hpp"

namespace tiezip::gui {

Banner::Banner(const QString& name, QWidget* parent)
    : QWidget(parent), row_(new QHBoxLayout(this)), question_(new QLabel) {
  setAccessibleName(name);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  question_->setTextFormat(Qt::PlainText);
  question_->setWordWrap(true);
  row_->setContentsMargins(12, 6, 8, 6);
  row_->addWidget(question_, 1);
  hide();
}

void Banner::ask(const QString& question, const std::vector<Answer>& answers) {
  for (QPushButton* old : findChildren<QPushButton*>()) {
    old->setParent(nullptr);
    old->deleteLater();
  }
  question_->setText(question);
  for (const Answer& answer : answers) {
    auto* button = new QPushButton(answer.text);
    button->setAccessibleName(answer.text);
    row_->addWidget(button);
    connect(button, &QPushButton::clicked, this, [this, action = answer.action] {
      hide();
      if (action) action();
    });
  }
  show();
}

void Banner::paintEvent(QPaintEvent* /*event*/) { QPainter(this).fillRect(rect(), theme().marked); }

}  // namespace tiezip::gui
