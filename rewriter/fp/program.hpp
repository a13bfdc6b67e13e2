#pragma once

#include <memory>

#include "rewriter/base/source.hpp"
#include "rewriter/fp/primitives.hpp"

// Backus's FP, in the notation of CORAL-FP.
namespace tiezip::fp {

enum class Form : std::uint8_t {
  Primitive,
  Selector,    // `index`, from 1
  Constant,    // 'constant'
  Call,        // of definition number `index`, called `name`
  Compose,     // f:g:..., of two or more parts, none of them a Compose; the last is applied first
  Construct,   // [f, g, ...], perhaps of none
  Condition,   // (p -> f; g)
  Insert,      // (in f)
  ApplyToAll,  // (aa f)
  While        // (while p; f)
};

// A function, with its parts in the order in which they are written.
struct Expr {
  Form form = Form::Primitive;
  Primitive primitive = Primitive::Id;
  std::size_t index = 0;
  std::vector<Expr> parts;
  Object constant;
  std::string name;
  Span span;  // without a source if no text holds it

  bool is(Primitive which) const { return form == Form::Primitive && primitive == which; }
  // Whether they are written alike, wherever that is.
  friend bool operator==(const Expr& a, const Expr& b) {
    return a.form == b.form && a.primitive == b.primitive && a.index == b.index && a.constant == b.constant &&
           a.parts == b.parts;
  }
};

// The composition in its flat form: `id` of no parts, and of one that part.
Expr compose(std::vector<Expr> parts, const Span& span = {});

struct Definition {
  std::string name;
  Expr body;
  Span name_span;
  Span span;  // from `def` to `endef`
};

// Definitions, which may call each other in any order, and a function to apply, which may call them.
struct Program {
  std::vector<Definition> definitions;
  Expr main;
  std::vector<std::shared_ptr<const Source>> sources;  // what the spans point into

  const Expr& body_of(const Expr& call) const { return definitions[call.index].body; }
};

}  // namespace tiezip::fp
