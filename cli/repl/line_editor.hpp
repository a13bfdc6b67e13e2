#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include <histedit.h>

#include "workspace/repl/completion.hpp"
#include "workspace/repl/entries.hpp"

namespace tiezip::cli {

// The lines that a person types, with editing, completion and a history that is kept between sessions.
class LineEditor : public repl::LineSource {
 public:
  // It is given the text before the cursor.
  using Complete = std::function<repl::Completions(std::string_view)>;

  explicit LineEditor(Complete complete);

  std::optional<std::string> read(bool continues_entry) override;
  bool has_more() override;

 private:
  static LineEditor& owner_of(EditLine* editor);
  static const char* show_prompt(EditLine* editor);
  static unsigned char on_tab(EditLine* editor, int key);
  static unsigned char on_interrupt(EditLine* editor, int key);
  unsigned char complete();
  void remember(const std::string& line);

  Complete complete_;
  std::FILE* screen_;
  std::filesystem::path history_file_;  // empty if there is no private place for one
  std::unique_ptr<History, void (*)(History*)> history_{::history_init(), ::history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{nullptr, ::el_end};
  bool continues_entry_ = false;
  bool is_interrupted_ = false;
};

}  // namespace tiezip::cli
