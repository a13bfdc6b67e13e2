#include "gui/fp/tree_view.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTabWidget>

#include "gui/derivation/controls.hpp"
#include "gui/fp/tree_pictures.hpp"
#include "gui/machine/transport.hpp"

namespace tiezip::gui {

TreeView::TreeView(Document& document, QWidget* parent)
    : FunctionView(document, parent, {"such as (in +):(aa *)", "Pick a definition, or type a function."}),
      player_(new TreePlayer),
      size_(new QComboBox),
      policy_(new QComboBox),
      object_(controls::line_edit("Object", "such as <<1, 2, 3>, <4, 5, 6>>; leave it empty for a sample")),
      totals_(controls::plain_label("Totals")),
      transport_(new Transport(*player_)) {
  setAccessibleName("Tree");
  add_choices();
  auto* const pictures = new QTabWidget;
  pictures->setAccessibleName("Pictures");
  add_picture(*pictures, new TreePicture(*player_), "T&ree");
  add_picture(*pictures, new LoadPicture(*player_), "&Loads");
  body().addWidget(pictures, 1);
  body().addWidget(totals_);
  body().addWidget(transport_);
  // The last child is destroyed last, after the widgets that refer to it.
  player_->setParent(this);
  TreeView::clear();
}

void TreeView::add_choices() {
  for (const int size : {1, 3, 7, 15, 31, 63, 127}) size_->addItem(QString::number(size), size);
  size_->setCurrentText(QString::number(TreeRequest().processors));
  policy_->addItem("auto", static_cast<int>(tree::Policy::Auto));
  policy_->addItem("leaves", static_cast<int>(tree::Policy::Leaves));
  policy_->addItem("all", static_cast<int>(tree::Policy::All));
  add_control("&Processors", size_);
  add_control("Polic&y", policy_);
  object_->setMaxLength(std::numeric_limits<int>::max());
  auto* const label = new QLabel("&Object");
  label->setBuddy(object_);
  auto* const run = new QPushButton("Run");
  run->setAccessibleName("Run");
  auto* const row = new QHBoxLayout;
  row->addWidget(label);
  row->addWidget(object_, 1);
  row->addWidget(run);
  settings().addLayout(row);

  for (QComboBox* box : {size_, policy_})
    connect(box, &QComboBox::currentIndexChanged, this, &TreeView::refresh);
  connect(run, &QPushButton::clicked, this, &TreeView::refresh);
  connect(object_, &QLineEdit::returnPressed, this, &TreeView::refresh);
  connect(object_, &QLineEdit::textEdited, this, [this] {
    has_typed_object_ = true;
    clear();
    set_task({});
  });
}

FunctionView::Lister TreeView::lister() const {
  if (!document().program()) return {};
  return [program = document().program()](const Job&) { return definition_names(*program); };
}

void TreeView::clear() {
  worker_.cancel();
  player_->load(nullptr);
  totals_->clear();
}

void TreeView::compute(const std::shared_ptr<const Spec>& /*spec*/, const std::string& function) {
  const TreeRequest request{function, has_typed_object_ ? object_->text().trimmed().toStdString() : "",
                            size_->currentData().toUInt(),
                            static_cast<tree::Policy>(policy_->currentData().toInt())};
  set_task("Running…");
  worker_.start(
      [program = document().program(), request](const Job& job) {
        return std::make_shared<const TreeRecording>(record_tree_run(*program, request, job.budget()));
      },
      [this, is_sample = request.object.empty()](const std::shared_ptr<const TreeRecording>& recording) {
        if (is_sample) {
          object_->setText(QString::fromStdString(recording->request.object));
          object_->setCursorPosition(0);
        }
        totals_->setText(QString::fromStdString(recording->totals()));
        player_->load(recording);
        set_task({});
      },
      reporter());
}

void TreeView::keyPressEvent(QKeyEvent* event) {
  if (!transport_->press(event->key())) FunctionView::keyPressEvent(event);
}

}  // namespace tiezip::gui
