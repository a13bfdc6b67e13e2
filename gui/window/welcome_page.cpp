#include "gui/window/welcome_page.hpp"

#include <QDir>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QStyledItemDelegate>

#include "gui/files/file_commands.hpp"
#include "gui/theme.hpp"
#include "gui/wording.hpp"
#include "workspace/editing/spec_outline.hpp"

namespace tiezip::gui {
namespace {

// A name, and under it a line about it.
class FileDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {1, 2 * option.fontMetrics.height() + 18};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
      painter->fillRect(option.rect, theme().selection);
    const QRect inner = option.rect.adjusted(12, 8, -12, -8);
    const auto write = [&](int role, const QColor& colour, Qt::Alignment alignment) {
      painter->setPen(colour);
      painter->drawText(
          inner, static_cast<int>(alignment),
          option.fontMetrics.elidedText(index.data(role).toString(), Qt::ElideRight, inner.width()));
    };
    write(Qt::DisplayRole, index.flags() & Qt::ItemIsEnabled ? theme().accent : theme().text, Qt::AlignTop);
    write(Qt::AccessibleDescriptionRole, theme().faint, Qt::AlignBottom);
  }
};

QLabel* heading(const QString& text, qreal scale) {
  auto* label = new QLabel(text);
  QFont font = label->font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(true);
  label->setFont(font);
  return label;
}

QListWidget* file_list(const QString& name, const std::function<void(const std::string&)>& open) {
  auto* list = new QListWidget;
  list->setAccessibleName(name);
  list->setItemDelegate(new FileDelegate(list));
  list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list->viewport()->setAttribute(Qt::WA_Hover);
  for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
    QObject::connect(list, signal, list, [list, open](const QListWidgetItem* item) {
      // Some desktops send both signals for one click.
      if (list->isVisible()) open(item->data(Qt::UserRole).toString().toStdString());
    });
  }
  return list;
}

QListWidgetItem* add_file(QListWidget& list, const QString& path, const QString& description) {
  auto* item = new QListWidgetItem(QFileInfo(path).fileName(), &list);
  item->setData(Qt::UserRole, path);
  item->setData(Qt::AccessibleDescriptionRole, description);
  return item;
}

}  // namespace

WelcomePage::WelcomePage(FileCommands& files, QWidget* parent)
    : QWidget(parent),
      examples_(file_list("Examples", [&files](const std::string& path) { files.open_example(path); })),
      recent_(file_list("Recent files", [&files](const std::string& path) { files.open(path); })) {
  setAccessibleName("Welcome");
  auto* buttons = new QHBoxLayout;
  const auto add_button = [&](const QString& text, auto command) {
    auto* button = new QPushButton(text);
    button->setAccessibleName(text);
    button->setMinimumSize(130, 32);
    connect(button, &QPushButton::clicked, &files, command);
    buttons->addWidget(button);
  };
  add_button("New spec", &FileCommands::start_new);
  add_button("Open…", &FileCommands::choose_and_open);
  buttons->addStretch();
  buttons->setSpacing(10);
  auto* motto = new QLabel(
      "Write a parallel algorithm on powerlists, derive its laws step by step, and watch it run on the "
      "cube.");
  motto->setWordWrap(true);
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins(56, 36, 56, 36);
  grid->setHorizontalSpacing(28);
  grid->setVerticalSpacing(12);
  grid->addWidget(heading("tiezip", 2.6), 0, 0);
  grid->addWidget(motto, 1, 0, 1, 2);
  grid->addLayout(buttons, 2, 0);
  grid->setRowMinimumHeight(3, 8);
  grid->addWidget(heading("Examples", 1.2), 4, 0);
  grid->addWidget(heading("Recent files", 1.2), 4, 1);
  grid->addWidget(examples_, 5, 0);
  grid->addWidget(recent_, 5, 1);
  grid->setColumnStretch(0, 2);
  grid->setColumnStretch(1, 1);
}

void WelcomePage::showEvent(QShowEvent* /*event*/) {
  examples_->clear();
  for (const LibraryExample& example : library_examples())
    add_file(*examples_, qt_text(example.path.string()), qt_text(example.summary));
  recent_->clear();
  for (const QString& path : recent_files()) add_file(*recent_, path, QFileInfo(path).path());
  if (recent_->count() == 0)
    add_file(*recent_, "None yet", "Files that you open will stand here")->setFlags({});
}

}  // namespace tiezip::gui
