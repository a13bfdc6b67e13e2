#pragma once

#include "rewriter/typing/defaults.hpp"
#include "rewriter/typing/inference.hpp"

namespace tiezip {

// A claim or an expression with its types inferred, and some of them still open. Throws Error.
class Query {
 public:
  struct Variable {
    std::string name;
    Span span;
    Ty* type = nullptr;
    const ast::TypeExpr* annotation = nullptr;
    bool may_be_list = true;
    bool is_input = false;  // it has no name in the text
  };
  struct Conclusion {
    const ast::Sides* sides = nullptr;
    Ty* type = nullptr;
    std::vector<std::size_t> inputs;  // the variables to which functions are applied
  };
  struct Proposition {
    Span span;
    std::vector<std::size_t> bound;
    std::vector<Proposition> premises;
    std::vector<Conclusion> conclusions;
  };

  // What is known of the types before the text is read.
  struct Given {
    std::map<std::string, Type> names;  // of type variables
    std::optional<Type> result;         // of the one expression
  };

  // With `is_claim` false, the proposition's one side may have any type.
  Query(const Spec& spec, const ast::Proposition& proposition, bool is_claim, const Given& given = {});

  // The parameters and then the result of the one expression.
  std::vector<Ty*> spine() const { return spine_of(root_.conclusions[0].type); }
  // Makes the open element types `element`. Returns whether any is that type now.
  bool prefer_element(Type element);
  // Gives each open type its default, and each function its inputs.
  void settle(Purpose purpose);

  Typing& typing() { return typing_; }
  const Typing& typing() const { return typing_; }
  const Proposition& root() const { return root_; }
  const std::vector<Variable>& variables() const { return variables_; }
  bool is_claim() const { return is_claim_; }

 private:
  Proposition check(const ast::Proposition& proposition, bool is_root);
  void add_inputs(Proposition& proposition, bool is_root);
  std::string input_name(const ast::Expr& function, std::size_t index) const;

  Typing typing_;
  Inference inference_;
  bool is_claim_;
  std::vector<Variable> variables_;
  Proposition root_;
};

}  // namespace tiezip
