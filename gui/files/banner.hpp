#pragma once

#include <QWidget>
#include <functional>

class QHBoxLayout;
class QLabel;

namespace tiezip::gui {

// A question across the top of the window, which does not stop the work below it.
class Banner : public QWidget {
 public:
  struct Answer {
    QString text;
    std::function<void()> action;
  };

  explicit Banner(const QString& name, QWidget* parent = nullptr);

  // In place of the one before. Any answer hides it.
  void ask(const QString& question, const std::vector<Answer>& answers);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QHBoxLayout* row_;
  QLabel* question_;
};

}  // namespace tiezip::gui
