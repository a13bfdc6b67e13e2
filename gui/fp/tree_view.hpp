#pragma once

#include "gui/pictures/function_view.hpp"

class QLineEdit;

namespace tiezip::gui {

class Transport;
class TreePlayer;

// Runs an FP function on the tree, and plays the run back.
class TreeView : public FunctionView {
 public:
  explicit TreeView(Document& document, QWidget* parent = nullptr);

 private:
  void clear() override;
  void compute(const std::shared_ptr<const Spec>& spec, const std::string& function) override;
  void forget_choices() override { has_typed_object_ = false; }
  Lister lister() const override;
  void keyPressEvent(QKeyEvent* event) override;
  void add_choices();

  TreePlayer* player_;
  QComboBox* size_;
  QComboBox* policy_;
  QLineEdit* object_;
  QLabel* totals_;
  Transport* transport_;
  bool has_typed_object_ = false;
  Background worker_;
};

}  // namespace tiezip::gui
