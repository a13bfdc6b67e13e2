#include "gui/decomposition/decomposition_view.hpp"

#include <QBoxLayout>
#include <QPlainTextEdit>
#include <QScrollArea>
#include <QTabWidget>

#include "gui/decomposition/flow_picture.hpp"
#include "gui/decomposition/step_cards.hpp"
#include "gui/theme.hpp"
#include "workspace/views/decomposition.hpp"

namespace tiezip::gui {
namespace {

QPlainTextEdit* listing(const QString& name) {
  auto* text = new QPlainTextEdit;
  text->setAccessibleName(name);
  text->setReadOnly(true);
  text->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  text->setLineWrapMode(QPlainTextEdit::NoWrap);
  text->document()->setDocumentMargin(10);
  return text;
}

}  // namespace

DecompositionView::DecompositionView(Document& document, QWidget* parent)
    : FunctionView(document, parent),
      cards_(new QScrollArea),
      source_(listing("Source of the factors")),
      program_(listing("Program of one node")),
      flow_(new FlowPicture) {
  setAccessibleName("Decomposition");
  cards_->setAccessibleName("Factors");
  cards_->setWidgetResizable(true);
  cards_->setFrameShape(QFrame::NoFrame);
  auto* pages = new QTabWidget;
  pages->setAccessibleName("Pages");
  pages->addTab(cards_, "F&actors");
  pages->addTab(source_, "&Source");
  pages->addTab(program_, "&Node program");
  add_picture(*pages, flow_, "Flo&w graph");
  body().addWidget(pages, 1);
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &DecompositionView::display);
  DecompositionView::clear();
}

void DecompositionView::clear() {
  decomposer_.cancel();
  flow_worker_.cancel();
  decomposition_.reset();
  flow_->show_graphs({});
  display();
}

void DecompositionView::compute(const std::shared_ptr<const Spec>& spec, const std::string& function) {
  function_ = function;
  set_task("Checking the factors…");
  decomposer_.start(
      [spec, function](const Job& job) {
        return std::make_shared<const Decomposition>(decompose(*spec, function, job.cancelled()));
      },
      [this](std::shared_ptr<const Decomposition> decomposition) {
        decomposition_ = std::move(decomposition);
        set_task({});
        display();
      },
      reporter());
  flow_worker_.start(
      [spec, function](const Job& job) {
        Budget budget = job.budget();
        std::vector<FlowLayout> layouts;
        for (FlowGraph& graph : flow_graphs(*spec, function))
          layouts.push_back(lay_out_flow(std::move(graph), budget));
        return layouts;
      },
      [this](std::vector<FlowLayout> layouts) { flow_->show_graphs(std::move(layouts)); },
      [this](const Error& error) { flow_->show_graphs({}, error.what()); });
}

void DecompositionView::display() {
  cards_->setWidget(decomposition_ ? make_step_cards(function_, *decomposition_) : new QWidget);
  const auto fill = [&](QPlainTextEdit* page, const std::string& text, const char* absence) {
    page->setFont(theme().code);
    page->setPlainText(QString::fromStdString(text));
    page->setPlaceholderText(decomposition_ ? absence : "");
  };
  const Explanation none;
  const Explanation& explanation = decomposition_ ? decomposition_->explanation : none;
  fill(source_, explanation.source, "This function has no factors that need a definition.");
  fill(program_, explanation.algorithm.value_or(""),
       "Only a function within the templates has one program for all n.");
}

}  // namespace tiezip::gui
