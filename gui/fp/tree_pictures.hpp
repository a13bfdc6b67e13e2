#pragma once

#include "gui/fp/tree_player.hpp"
#include "gui/machine/run_picture.hpp"

namespace tiezip::gui {

// What the two pictures of the tree share: a caption above, and a key to the colours below.
class TreeRunPicture : public PlayedPicture {
 protected:
  static constexpr double kCaption = 30;
  static constexpr double kKey = 28;

  TreeRunPicture(const QString& name, TreePlayer& player) : PlayedPicture(name, player), player_(player) {}

  TreePlayer& player() const { return player_; }
  const tree::Run& run() const { return player_.recording().run; }
  TreeMoment moment() const { return player_.recording().moment(player_.active_frame()); }
  void draw_margins(QPainter& painter, QSizeF size) const;
  QString describe(std::size_t processor) const;

 private:
  TreePlayer& player_;
};

// The processors with their loads so far, and the links with their messages.
class TreePicture : public TreeRunPicture {
 public:
  explicit TreePicture(TreePlayer& player) : TreeRunPicture("Tree of processors", player) {}

  QRectF box(std::size_t processor, QSizeF size) const;

 private:
  QSizeF least_size() const override;
  void draw(QPainter& painter, QSizeF size, const QRectF& visible) const override;
  QString tip_at(QPointF point) const override;
  void draw_link(QPainter& painter, QSizeF size, std::size_t child, const TreeMoment::Processor& state) const;
  void draw_processor(QPainter& painter, const QRectF& box, std::size_t number,
                      const TreeMoment::Processor& state) const;
};

// A row for each processor, with the steps in which it is at work. A click goes to that step.
class LoadPicture : public TreeRunPicture {
 public:
  explicit LoadPicture(TreePlayer& player) : TreeRunPicture("Loads", player) {}

 private:
  QSizeF least_size() const override;
  void draw(QPainter& painter, QSizeF size, const QRectF& visible) const override;
  void click(QPointF point) override;
  QString tip_at(QPointF point) const override;
  QRectF plot(QSizeF size) const;
};

}  // namespace tiezip::gui
