#pragma once

#include "gui/derivation/styled_list.hpp"

class QTreeWidget;

// How the parts of a derivation look.
namespace tiezip::gui {

std::vector<StyledItem> items_for(const derivation::Givens& givens);
std::vector<StyledItem> items_for(const derivation::ShownCase& shown);
StyledItem item_for(const derivation::Row& row);
StyledItem item_for(const derivation::Offer& offer);
StyledItem item_for(const derivation::Suggestion& suggestion);

// The lines that the offer would add to an open case.
std::vector<StyledItem> preview_of(const derivation::Offer& offer, const derivation::ShownCase& open);

// Each item holds the index of its case as Qt::UserRole. With `is_stale`, none is marked as closed.
void show_cases(QTreeWidget& tree, const derivation::State& state, std::size_t current, bool is_stale);

}  // namespace tiezip::gui
