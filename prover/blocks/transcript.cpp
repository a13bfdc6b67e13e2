#include "prover/blocks/transcript.hpp"

#include <utility>

#include "prover/blocks/block.hpp"
#include "prover/blocks/tidy.hpp"

namespace tiezip {
namespace {

using ast::Move;
using Entry = Transcript::Entry;

std::string heading_for(const std::string& label) {
  return label.empty() || label == "base" || label == "step" ? label : "case " + label;
}

class Transcriber : public BlockListener {
 public:
  Transcriber(std::string_view text, TextRange fresh) : text_(text), fresh_(fresh) {}

  Transcript finish() {
    std::ranges::reverse(transcript_.mends);
    return std::move(transcript_);
  }

  void written(const Task& task, const ast::Block& block, const Work& work) override {
    const std::size_t end = block.moves.empty() ? block.span.end : block.moves.back().end;
    // All that can fail before the first move is a split in the heading.
    const Entry heading{.text = std::string(block.span.text()),
                        .goal = task.goal(),
                        .rest = {block.span.begin, end},
                        .indent = indent_at(text_, block.span.begin),
                        .heading = heading_for(block.label)};
    within_case(heading.text, end, [&] {
      try {
        work();
      } catch (const BlockFailure&) {
        if (entries().empty()) add(heading);
        throw;
      }
    });
  }

  void left_out(const Task& task, const Move& move, const std::string& label, const Work& work) override {
    const std::size_t end = end_of_line(text_, move.end);
    Entry entry{
        .form = Entry::Form::Search, .goal = task.goal(), .rest = {end, end}, .heading = heading_for(label)};
    entry.indent = indent_at(text_, (move.cases.empty() ? move.span : move.cases[0].span).begin);
    if (move.cases.empty() && (label.empty() || move.form == Move::Form::Use)) entry.indent += "  ";
    const bool is_fresh = fresh_.contains({move.span.begin, move.span.end});
    within_case(label.empty() ? std::string(move.span.text()) : entry.heading, end, [&] {
      add(entry);
      try {
        if (is_fresh && move.form != Move::Form::Use) task.fail(move.span, "this case is left out");
        work();
      } catch (const BlockFailure&) {
        if (is_fresh) transcript_.mends.push_back(going_on_from(entry, text_, "unfinished"));
        throw;
      }
    });
  }

  void move(const Task& task, const Move& move) override {
    Entry entry = entry_at(task, move.span.begin);
    entry.text = move.span.text();
    if (move.form == Move::Form::Calculation) {
      entry.form = Entry::Form::Start;
      entry.text = move.lines[0].term.span.text();
      if (std::string indent = indent_at(text_, move.lines[1].span.begin);
          indent.size() < entry.indent.size())
        entry.indent = std::move(indent);
    }
    if (move.form == Move::Form::Unfinished && move.end == frame().end && task.hints.induct_on.empty())
      note_unfinished(task, entry);
    frame().indent = entry.indent;
    if (move.form == Move::Form::Calculation || move.form == Move::Form::Using)
      frame().own_facts = task.goal().facts.size();
    add_after_hints(task, std::move(entry));
  }

  void line(const ast::Line& line) override {
    Entry entry = entries().back();
    (entry.is_left ? entry.goal.left : entry.goal.right) = std::exchange(entry.term, {});
    // The first term cannot stand without a step.
    if (entry.form == Entry::Form::Line) entry.rest.begin = line.span.begin;
    entry.form = Entry::Form::Line;
    entry.text = line.reasons.front().span.to(line.reasons.back().span).text();
    entries().push_back(std::move(entry));
  }

  void reached(Term term, bool is_left) override {
    entries().back().term = term;
    entries().back().is_left = is_left;
  }

  void rest(const Task& task, const ast::Block& block) override {
    const std::size_t end = end_of_line(text_, frame().end);
    Entry entry = entry_at(task, block.span.begin);
    entry.rest = {end, end};
    entry.indent = block.moves.empty() ? entry.indent + "  " : frame().indent;
    entry.form = Entry::Form::Search;
    if (block.moves.empty() || block.moves.back().form == Move::Form::Calculation) open(task, entry);
    add_after_hints(task, std::move(entry));
  }

  std::size_t gaps() const override { return gaps_; }

 private:
  // A case that is being followed.
  struct Frame {
    std::size_t index = 0;
    std::size_t end = 0;
    std::set<std::string> cited;           // the facts that came in with steps
    std::optional<std::size_t> own_facts;  // how many there were before the latest move, if it only cites
    std::string indent;                    // of the latest move
  };

  Frame& frame() { return frames_.back(); }
  std::vector<Entry>& entries() { return transcript_.cases[frame().index].entries; }

  void within_case(std::string title, std::size_t end, const Work& work) {
    Frame inner{transcript_.cases.size(), end};
    transcript_.cases.push_back({.title = std::move(title)});
    if (!frames_.empty()) {
      transcript_.cases.back().parent = frame().index;
      inner.cited = frame().cited;
    }
    frames_.push_back(std::move(inner));
    try {
      work();
    } catch (const BlockFailure& failure) {
      ++gaps_;
      if (entries().back().form != Entry::Form::Gap) entries().back().fault = failure.stuck.reason;
    }
    frames_.pop_back();
  }

  Entry entry_at(const Task& task, std::size_t begin) {
    const std::vector<Rule>& facts = task.goal().facts;
    for (std::size_t i = std::exchange(frame().own_facts, {}).value_or(facts.size()); i < facts.size(); ++i)
      frame().cited.insert(facts[i].name);
    return {.goal = task.goal(), .rest = {begin, frame().end}, .indent = indent_at(text_, begin)};
  }

  void open(const Task& task, Entry& entry) {
    entry.form = Entry::Form::Gap;
    transcript_.cases[frame().index].lemmas = task.setting().lemmas;
  }

  void note_unfinished(const Task& task, Entry& entry) {
    if (task.is_done()) {
      const std::size_t begin = before_blanks(text_, entry.rest.begin);
      transcript_.mends.push_back({{begin - (text_[begin - 1] == '\n' ? 1 : 0), entry.rest.end}});
      return;
    }
    open(task, entry);
    if (tidy(task.store(), task.goal().left) == tidy(task.store(), task.goal().right))
      transcript_.mends.push_back(going_on_from(entry, text_, "auto"));
  }

  // Only the search can follow an `induct` that has no cases, so whatever replaces the search replaces that
  // too.
  void add_after_hints(const Task& task, Entry entry) {
    if (!task.hints.induct_on.empty() && !entries().empty()) {
      entry.rest.begin = entries().back().rest.begin;
      entry.indent = entries().back().indent;
    }
    add(std::move(entry));
  }

  void add(Entry entry) {
    std::erase_if(entry.goal.facts, [&](const Rule& fact) { return frame().cited.contains(fact.name); });
    entries().push_back(std::move(entry));
  }

  std::string_view text_;
  TextRange fresh_;
  Transcript transcript_;
  std::vector<Frame> frames_;
  std::size_t gaps_ = 0;
};

}  // namespace

Transcript transcribe(const BlockSetting& setting, const ast::Block& block, TextRange fresh) {
  Transcriber transcriber(block.span.source->text(), fresh);
  BlockSetting told{setting.specialiser, setting.kernel, setting.statement,
                    setting.budget,      transcriber,    setting.lemmas};
  follow_block(told, claims_of(setting.kernel.store(), setting.statement), block);
  return transcriber.finish();
}

TextEdit going_on_from(const Entry& entry, std::string_view block, const std::string& moves) {
  const std::string lines = entry.heading.empty() ? moves : entry.heading + "\n" + indented(moves, "  ");
  return lines_in_place_of(block, entry.rest, lines, entry.indent);
}

}  // namespace tiezip
