#include "gui/pictures/picture.hpp"

#include <QAction>
#include <QApplication>
#include <QBuffer>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QMessageBox>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QSvgGenerator>
#include <QTextDocument>
#include <QToolButton>
#include <QToolTip>
#include <cmath>

#include "gui/theme.hpp"
#include "rewriter/base/error.hpp"
#include "rewriter/base/files.hpp"

namespace tiezip::gui {
namespace {

constexpr double kZoomStep = 1.5;

}  // namespace

Picture::Picture(const QString& name, QWidget* parent) : QAbstractScrollArea(parent) {
  constexpr int kScrollStep = 30;
  setAccessibleName(name);
  horizontalScrollBar()->setSingleStep(kScrollStep);
  verticalScrollBar()->setSingleStep(kScrollStep);
  const auto add = [this](const QString& text, const QList<QKeySequence>& keys, const auto& perform) {
    auto* action = new QAction(text, this);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setToolTip(text + " (" + keys.front().toString(QKeySequence::NativeText) + ")");
    connect(action, &QAction::triggered, this, perform);
    addAction(action);
  };
  add("Zoom out", {Qt::Key_Minus}, [this] { set_zoom(zoom_ / kZoomStep); });
  add("Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [this] { set_zoom(zoom_ * kZoomStep); });
  add("Fit", {Qt::Key_0}, [this] { set_zoom(1); });
  add("Save picture…", {Qt::Key_S}, [this] { ask_to_save(); });
  actions()[0]->setIconText("−");
  actions()[1]->setIconText("+");
  actions()[3]->setIconText("Save…");
  setContextMenuPolicy(Qt::ActionsContextMenu);
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &Picture::lay_out);
}

QWidget* Picture::make_buttons() {
  auto* row = new QWidget;
  auto* layout = new QHBoxLayout(row);
  layout->setContentsMargins(0, 0, 0, 0);
  layout->setSpacing(2);
  for (QAction* action : actions()) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setAccessibleName(accessibleName() + ": " + action->text());
    layout->addWidget(button);
  }
  return row;
}

QSizeF Picture::greatest_size() const {
  constexpr double kGreatestZoom = 4;
  return least_size().expandedTo(maximumViewportSize()) * kGreatestZoom;
}

QSizeF Picture::size_at(double zoom) const {
  QSizeF room = maximumViewportSize();
  if (!vacancy().isEmpty()) return room;
  const QSizeF wanted = (least_size().expandedTo(room) * zoom).boundedTo(greatest_size());
  // One scroll bar must not bring on the other.
  const double bar = verticalScrollBar()->sizeHint().width();
  const QSizeF needed(wanted.width() > room.width() ? wanted.width() : 0,
                      wanted.height() > room.height() ? wanted.height() : 0);
  room -= QSizeF(needed.height() > 0 ? bar : 0, needed.width() > 0 ? bar : 0);
  return needed.expandedTo(room);
}

QPointF Picture::scrolled() const {
  return QPoint(horizontalScrollBar()->value(), verticalScrollBar()->value());
}

void Picture::scroll_to(QPointF corner) {
  horizontalScrollBar()->setValue(qRound(corner.x()));
  verticalScrollBar()->setValue(qRound(corner.y()));
}

void Picture::set_zoom(double zoom, std::optional<QPointF> anchor) {
  const QSizeF before = drawn_size();
  if (zoom > zoom_ && size_at(zoom) == before) return;
  const QPointF fixed = anchor.value_or(QRectF(viewport()->rect()).center());
  const QPointF place = scrolled() + fixed;
  zoom_ = std::max(zoom, 1.0);
  lay_out();
  const QSizeF after = drawn_size();
  scroll_to(
      QPointF(place.x() * after.width() / before.width(), place.y() * after.height() / before.height()) -
      fixed);
}

void Picture::lay_out() {
  const QSize size = drawn_size().toSize();
  const QSize room = maximumViewportSize();
  const int bar = verticalScrollBar()->sizeHint().width();
  const QSize shown =
      room - QSize(size.height() > room.height() ? bar : 0, size.width() > room.width() ? bar : 0);
  horizontalScrollBar()->setRange(0, std::max(0, size.width() - shown.width()));
  horizontalScrollBar()->setPageStep(shown.width());
  verticalScrollBar()->setRange(0, std::max(0, size.height() - shown.height()));
  verticalScrollBar()->setPageStep(shown.height());
  for (QAction* action : actions()) action->setEnabled(vacancy().isEmpty());
  viewport()->update();
}

void Picture::reveal_x(double x) {
  const double width = viewport()->width();
  if (std::abs(x - scrolled().x() - width / 2) > width / 3) scroll_to({x - width / 2, scrolled().y()});
}

void Picture::render_part(QPainter& painter, const QRectF& visible) const {
  painter.fillRect(visible, theme().base);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setFont(font());
  if (vacancy().isEmpty()) {
    draw(painter, drawn_size(), visible);
    return;
  }
  painter.setPen(theme().faint);
  painter.drawText(visible.adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap, vacancy());
}

QByteArray Picture::as_png() const {
  // Twice as fine as a plain screen, as far as viewers open the file.
  constexpr double kMostPixels = 32e6;
  constexpr double kLongestSide = 32000;
  const QSizeF size = drawn_size();
  const double scale = std::min({2.0, std::sqrt(kMostPixels / size.width() / size.height()),
                                 kLongestSide / std::max(size.width(), size.height())});
  QImage image((size * scale).toSize(), QImage::Format_RGB32);
  image.fill(theme().base);
  QPainter painter(&image);
  painter.scale(scale, scale);
  render_part(painter, {{}, size});
  painter.end();
  QBuffer bytes;
  if (!image.save(&bytes, "PNG"))
    throw Error("the picture is too large for a PNG", "zoom out, or save as SVG");
  return bytes.data();
}

QByteArray Picture::as_svg() const {
  const QRectF whole({}, drawn_size());
  QBuffer bytes;
  QSvgGenerator svg;
  svg.setOutputDevice(&bytes);
  svg.setResolution(logicalDpiY());
  svg.setSize(whole.size().toSize());
  svg.setViewBox(whole);
  svg.setTitle(accessibleName());
  svg.setDescription("Drawn by tiezip");
  QPainter painter(&svg);
  render_part(painter, whole);
  painter.end();
  return bytes.data();
}

void Picture::save(const std::filesystem::path& path) const {
  const bool is_png = QString::fromStdString(path.string()).endsWith(".png", Qt::CaseInsensitive);
  write_file(path, (is_png ? as_png() : as_svg()).toStdString());
}

void Picture::ask_to_save() {
  QFileDialog dialog(this, "Save the picture", {}, "SVG (*.svg);;PNG (*.png)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("svg");
  connect(&dialog, &QFileDialog::filterSelected, &dialog,
          [&](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
  if (dialog.exec() != QDialog::Accepted) return;
  try {
    // The spec may have changed while the dialog was open.
    if (!vacancy().isEmpty()) throw Error("the picture is no longer shown");
    save(dialog.selectedFiles().front().toStdString());
  } catch (const Error& error) {
    QMessageBox box(QMessageBox::Warning, "The picture was not saved", error.what(), QMessageBox::Ok, this);
    box.setTextFormat(Qt::PlainText);
    box.exec();
  }
}

bool Picture::viewportEvent(QEvent* event) {
  if (event->type() != QEvent::ToolTip || !vacancy().isEmpty())
    return QAbstractScrollArea::viewportEvent(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const QString tip = tip_at(scrolled() + help->pos());
  QToolTip::showText(help->globalPos(), tip.isEmpty() ? tip : Qt::convertFromPlainText(tip), this);
  return true;
}

void Picture::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(viewport());
  painter.translate(-scrolled());
  render_part(painter, {scrolled(), viewport()->size()});
}

void Picture::resizeEvent(QResizeEvent* /*event*/) { lay_out(); }

void Picture::wheelEvent(QWheelEvent* event) {
  if (event->modifiers().testFlag(Qt::ControlModifier)) {
    set_zoom(zoom_ * std::pow(kZoomStep, event->angleDelta().y() / 240.0), event->position());
  } else {
    QAbstractScrollArea::wheelEvent(event);
  }
}

void Picture::mousePressEvent(QMouseEvent* event) {
  pressed_ = event->position();
  scrolled_when_pressed_ = scrolled();
}

void Picture::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton))
    scroll_to(scrolled_when_pressed_ + pressed_ - event->position());
}

void Picture::mouseReleaseEvent(QMouseEvent* event) {
  const bool is_drag = (event->position() - pressed_).manhattanLength() >= QApplication::startDragDistance();
  if (event->button() == Qt::LeftButton && !is_drag && vacancy().isEmpty()) click(scrolled() + pressed_);
}

}  // namespace tiezip::gui
