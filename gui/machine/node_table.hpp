#pragma once

#include <QTableView>

#include "gui/machine/playhead.hpp"

namespace tiezip::gui {

// Each node's value, function and partner at the playhead.
class NodeTable : public QTableView {
 public:
  enum Field { kNode, kValue, kFunction, kPartner, kFields };

  explicit NodeTable(Playhead& playhead);

  QSize sizeHint() const override { return {284, 200}; }
};

}  // namespace tiezip::gui
