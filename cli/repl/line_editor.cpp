#include "cli/repl/line_editor.hpp"

#include <cerrno>
#include <clocale>
#include <csignal>
#include <utility>

#include <fmt/format.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include "rewriter/base/budget.hpp"
#include "rewriter/base/state_folder.hpp"

namespace tiezip::cli {
namespace {

constexpr int kHistoryLines = 1000;
// The lines of a paste come closer together than this, and a person's keys do not.
constexpr int kPasteMilliseconds = 5;

termios editing_mode;

// After Ctrl+Z, the shell hands the terminal back in its own mode. libedit's handlers would mend that too,
// but they pass each signal on to the whole process group.
void resume_editing(int /*signal*/) { ::tcsetattr(STDIN_FILENO, TCSANOW, &editing_mode); }

}  // namespace

LineEditor::LineEditor(Complete complete)
    : complete_(std::move(complete)), screen_(::isatty(STDOUT_FILENO) != 0 ? stdout : stderr) {
  // The language is UTF-8, whatever the user's locale is.
  std::setlocale(LC_CTYPE, "C.UTF-8");
  editor_.reset(::el_init("tiezip", stdin, screen_, stderr));
  if (!editor_ || !history_) throw std::bad_alloc();
  HistEvent event{};
  ::history(history_.get(), &event, H_SETSIZE, kHistoryLines);
  ::history(history_.get(), &event, H_SETUNIQUE, 1);
  if (const auto folder = state_folder()) history_file_ = *folder / "history";
  ::history(history_.get(), &event, H_LOAD, history_file_.c_str());

  EditLine* editor = editor_.get();
  ::el_set(editor, EL_CLIENTDATA, this);
  ::el_set(editor, EL_EDITOR, "emacs");
  ::el_set(editor, EL_PROMPT, show_prompt);
  ::el_set(editor, EL_HIST, ::history, history_.get());
  ::el_wset(editor, EL_ADDFN, L"tiezip-complete", L"Complete a command, a name or a path", on_tab);
  ::el_wset(editor, EL_ADDFN, L"tiezip-interrupt", L"Drop the entry", on_interrupt);
  for (const auto& [key, action] : {std::pair{"^I", "tiezip-complete"},
                                    {"^C", "tiezip-interrupt"},
                                    {"^R", "em-inc-search-prev"},
                                    {"^W", "ed-delete-prev-word"},
                                    {"\\e[3~", "ed-delete-next-char"},
                                    {"\\e[1~", "ed-move-to-beg"},
                                    {"\\e[4~", "ed-move-to-end"},
                                    {"\\e[1;5C", "em-next-word"},
                                    {"\\e[1;5D", "ed-prev-word"}})
    ::el_set(editor, EL_BIND, key, action, nullptr);
  ::el_source(editor, nullptr);
}

LineEditor& LineEditor::owner_of(EditLine* editor) {
  void* owner = nullptr;
  ::el_get(editor, EL_CLIENTDATA, &owner);
  return *static_cast<LineEditor*>(owner);
}

const char* LineEditor::show_prompt(EditLine* editor) {
  return owner_of(editor).continues_entry_ ? "   ...> " : "tiezip> ";
}

unsigned char LineEditor::on_tab(EditLine* editor, int /*key*/) { return owner_of(editor).complete(); }

unsigned char LineEditor::on_interrupt(EditLine* editor, int /*key*/) {
  owner_of(editor).is_interrupted_ = true;
  return CC_EOF;
}

unsigned char LineEditor::complete() {
  const LineInfo* line = ::el_line(editor_.get());
  const std::string before(line->buffer, line->cursor);
  const bool is_text = before.find_first_not_of(" \t") == before.npos || has_more();
  const repl::Completions found = is_text ? repl::Completions{"", {"\t"}} : complete_(before);
  if (::el_insertstr(editor_.get(), found.addition().c_str()) == 0) return CC_REFRESH;
  if (found.words.size() < 2) return CC_ERROR;
  constexpr std::size_t kWidth = 78;
  std::string list = "\n";
  for (const std::string& word : found.words) {
    if (list.size() - list.rfind('\n') + word.size() > kWidth) list += '\n';
    list += word + "  ";
  }
  std::fputs((list + '\n').c_str(), screen_);
  return CC_REDISPLAY;
}

std::optional<std::string> LineEditor::read(bool continues_entry) {
  continues_entry_ = continues_entry;
  ::el_resize(editor_.get());
  ::el_set(editor_.get(), EL_PREP_TERM, 1);
  ::tcgetattr(STDIN_FILENO, &editing_mode);
  // As a key, Ctrl+C cannot be lost between the prompt and the read, as a signal can.
  editing_mode.c_cc[VINTR] = _POSIX_VDISABLE;
  resume_editing(SIGCONT);
  std::signal(SIGCONT, resume_editing);
  int count = 0;
  const char* text = ::el_gets(editor_.get(), &count);
  const bool is_interrupted = std::exchange(is_interrupted_, false) || (count < 0 && errno == EINTR);
  std::signal(SIGCONT, SIG_DFL);
  if (!text || is_interrupted) {
    std::fputs(is_interrupted ? "^C\n" : "\n", screen_);
    std::fflush(screen_);
    if (is_interrupted) throw Stopped(StopReason::Cancelled);
    return std::nullopt;
  }
  std::string line(text);
  line.erase(line.find_last_not_of("\r\n") + 1);
  if (line.find_first_not_of(" \t") != line.npos) remember(line);
  return line;
}

bool LineEditor::has_more() {
  pollfd input{STDIN_FILENO, POLLIN};
  return ::poll(&input, 1, kPasteMilliseconds) > 0;
}

// With what other sessions have added meanwhile, and so that a failed write leaves the old file whole.
void LineEditor::remember(const std::string& line) {
  HistEvent event{};
  std::error_code ignored;
  if (std::filesystem::exists(history_file_, ignored)) {
    ::history(history_.get(), &event, H_CLEAR);
    ::history(history_.get(), &event, H_LOAD, history_file_.c_str());
  }
  ::history(history_.get(), &event, H_ENTER, line.c_str());
  if (history_file_.empty()) return;
  const std::string draft = fmt::format("{}.{}", history_file_.string(), ::getpid());
  errno = 0;
  if (::history(history_.get(), &event, H_SAVE, draft.c_str()) > 0 && errno == 0)
    std::filesystem::rename(draft, history_file_, ignored);
  std::filesystem::remove(draft, ignored);
}

}  // namespace tiezip::cli
