#include "gui/editor/info_panel.hpp"

#include <QScrollBar>
#include <QTimer>

#include "gui/editor/verdict_mark.hpp"
#include "gui/theme.hpp"
#include "gui/wording.hpp"

namespace tiezip::gui {
namespace {

constexpr std::size_t kLongestText = 1500;
constexpr std::size_t kProblemsInFull = 3;
constexpr std::size_t kMostProblems = 30;

QString code(std::string_view text) {
  return "<span class=code>" + html_text(text.substr(0, kLongestText)) +
         (text.size() > kLongestText ? " …" : "") + "</span>";
}

QString faint(const QString& html) { return "<span class=faint>" + html + "</span>"; }

QString paragraph(const QString& html) { return "<p>" + html + "</p>"; }

QString caption(const QString& text) { return "<p class=apart>" + faint(text) + "</p>"; }

QString link(const QString& target, const QString& html) {
  return "<a href='" + target + "'>" + html + "</a>";
}

QString badge(const VerdictMark& mark) {
  return "<b style='color:" + mark.colour.name() + "'>" + (mark.sign + ' ' + mark.word).trimmed() + "</b>";
}

QString card(const QColor& edge, const QString& html) {
  return "<table width=100% cellspacing=0 style='margin-top:4px; margin-bottom:8px'><tr><td width=3 "
         "bgcolor=" +
         edge.name() + "></td><td class=card>" + html + "</td></tr></table>";
}

QString counterexample_html(const Counterexample& example) {
  QString html;
  if (!example.values.empty()) html += caption("Counterexample");
  for (const Counterexample::Entry& each : example.values)
    html +=
        "<p class=inset>" + code(each.is_definition ? each.value : each.name + " = " + each.value) + "</p>";
  if (!example.sides.empty()) html += caption(example.sides.size() > 1 ? "The sides differ" : "It fails");
  for (const Counterexample::Entry& side : example.sides) {
    html += "<p class=inset>" + code(side.name);
    if (side.name != side.value) html += "<br>" + faint(code("  is ")) + "<b>" + code(side.value) + "</b>";
    html += "</p>";
  }
  return html;
}

QString result_html(const ClaimResult& result) {
  const Finding& finding = result.finding;
  QStringList scope;
  if (result.kind != "theorem" && result.kind != "example") scope << html_text(result.kind).replace('_', '-');
  if (result.kind == "theorem" && finding.verdict == Verdict::Proved) scope << "at every level";
  if (!finding.type.empty()) scope << "for type " + html_text(finding.type);
  if (finding.checked_to && finding.verdict == Verdict::Checked)
    scope << QString("only up to n = %1").arg(*finding.checked_to);
  QString html = paragraph(badge(mark_of(finding.verdict)) + "&nbsp; " + faint(scope.join(", ")));
  if (finding.counterexample) html += counterexample_html(*finding.counterexample);
  if (!finding.reason.empty()) html += paragraph(html_text(finding.reason).replace('\n', "<br>"));
  if (!finding.stuck.empty())
    html += caption("The proof is stuck") + "<p class=inset>" + code(finding.stuck) + "</p>";
  return html;
}

QString commands_for(const OutlineEntry& entry, std::optional<Verdict> verdict, bool is_fp) {
  QStringList links;
  const auto offer = [&](const QString& name, QString text) {
    links << link("do:" + name, text.replace(' ', "&nbsp;"));
  };
  if (is_fp) {
    offer("algebra", "Derive");
    offer("tree", "Watch it run");
  } else if (entry.form == OutlineEntry::Form::Definition) {
    offer("decomposition", "Decompose");
    offer("machine", "Watch it run");
    offer("run", "Run on data");
  }
  if (entry.form == OutlineEntry::Form::Theorem ||
      (entry.form == OutlineEntry::Form::Definition && verdict)) {
    if (verdict != Verdict::Refuted) offer("derive", "Derive");
    if (verdict == Verdict::Proved) offer("export_proof", "Export the proof");
  }
  return links.isEmpty() ? "" : "<p class=apart>" + links.join("&nbsp;&nbsp;&nbsp;&nbsp; ") + "</p>";
}

QString style_sheet() {
  return QString(
             "p { margin-top: 4px; margin-bottom: 4px } a { color: %1; text-decoration: none } .faint { "
             "color: %2 }"
             ".code { font-family: '%3'; font-size: %4pt; white-space: pre-wrap } .inset { margin-left: 12px "
             "}"
             ".apart { margin-top: 9px } .card { background: %5; padding: 7px 10px }")
      .arg(theme().accent.name(), theme().faint.name(), theme().code.family(),
           QString::number(theme().code.pointSize()), theme().panel.name());
}

}  // namespace

InfoPanel::InfoPanel(Document& document, Checker& checker, QWidget* parent)
    : QTextBrowser(parent), document_(document), checker_(checker), soon_(new QTimer(this)) {
  setAccessibleName("Verdicts");
  setFrameShape(QFrame::NoFrame);
  setOpenLinks(false);
  this->document()->setDocumentMargin(10);
  soon_->setSingleShot(true);
  connect(soon_, &QTimer::timeout, this, &InfoPanel::refresh);
  connect(this, &QTextBrowser::anchorClicked, this, &InfoPanel::follow);
  connect(&checker, &Checker::updated, this, &InfoPanel::refresh);
  connect(&ThemeSwitch::instance(), &ThemeSwitch::changed, this, &InfoPanel::refresh);
  connect(&document, &Document::changed, this, [this] {
    lookup_.cancel();
    meaning_.reset();
    asked_line_ = 0;
  });
}

void InfoPanel::show_line(std::size_t line) {
  if (std::exchange(line_, line) != line) soon_->start();
}

void InfoPanel::follow(const QUrl& link) {
  if (link.scheme() == "do") return Q_EMIT wants_command(link.path());
  if (link.scheme() == "line")
    return Q_EMIT wants_place({document_.source_path().string(), link.path().toULong(), 1});
  if (const std::size_t index = link.path().toULong(); index < checker_.errors().size())
    Q_EMIT wants_place(*checker_.errors()[index].location());
}

void InfoPanel::refresh() {
  const OutlineEntry* entry = checker_.entry_at(line_);
  if (entry && entry->form == OutlineEntry::Form::Definition) look_up(*entry);
  QString html;
  for (std::size_t i = 0; i < checker_.errors().size(); ++i) html += error_card(i);
  html += (entry ? entry_card(*entry) : "") + other_problems(entry);
  if (!entry && checker_.state() != Checker::State::Faulty) {
    html = paragraph(faint(checker_.is_current()
                               ? "Put the caret in a definition or a claim to see what is known of it."
                               : checker_.summary())) +
           html;
  }
  if (std::exchange(html_, style_sheet() + html) == style_sheet() + html) return;
  const int scrolled = verticalScrollBar()->value();
  document()->setDefaultStyleSheet(style_sheet());
  setHtml(html);
  verticalScrollBar()->setValue(scrolled);
}

void InfoPanel::look_up(const OutlineEntry& definition) {
  if (!document_.is_read() || std::exchange(asked_line_, definition.line) == definition.line) return;
  meaning_.reset();
  lookup_.start(
      document_.meaning_job(definition.offset),
      [this](std::optional<NameMeaning> meaning) {
        meaning_ = std::move(meaning);
        refresh();
      },
      [](const Error& /*error*/) {});
}

QString InfoPanel::error_card(std::size_t index) const {
  const Error& error = checker_.errors()[index];
  QString heading = badge({"error", "", theme().refuted});
  if (const Location* place = error.location()) {
    const QString file = checker_.line_of(error) > 0
                             ? ""
                             : html_text(std::filesystem::path(place->file).filename().string()) + ", ";
    heading += "&nbsp; " + link(QString("error:%1").arg(index),
                                file + QString("line %1, column %2").arg(place->line).arg(place->column));
  }
  return card(theme().refuted, paragraph(heading) + paragraph(html_text(error.what())) +
                                   paragraph(faint(html_text(error.remedy()))));
}

QString InfoPanel::entry_card(const OutlineEntry& entry) const {
  QString html = paragraph(code(qt_text(entry.text).simplified().toStdString()));
  if (entry.form == OutlineEntry::Form::Definition) {
    const bool has_type = meaning_ && !meaning_->type.empty();
    html = paragraph("<b>" + code(entry.name) + "</b>" + (has_type ? code(" : " + meaning_->type) : "")) +
           paragraph(faint(meaning_ ? html_text(meaning_->kind) : "&nbsp;"));
  }
  const std::span<const ClaimResult> results = checker_.results_at(entry.line);
  const std::optional<VerdictMark> mark = mark_at(checker_, entry.line);
  for (const ClaimResult& result : results) html += result_html(result);
  if (results.empty() && mark) html += paragraph(badge(*mark));
  return card(mark ? mark->colour : theme().border,
              html + commands_for(entry, weakest_verdict(results), document_.program() != nullptr));
}

QString InfoPanel::other_problems(const OutlineEntry* shown) const {
  std::vector<std::size_t> lines = checker_.problem_lines();
  std::erase_if(lines, [&](std::size_t line) {
    return checker_.results_at(line).empty() || checker_.entry_at(line) == shown;
  });
  if (lines.empty()) return "";
  QString html = paragraph(faint(QString("Not proved elsewhere in this file: %1").arg(lines.size())));
  for (std::size_t i = 0; i < std::min(lines.size(), kMostProblems); ++i) {
    const OutlineEntry& entry = *checker_.entry_at(lines[i]);
    const VerdictMark mark = mark_of(*weakest_verdict(checker_.results_at(entry.line)));
    const QString title = link(QString("line:%1").arg(entry.line), code(entry.title)) + ' ' +
                          faint(QString("line&nbsp;%1").arg(entry.line));
    if (i >= kProblemsInFull) {
      html += paragraph(badge(mark) + "&nbsp; " + title);
      continue;
    }
    QString details = paragraph(title);
    for (const ClaimResult& result : checker_.results_at(entry.line)) details += result_html(result);
    html += card(mark.colour, details);
  }
  return html;
}

}  // namespace tiezip::gui
