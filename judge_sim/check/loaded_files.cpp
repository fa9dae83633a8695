#include "judge_sim/check/loaded_files.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <fstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

enum class Syntax { none, c, python, shell };

bool says_any_of(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases,
                             [&](auto phrase) { return text.find(phrase) != std::string_view::npos; });
}

std::string opening_of(const fs::path& file) {
  std::string bytes(80, '\0');
  bytes.resize(std::ifstream(file).read(bytes.data(), std::ssize(bytes)).gcount());
  return std::string(without_bom(bytes).substr(0, without_bom(bytes).find('\n')));
}

bool is_executable_image(const fs::path& file) { return opening_of(file).starts_with("\177ELF"); }

Syntax syntax_of(const fs::path& file, bool is_run) {
  if (is_c_or_cpp(file)) return is_run ? Syntax::c : Syntax::none;
  const std::string extension = lower(file.extension().string()), opening = opening_of(file);
  if (extension == ".py" || extension == ".py3") return Syntax::python;
  if (opening.starts_with("#!"))
    return says_any_of(opening, {"python", "pypy"}) ? Syntax::python : Syntax::shell;
  const bool is_shell = extension == ".sh" || (is_run && extension.empty() && !is_executable_image(file));
  return is_shell ? Syntax::shell : Syntax::none;
}

std::vector<std::string_view> pieces_of(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

// "data{i}.txt", "data%02d.txt" and "data$i.txt" give "data*.txt", and ".txt" gives "*.txt".
std::string as_file_pattern(std::string_view name) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  std::string pattern = name.starts_with('.') ? "*" : "";
  for (size_t i = 0; i < name.size(); ++i) {
    const char first = name[i];
    if (first == '{') i = std::min(name.find('}', i), name.size());
    if (first == '%') i = std::min(name.find_first_of("dsiu", i), name.size());
    while (first == '$' && i + 1 < name.size() && in_word(name[i + 1])) ++i;
    pattern += first == '{' || first == '%' || first == '$' ? '*' : first;
  }
  return pattern;
}

// What the texts of one program say of other files.
class Mentions {
 public:
  void read(std::string_view text, Syntax syntax, const fs::path& folder) {
    finds_itself_ |= says_any_of(text, {folder.native()});
    bool continues_import = false;
    for (std::string_view line : lines_of(without_bom(text))) {
      line = trim(line);
      if (line.starts_with(syntax == Syntax::c ? "#include" : "#") || line.starts_with("//")) continue;
      note_habits(line, syntax);
      const bool imports = continues_import || says_any_of(line, {"import"});
      if (imports && syntax != Syntax::c)
        for (const auto word : pieces_of(line, " \t.,;:()'\"\\")) modules_.emplace(word);
      continues_import = imports && line.ends_with('\\');
      if (syntax == Syntax::shell) {
        add_names(line);
      } else {
        add_quoted_names(line);
      }
    }
  }

  size_t levels_up() const { return finds_itself_ ? levels_up_ : 0; }

  bool names(const fs::path& entry) const {
    const std::string name = entry.filename(), module = name.substr(0, name.find('.'));
    const bool is_module =
        entry.extension() == ".py" || entry.extension() == ".so" || fs::is_directory(entry);
    if (is_module && (modules_.contains(module) || (imports_by_name_ && names_.contains(module))))
      return true;
    return finds_itself_ && names_.contains(name);
  }

  bool matches(const fs::path& file) const {
    const auto fits = [&](const std::string& pattern) {
      return fnmatch(pattern.c_str(), file.filename().c_str(), FNM_PERIOD) == 0;
    };
    if (imports_by_name_ && file.extension() == ".py") return true;
    return finds_itself_ && (lists_folder_ || std::ranges::any_of(patterns_, fits));
  }

 private:
  // A program starts in a scratch folder, so a bare "input.txt" cannot lead to its own.
  void note_habits(std::string_view line, Syntax syntax) {
    finds_itself_ |= syntax == Syntax::c
                         ? says_any_of(line, {"__FILE__"})
                         : says_any_of(line, {"__file__", "argv[0]", "sys.path", "$0", "${0", "BASH_SOURCE"});
    lists_folder_ |=
        says_any_of(line, {"listdir", "scandir", "iterdir", "os.walk", "directory_iterator", "opendir"});
    imports_by_name_ |= says_any_of(line, {"import_module", "__import__"});
    if (says_any_of(line, {"..", "parent.parent", "parents[", "pardir", "dirname(os.path.dirname",
                           "dirname(dirname"}) &&
        !says_any_of(line, {"..."}))
      levels_up_ = 2;
  }

  void add_quoted_names(std::string_view line) {
    for (size_t start = 0; (start = line.find_first_of("\"'")) != std::string_view::npos;) {
      const size_t end = std::min(line.find(line[start], start + 1), line.size());
      add_names(line.substr(start + 1, end - start - 1));
      line.remove_prefix(std::min(end + 1, line.size()));
    }
  }

  void add_names(std::string_view text) {
    for (const auto name : pieces_of(text, "/")) names_.emplace(name);
    for (const auto name : pieces_of(text, "/ \t\"'`();|&<>=")) {
      names_.emplace(name);
      // Without an extension, "%d" would match every file.
      const std::string pattern = as_file_pattern(name), extension = fs::path(pattern).extension();
      if (says_any_of(pattern, {"*", "?"}) && extension.size() > 1 &&
          std::isalpha(static_cast<unsigned char>(extension[1])))
        patterns_.insert(pattern);
    }
  }

  std::set<std::string> modules_, names_, patterns_;
  bool finds_itself_ = false;
  bool lists_folder_ = false;
  bool imports_by_name_ = false;
  size_t levels_up_ = 0;
};

class LoadedFiles {
 public:
  explicit LoadedFiles(const std::set<fs::path>& program) : seen_(program) {
    for (const auto& file : program) read(file, true);
    for (size_t before = 0; before != seen_.size();) {
      before = seen_.size();
      for (const fs::path& folder : std::set(folders_)) search_from(folder);
    }
  }

  const std::set<fs::path>& files() const { return files_; }

 private:
  void read(const fs::path& file, bool is_run) {
    const Syntax syntax = syntax_of(file, is_run);
    if (syntax == Syntax::none) return;
    try {
      mentions_.read(read_file(file), syntax, file.parent_path());
      folders_.insert(file.parent_path());
    } catch (const InputError&) {  // whoever runs it will say why it cannot be read
      return;
    }
  }

  void add(const fs::path& file) {
    if (!seen_.insert(file).second) return;
    files_.insert(file);
    read(file, false);
  }

  // Solutions and their binaries lie among a program's data, and count only if it spells out their names.
  void add_if_data(const fs::path& file) {
    if (!is_c_or_cpp(file) && !file.filename().string().starts_with('.') && !is_executable_image(file))
      add(file);
  }

  void search_from(fs::path folder) {
    for (size_t level = 0; level <= mentions_.levels_up(); ++level, folder = folder.parent_path())
      for (const auto& entry : entries_of(folder)) {
        std::error_code unreachable;
        const bool is_file = fs::is_regular_file(entry, unreachable);
        if (unreachable) continue;
        if (!mentions_.names(entry)) {
          if (is_file && level == 0 && mentions_.matches(entry)) add_if_data(entry);
        } else if (is_file) {
          add(entry);
        } else {
          for (const auto& file : files_at(entry)) add_if_data(file);
        }
      }
  }

  Mentions mentions_;
  std::set<fs::path> seen_, files_, folders_;
};

}  // namespace

bool is_c_or_cpp(const fs::path& file) {
  constexpr std::string_view extensions[] = {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hpp"};
  return std::ranges::count(extensions, lower(file.extension().string())) > 0;
}

std::set<fs::path> files_at(const fs::path& path) {
  std::error_code unreachable;
  if (fs::is_regular_file(path, unreachable)) return {path.lexically_normal()};
  std::set<fs::path> files;
  for (const auto& entry : entries_of(path)) {
    const bool may_loop = fs::is_symlink(entry, unreachable) && fs::is_directory(entry, unreachable);
    if (entry.filename() != ".git" && entry.filename() != "__pycache__" && !may_loop)
      files.merge(files_at(entry));
  }
  return files;
}

std::set<fs::path> files_loaded_by(const std::set<fs::path>& program) { return LoadedFiles(program).files(); }

}  // namespace pond
