#include <QTextDocument>

#include "rewriter/modules/spec.hpp"
#include "tests/gui/harness.hpp"

namespace tiezip::gui {

TEST_CASE("a document never offers the spec of older text", "[document]") {
  Document document;
  load(document, "one = 1\n");
  REQUIRE(document.spec());
  document.replace_text("two = 2\n");
  CHECK_FALSE(document.spec());
  document.replace_text("two = 2\u00a0\nthree = 3\n");
  REQUIRE(eventually([&] { return document.spec() != nullptr; }));
  CHECK(document.spec()->source->text() == "two = 2\u00a0\nthree = 3\n");
  document.contents().undo();
  CHECK(document.text() == "two = 2\n");
  CHECK_FALSE(document.spec());
}

}  // namespace tiezip::gui
