#include "gui/machine/node_table.hpp"

#include <QHeaderView>
#include <QTextDocument>

#include "workspace/views/narration.hpp"

namespace tiezip::gui {
namespace {

class NodeModel : public QAbstractTableModel {
 public:
  NodeModel(Playhead& playhead, QObject* parent) : QAbstractTableModel(parent), playhead_(playhead) {
    connect(&playhead, &Playhead::loaded, this, [this] {
      beginResetModel();
      read_traffic();
      endResetModel();
    });
    connect(&playhead, &Playhead::moved, this, [this] {
      read_traffic();
      if (!traffic_.empty()) Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, NodeTable::kFields - 1));
    });
  }

  int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(traffic_.size());
  }
  int columnCount(const QModelIndex& /*parent*/) const override { return NodeTable::kFields; }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal) return {};
    return QStringList{"Node", "Value", "Runs", "With"}[section];
  }

  QVariant data(const QModelIndex& cell, int role) const override {
    constexpr std::size_t kMostLetters = 2000;
    if (!playhead_.run() || (role != Qt::DisplayRole && role != Qt::ToolTipRole)) return {};
    const std::string whole = text_of(cell.row(), cell.column());
    const QString text =
        QString::fromStdString(whole.substr(0, kMostLetters)) + (whole.size() > kMostLetters ? "…" : "");
    return role == Qt::DisplayRole ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
  }

 private:
  void read_traffic() {
    traffic_.clear();
    if (playhead_.run()) traffic_ = narrate_traffic(*playhead_.run(), playhead_.active_frame());
  }

  std::string text_of(Label node, int field) const {
    const Recording& run = *playhead_.run();
    switch (field) {
      case NodeTable::kNode: return std::to_string(node);
      case NodeTable::kValue: return run.value(playhead_.frame(), node);
      case NodeTable::kFunction: return run.texts[run.frames[playhead_.active_frame()].nodes[node].function];
      default: return traffic_[node];
    }
  }

  Playhead& playhead_;
  std::vector<std::string> traffic_;
};

}  // namespace

NodeTable::NodeTable(Playhead& playhead) {
  setAccessibleName("Nodes");
  setModel(new NodeModel(playhead, this));
  setSelectionBehavior(SelectRows);
  setSelectionMode(SingleSelection);
  setTabKeyNavigation(false);
  setShowGrid(false);
  setWordWrap(false);
  setAlternatingRowColors(true);
  verticalHeader()->hide();
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  QHeaderView& header = *horizontalHeader();
  header.setDefaultAlignment(Qt::AlignLeft);
  header.setHighlightSections(false);
  header.setSectionResizeMode(kValue, QHeaderView::Stretch);
  for (const auto& [field, sample] :
       {std::pair{kNode, "Node"}, {kFunction, "bitonic_"}, {kPartner, "⇄ 1023"}})
    header.resizeSection(field, fontMetrics().horizontalAdvance(sample) + 14);
  connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [&playhead](const QItemSelection& rows) {
            if (!rows.empty()) playhead.follow(rows.front().top());
          });
  connect(&playhead, &Playhead::moved, this, [this, &playhead] {
    const int row = playhead.node() ? static_cast<int>(*playhead.node()) : -1;
    if (row >= 0 && !selectionModel()->isRowSelected(row)) selectRow(row);
  });
}

}  // namespace tiezip::gui
