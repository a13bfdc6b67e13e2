#include "rewriter/modules/prelude.hpp"

#include "rewriter/typing/definitions.hpp"

namespace tiezip {

const std::shared_ptr<const Spec>& prelude() {
  static const std::shared_ptr<const Spec> spec = [] {
    auto made = parse_spec("<built in>",
#include "rewriter/modules/prelude.pwl.inc"
    );
    made->typing = type_definitions(*made);
    return made;
  }();
  return spec;
}

bool is_in_prelude(const Span& span) { return span.source == prelude()->source.get(); }

std::string shown_name(const ast::Definition& definition) {
  return is_in_prelude(definition.span) ? definition.name.substr(0, definition.name.find('_'))
                                        : definition.name;
}

}  // namespace tiezip
