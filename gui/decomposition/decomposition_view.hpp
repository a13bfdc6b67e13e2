#pragma once

#include "gui/pictures/function_view.hpp"

class QPlainTextEdit;
class QScrollArea;

namespace tiezip {
struct Decomposition;
}

namespace tiezip::gui {

class FlowPicture;

// A function's factors with their theorems, their source, the program of one node, and its flow graph.
class DecompositionView : public FunctionView {
 public:
  explicit DecompositionView(Document& document, QWidget* parent = nullptr);

 private:
  void clear() override;
  void compute(const std::shared_ptr<const Spec>& spec, const std::string& function) override;
  void display();

  QScrollArea* cards_;
  QPlainTextEdit* source_;
  QPlainTextEdit* program_;
  FlowPicture* flow_;
  std::string function_;
  std::shared_ptr<const Decomposition> decomposition_;
  Background decomposer_;
  Background flow_worker_;
};

}  // namespace tiezip::gui
