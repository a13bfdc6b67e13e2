#pragma once

#include "gui/editor/checker.hpp"

class QDialog;
class QWidget;

// Each dialog belongs to `parent`, and is not shown yet. `subject` is the name that it starts with.
namespace tiezip::gui {

QDialog* run_dialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent);
QDialog* proof_dialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent);
QDialog* schedule_dialog(Document& document, const Checker& checker, const QString& subject, QWidget* parent);
QDialog* verdicts_dialog(Document& document, QWidget* parent);

}  // namespace tiezip::gui
