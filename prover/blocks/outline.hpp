#pragma once

#include "prover/kernel/kernel.hpp"

// A kernel proof as people read it. Its terms can be written as source, its facts have distinct names, and
// the steps that change nothing on the page are left out.
namespace tiezip::outline {

// A variable, and the term that stands for it.
using Setting = std::pair<Term, Term>;

struct Line {
  Term term;
  std::string justification;  // such as `definition of rev`, `L3` or `IH, algebra`; empty on the first line
};

struct Move;

// The proof of left = right. Without moves, the two are the same.
struct Branch {
  std::string label;  // base, step, true, false, or the number of an operand, a premise or a goal
  std::vector<Setting> splits;
  Term left;
  Term right;
  std::vector<Move> moves;
};

// After a Calculation, Split, Have, Use or Decompose, the next move goes on with what is left of the goal.
struct Move {
  enum class Form {
    Calculation,  // `lines`, from one side of the goal
    Induction,    // on the level of `subject`, for all `generalised`, with the hypothesis `name` if not empty
    Cases,        // on the bool `subject`, known as `name`
    Congruence,   // a branch for each pair of operands that differ
    Split,        // `settings`
    Have,         // `claim`, known as `name`, with its proof as the one branch
    Use,          // facts[0] with `settings` is `claim`, known as `name`; a branch for each premise
    Decompose,    // facts[0]
    Solver        // Z3 shows the goal from `facts`
  };
  Form form = Form::Calculation;
  std::string name;
  Term subject;
  std::vector<Term> generalised;
  std::vector<Setting> settings;
  std::vector<std::string> facts;
  Rule claim;
  std::vector<Term> context;  // of a Have, the variables that are fixed around it
  std::vector<Line> lines;
  std::vector<Branch> branches;
};

struct Outline {
  std::vector<std::string> cited;  // the stated theorems that it uses
  std::vector<Move> lemmas;        // a Have for each other lemma, after those that it uses
  std::vector<Branch> goals;       // one for each claim
};

// `is_stated` says whether the reader knows the theorem of that name.
Outline outline_of(TermStore& store, const Theorem& theorem,
                   const std::function<bool(const std::string&)>& is_stated);
// The same for one goal within a proof.
Outline outline_of(TermStore& store, const Goal& goal, const Proof& proof,
                   const std::function<bool(const std::string&)>& is_stated);

}  // namespace tiezip::outline
