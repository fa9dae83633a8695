#include "judge_sim/check/program_language.hpp"

#include <algorithm>

#include "judge_sim/check/test_text.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

using LanguageKind = ProgramLanguage::Kind;

const std::vector<ProgramLanguage>& named_languages() {
  static const std::vector<ProgramLanguage> languages{
      {.name = "c", .kind = LanguageKind::compiled, .extensions = {".c"}},
      {.name = "c++", .kind = LanguageKind::compiled, .extensions = {".C", ".cc", ".cpp", ".cxx", ".c++"}},
      {.name = "Python",
       .kind = LanguageKind::python,
       .extensions = {".py", ".py3"},
       .interpreters = {"python"}},
      {.name = "shell",
       .kind = LanguageKind::interpreted,
       .extensions = {".sh", ""},
       .interpreters = {"bash", "sh", "dash", "ksh", "zsh"},
       .needs_line_feeds = true,
       .complaints = {": command not found", ": not found", "syntax error near unexpected",
                      "syntax error: unexpected end", "Syntax error: ", "unexpected EOF while",
                      ": unbound variable", ": parameter not set", "ad substitution", "cannot open ",
                      "Can't open "}},
      {.name = "Perl",
       .kind = LanguageKind::interpreted,
       .extensions = {".pl"},
       .interpreters = {"perl"},
       .complaints = {"Can't locate ", "compilation aborted", "compilation errors", "Undefined subroutine"}}};
  return languages;
}

// For a #! line that names any other interpreter. Most of those end a crash with a trace of the stack.
const ProgramLanguage& other_script_language() {
  static const ProgramLanguage language{.name = "script",
                                        .kind = LanguageKind::interpreted,
                                        .complaints = {"Error", "syntax error", "    at ", "in main chunk"}};
  return language;
}

const ProgramLanguage* language_with(std::vector<std::string_view> ProgramLanguage::* list,
                                     std::string_view word) {
  for (const ProgramLanguage& language : named_languages())
    if (std::ranges::count(language.*list, word) > 0) return &language;
  return nullptr;
}

// Letter case counts only in telling .c from .C.
const ProgramLanguage* language_by_extension(const fs::path& file) {
  const std::string extension = file.extension();
  const ProgramLanguage* const exact = language_with(&ProgramLanguage::extensions, extension);
  return exact ? exact : language_with(&ProgramLanguage::extensions, lower(extension));
}

// "python" for `/usr/bin/env -S python3.11 -u`.
std::string interpreter_in(const std::vector<std::string>& shebang) {
  for (const std::string& word : shebang)
    if (const std::string name = fs::path(word).filename(); name != "env" && !name.starts_with('-'))
      return name.substr(0, name.find_last_not_of("0123456789.") + 1);
  return "";
}

}  // namespace

const ProgramLanguage* language_of_program(const fs::path& file) {
  static const ProgramLanguage executable{.name = "executable", .kind = LanguageKind::executable};
  const ProgramLanguage* const by_extension = language_by_extension(file);
  if (by_extension && by_extension->kind == LanguageKind::compiled) return by_extension;
  const TestText text = TestText::exactly(file);
  if (text.bytes().starts_with("\177ELF")) return &executable;
  const auto shebang = shebang_of(text.bytes());
  if (shebang.empty()) return by_extension;
  if (join(shebang, " ").find("python2") != std::string::npos) return &other_script_language();
  if (by_extension && by_extension->kind == LanguageKind::python) return by_extension;
  const ProgramLanguage* const named = language_with(&ProgramLanguage::interpreters, interpreter_in(shebang));
  return named ? named : &other_script_language();
}

const ProgramLanguage* compiled_language_of(const fs::path& file) {
  const ProgramLanguage* const language = language_by_extension(file);
  return language && language->kind == LanguageKind::compiled ? language : nullptr;
}

std::vector<std::string> shebang_of(std::string_view text) {
  const std::string_view first_line = without_bom(text.substr(0, text.find('\n')));
  if (!first_line.starts_with("#!")) return {};
  const auto words = words_of(first_line.substr(2));
  return {words.begin(), words.end()};
}

}  // namespace pond
