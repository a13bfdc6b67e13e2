#include <QPlainTextEdit>

#include "gui/application.hpp"
#include "gui/document.hpp"
#include "rewriter/base/deep_stack.hpp"

int main(int argc, char** argv) {
  tiezip::on_deep_stack([&] {
    const tiezip::gui::Application application(argc, argv);
    const tiezip::gui::Document document;
    QPlainTextEdit editor;
    editor.setDocument(&document.contents());
    editor.show();
    QApplication::exec();
  });
}
