#pragma once

#include "prover/blocks/task.hpp"
#include "prover/blocks/text_edit.hpp"

namespace tiezip {

// What a block does at each of its lines, whether it is finished, unfinished or wrong. It proves nothing.
struct Transcript {
  struct Entry {
    enum class Form {
      Move,
      Start,   // the first term of a calculation
      Line,    // a later one
      Search,  // what is left to the prover without a word
      Gap      // where the proof is unfinished
    };
    Form form = Form::Move;
    std::string text;  // as written; of a Line, the reasons
    Goal goal;         // before it, without the facts that steps have cited
    Term term;         // of a Start or a Line, if it could be read
    bool is_left = true;
    std::string fault;

    // To go on from here instead: the text that goes, and how the moves in its place start.
    TextRange rest;
    std::string indent;
    std::string heading;  // of the case, if that must be written too
  };

  struct Case {
    std::optional<std::size_t> parent;
    std::string title;
    std::vector<Entry> entries;   // a Gap or a fault is the last
    std::vector<Theorem> lemmas;  // that can be cited at the Gap

    bool is_open() const { return !entries.empty() && entries.back().form == Entry::Form::Gap; }
    bool is_broken() const { return !entries.empty() && !entries.back().fault.empty(); }
  };

  std::vector<Case> cases;  // each before those within it
  // They drop an `unfinished` where nothing is left, and open the cases of the fresh moves. Last first.
  std::vector<TextEdit> mends;
};

// Follows every case of the block as far as it goes. The moves within `fresh` leave nothing to the search but
// premises. The setting's own listener is not told.
Transcript transcribe(const BlockSetting& setting, const ast::Block& block, TextRange fresh);

// Puts `moves` in the place of the entry and the rest of its case. `block` is the text that was transcribed.
TextEdit going_on_from(const Transcript::Entry& entry, std::string_view block, const std::string& moves);

}  // namespace tiezip
