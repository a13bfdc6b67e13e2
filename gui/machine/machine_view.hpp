#pragma once

#include "gui/pictures/function_view.hpp"
#include "workspace/views/recording.hpp"

class QLineEdit;
class QSpinBox;

namespace tiezip::gui {

class GrowthPlot;
class Playhead;
class Transport;

// Runs a function on the cube, and plays the run back.
class MachineView : public FunctionView {
 public:
  explicit MachineView(Document& document, QWidget* parent = nullptr);

 private:
  void clear() override;
  void compute(const std::shared_ptr<const Spec>& spec, const std::string& function) override;
  void forget_choices() override;
  void keyPressEvent(QKeyEvent* event) override;

  void add_choices();
  void draw_samples();
  void show_values(const std::vector<std::string>& values);
  void record(const std::shared_ptr<const Spec>& spec, const RecordingRequest& request);
  void measure(const std::shared_ptr<const Spec>& spec, const RecordingRequest& request);

  Playhead* playhead_;
  QSpinBox* level_;
  QComboBox* type_;
  QBoxLayout* value_rows_;
  std::vector<QLineEdit*> value_boxes_;
  QTabWidget* pictures_;
  GrowthPlot* plot_;
  Transport* transport_;
  std::size_t lists_ = 0;  // the boxes in use
  bool has_typed_values_ = false;
  std::uint64_t seed_ = 0;
  Background worker_;
};

}  // namespace tiezip::gui
