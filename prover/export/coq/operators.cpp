#include "prover/export/coq/operators.hpp"

#include "prover/kernel/polynomial.hpp"

namespace tiezip::coq {
namespace {

struct Row {
  Op op;
  std::string_view word;
  NativeOperator on_int;
  NativeOperator on_bool;
};

constexpr std::array kRows{
    Row{Op::Or, "or", {}, {"orb", "||"}},
    Row{Op::And, "and", {}, {"andb", "&&"}},
    Row{Op::Equal, "equal", {"Z.eqb", "=?"}, {"Bool.eqb"}},
    Row{Op::NotEqual, "differs", {"int_differs"}, {"xorb"}},
    Row{Op::Less, "less", {"Z.ltb", "<?"}, {"bool_less"}},
    Row{Op::LessEqual, "at_most", {"Z.leb", "<=?"}, {"bool_at_most"}},
    Row{Op::Greater, "greater", {"Z.gtb", ">?"}, {"bool_greater"}},
    Row{Op::GreaterEqual, "at_least", {"Z.geb", ">=?"}, {"bool_at_least"}},
    Row{Op::Add, "add", {"Z.add", "+"}},
    Row{Op::Subtract, "sub", {"Z.sub", "-"}},
    Row{Op::Multiply, "mul", {"Z.mul", "*"}},
    Row{Op::Divide, "div"},
    Row{Op::FloorDivide, "quotient", {"Z.div", "/"}},
    Row{Op::Modulo, "remainder", {"Z.modulo", "mod"}},
    Row{Op::Negate, "neg", {"Z.opp"}},
    Row{Op::Power, "pow", {"Z.pow", "^"}},
    Row{Op::Larger, "ge", {"Z.max"}, {"orb", "||"}},
    Row{Op::Smaller, "le", {"Z.min"}, {"andb", "&&"}},
    Row{Op::Not, "not", {}, {"negb"}},
    Row{Op::Abs, "abs", {"Z.abs"}},
    Row{Op::Conj, "conj", {"itself"}},
    Row{Op::Re, "re", {"itself"}},
    Row{Op::Im, "im", {"int_im"}},
    Row{Op::Xor, "xor", {"Z.lxor"}, {"xorb"}},
    Row{Op::BitAnd, "band", {"Z.land"}},
    Row{Op::BitOr, "bor", {"Z.lor"}},
    Row{Op::ShiftLeft, "shl", {"int_shl"}},
    Row{Op::ShiftRight, "shr", {"int_shr"}},
    Row{Op::Convert, "to", {"int_to_bool"}, {"Z.b2z"}},
};

bool has_native_elements(Term term) { return term.type().element().is_in({Base::Bool, Base::Int}); }

}  // namespace

NativeOperator native_operator(Term apply) {
  if (apply.is(Op::If)) return {"cond"};
  if (apply.is(Op::Convert) && apply.type().element() == apply[0].type().element()) return {"itself"};
  const auto* row = std::ranges::find(kRows, apply.op(), &Row::op);
  if (row == kRows.end() || !has_native_elements(apply) ||
      !std::ranges::all_of(apply.operands(), has_native_elements))
    return {};
  return apply[0].type().base() == Base::Int ? row->on_int : row->on_bool;
}

std::string_view operator_word(Op op) {
  const auto* row = std::ranges::find(kRows, op, &Row::op);
  return row == kRows.end() ? describe(op).name : row->word;
}

bool is_in_type_library(Term apply) {
  if (apply.is(Op::Equal) || apply.is(Op::NotEqual)) return !apply[0].type().element().is_in(kFloats);
  return is_arithmetic(apply) && (!apply.is(Op::Power) || apply[1].type().element() == Base::Int);
}

}  // namespace tiezip::coq
