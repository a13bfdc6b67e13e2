#pragma once

#include <QAbstractScrollArea>
#include <filesystem>
#include <optional>

namespace tiezip::gui {

// A drawing that fits its widget, and can be zoomed, dragged and saved.
class Picture : public QAbstractScrollArea {
 public:
  explicit Picture(const QString& name, QWidget* parent = nullptr);

  double zoom() const { return zoom_; }
  // 1 fits the widget. What is at `anchor`, by default in the middle, stays there.
  void set_zoom(double zoom, std::optional<QPointF> anchor = {});

  // All of it, at the present zoom: as PNG by the extension, or else as SVG. Throws Error, and then leaves
  // the file as it was.
  void save(const std::filesystem::path& path) const;

  // A row of buttons for the zoom and for saving.
  QWidget* make_buttons();

 protected:
  // Why there is nothing to draw; empty if there is something.
  virtual QString vacancy() const = 0;
  // It is never drawn smaller than the first, and zooming stops at the second.
  virtual QSizeF least_size() const = 0;
  virtual QSizeF greatest_size() const;
  // Lays the drawing out in `size`. What is outside `visible` may be left out.
  virtual void draw(QPainter& painter, QSizeF size, const QRectF& visible) const = 0;
  // Points are in the drawing's coordinates.
  virtual void click(QPointF /*point*/) {}
  virtual QString tip_at(QPointF /*point*/) const { return {}; }

  QSizeF drawn_size() const { return size_at(zoom_); }
  // Call it when the sizes may have changed.
  void lay_out();
  void reveal_x(double x);

  bool viewportEvent(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  QSizeF size_at(double zoom) const;
  QPointF scrolled() const;
  void scroll_to(QPointF corner);
  void render_part(QPainter& painter, const QRectF& visible) const;
  QByteArray as_png() const;
  QByteArray as_svg() const;
  void ask_to_save();

  double zoom_ = 1;
  QPointF pressed_;
  QPointF scrolled_when_pressed_;
};

}  // namespace tiezip::gui
