#include "gui/machine/machine_view.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QSplitter>
#include <QTabWidget>

#include "gui/machine/cube_picture.hpp"
#include "gui/machine/growth_plot.hpp"
#include "gui/machine/node_table.hpp"
#include "gui/machine/round_picture.hpp"
#include "gui/machine/transport.hpp"

namespace tiezip::gui {
namespace {

constexpr int kFirstLevel = 3;
constexpr const char* kOpenType = "auto";
enum PictureTab { kCubeTab, kRoundsTab };

RecordingRequest within(const Job& job, RecordingRequest request) {
  request.cancelled = job.cancelled();
  return request;
}

}  // namespace

MachineView::MachineView(Document& document, QWidget* parent)
    : FunctionView(document, parent),
      playhead_(new Playhead(nullptr)),
      level_(new QSpinBox),
      type_(new QComboBox),
      value_rows_(new QVBoxLayout),
      pictures_(new QTabWidget),
      plot_(new GrowthPlot),
      transport_(new Transport(*playhead_)) {
  setAccessibleName("Machine");
  add_choices();
  pictures_->setAccessibleName("Pictures");
  add_picture(*pictures_, new CubePicture(*playhead_), "Cu&be");
  add_picture(*pictures_, new RoundPicture(*playhead_), "R&ounds");
  add_picture(*pictures_, plot_, "Gro&wth");
  auto* splitter = new QSplitter;
  splitter->addWidget(pictures_);
  splitter->addWidget(new NodeTable(*playhead_));
  splitter->setSizes({6700, 3300});
  splitter->setCollapsible(0, false);
  body().addWidget(splitter, 1);
  body().addWidget(transport_);
  // The last child is destroyed last, after the widgets that refer to it.
  playhead_->setParent(this);
  MachineView::clear();
}

void MachineView::add_choices() {
  level_->setRange(0, Recording::kTopLevel);
  level_->setValue(kFirstLevel);
  level_->setPrefix("n = ");
  level_->setKeyboardTracking(false);
  type_->setEditable(true);
  type_->setInsertPolicy(QComboBox::NoInsert);
  type_->setCompleter(nullptr);
  type_->addItems(
      {kOpenType, "int", "rat", "bool", "i32", "i64", "u8", "f32", "f64", "c128", "mod998244353"});
  add_control("&Level", level_);
  add_control("T&ype", type_);

  auto* shuffle = new QPushButton("Shuffle");
  shuffle->setToolTip("Run on other small values");
  auto* run = new QPushButton("Run");
  auto* label = new QLabel("Value&s");
  auto* row = new QHBoxLayout;
  row->addWidget(label);
  row->addLayout(value_rows_, 1);
  for (QPushButton* button : {run, shuffle}) {
    button->setAccessibleName(button->text());
    row->addWidget(button);
  }
  settings().addLayout(row);
  show_values({""});
  label->setBuddy(value_boxes_.front());

  connect(level_, &QSpinBox::valueChanged, this, &MachineView::draw_samples);
  connect(type_, &QComboBox::activated, this, &MachineView::refresh);
  connect(type_->lineEdit(), &QLineEdit::returnPressed, this, &MachineView::refresh);
  connect(run, &QPushButton::clicked, this, &MachineView::refresh);
  connect(shuffle, &QPushButton::clicked, this, [this] {
    ++seed_;
    draw_samples();
  });
}

void MachineView::draw_samples() {
  has_typed_values_ = false;
  refresh();
}

void MachineView::show_values(const std::vector<std::string>& values) {
  lists_ = values.size();
  while (value_boxes_.size() < lists_) {
    auto* box = new QLineEdit;
    box->setAccessibleName(value_boxes_.empty() ? "Values"
                                                : QString("Values of list %1").arg(value_boxes_.size() + 1));
    box->setPlaceholderText("such as 4 1 3 7");
    box->setMaxLength(std::numeric_limits<int>::max());
    connect(box, &QLineEdit::textEdited, this, [this] {
      // Neither samples that are on their way nor the run of other values may outlast this.
      has_typed_values_ = true;
      clear();
      set_task({});
    });
    connect(box, &QLineEdit::returnPressed, this, &MachineView::refresh);
    value_rows_->addWidget(box);
    setTabOrder(value_boxes_.empty() ? static_cast<QWidget*>(type_) : value_boxes_.back(), box);
    value_boxes_.push_back(box);
  }
  for (std::size_t i = 0; i < value_boxes_.size(); ++i) {
    value_boxes_[i]->setVisible(i < lists_);
    if (i >= lists_) continue;
    value_boxes_[i]->setText(QString::fromStdString(values[i]));
    value_boxes_[i]->setCursorPosition(0);
  }
}

void MachineView::forget_choices() { has_typed_values_ = false; }

void MachineView::clear() {
  worker_.cancel();
  playhead_->load(nullptr);
  plot_->begin({});
}

void MachineView::compute(const std::shared_ptr<const Spec>& spec, const std::string& function) {
  const QString type = type_->currentText().trimmed();
  RecordingRequest request{function, type == kOpenType ? "" : type.toStdString()};
  set_task("Running…");
  if (has_typed_values_) {
    for (std::size_t i = 0; i < lists_; ++i) request.values.push_back(value_boxes_[i]->text().toStdString());
    record(spec, request);
    return;
  }
  worker_.start([spec, request, level = level_->value(), seed = seed_](
                    const Job& job) { return sample_values(*spec, within(job, request), level, seed); },
                [this, spec, request](const std::vector<std::string>& samples) mutable {
                  request.values = samples;
                  show_values(samples);
                  record(spec, request);
                },
                reporter());
}

void MachineView::record(const std::shared_ptr<const Spec>& spec, const RecordingRequest& request) {
  worker_.start(
      [spec, request](const Job& job) {
        return std::make_shared<const Recording>(record_run(*spec, within(job, request)));
      },
      [this, spec, request](const std::shared_ptr<const Recording>& run) {
        const QSignalBlocker blocker(level_);
        if (has_typed_values_) level_->setValue(run->level);
        type_->setToolTip(QString::fromStdString("The elements are of type " + run->element));
        playhead_->load(run);
        if (run->level > CubePicture::kTopLevel && pictures_->currentIndex() == kCubeTab)
          pictures_->setCurrentIndex(kRoundsTab);
        measure(spec, request);
      },
      reporter());
}

void MachineView::measure(const std::shared_ptr<const Spec>& spec, const RecordingRequest& request) {
  set_task("Measuring…");
  plot_->begin(QString::fromStdString(request.function));
  worker_.start(
      [plot = plot_, spec, request](const Job& job) {
        measure_rounds(*spec, within(job, request),
                       [&](const MeasuredRounds& point) { job.post([plot, point] { plot->add(point); }); });
        return true;
      },
      [this](bool /*is_done*/) { set_task({}); }, reporter());
}

void MachineView::keyPressEvent(QKeyEvent* event) {
  if (!transport_->press(event->key())) FunctionView::keyPressEvent(event);
}

}  // namespace tiezip::gui
