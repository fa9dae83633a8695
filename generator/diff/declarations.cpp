// Which names a file declares, and where. A miss only turns a rename into a hunk; the opposite mistake would
// hide a change, so in doubt a name is not declared.
#include <set>
#include <unordered_set>

#include "generator/diff/statements.hpp"

namespace pond {
namespace {

constexpr std::string_view type_words =
    "auto bool char const double float int long short signed unsigned void volatile __restrict __restrict__";
constexpr std::string_view tag_words = "class concept enum namespace struct typename union using";
constexpr std::string_view operator_words =
    "alignof and asm __asm __asm__ bitand bitor break case co_await co_return co_yield compl continue "
    "decltype default delete do else for goto "
    "if new not operator or return sizeof static_assert switch this throw while xor";
constexpr std::string_view other_words =
    "alignas __attribute__ constexpr extern false final friend inline mutable noexcept nullptr override "
    "private protected public "
    "register static template true typedef virtual __volatile__";

bool is_keyword(std::string_view word) {
  return is_one_of(word, type_words) || is_one_of(word, tag_words) || is_one_of(word, operator_words) ||
         is_one_of(word, other_words);
}

// "class name", but not "struct name variable" or "using name".
bool names_tag(const std::vector<Word>& words, size_t name, std::string_view next) {
  return name > 0 && is_one_of(words[name - 1].text, tag_words) &&
         (words[0].text != "using" || next == "=") &&
         (words[name - 1].text != "struct" || is_one_of(next, "{ :"));
}

class DeclarationFinder {
 public:
  void read(const Statement& statement) {
    if (statement.is_instruction) return;
    if (statement.words[0].text == "#") {
      read_directive(statement.words);
    } else {
      read_code(statement);
    }
  }

  int scope_of(const std::string& name, int scope) const {
    if (names_.contains({scope, name})) return scope;
    return names_.contains({Word::file_scope, name}) ? Word::file_scope : Word::undeclared;
  }

 private:
  // A macro and its parameters.
  void read_directive(const std::vector<Word>& words) {
    if (words.size() < 3 || words[1].text != "define") return;
    declare(words[2].text, Word::file_scope, true);
    for (size_t i = 4; i < words.size() && words[3].text == "(" && words[i].text != ")"; ++i)
      if (words[i].is_name) declare(words[i].text, Word::file_scope, true);
  }

  void read_code(const Statement& statement) {
    const auto& words = statement.words;
    int depth = 0;
    // The depth at which a comma leads to one more declared name.
    int list_depth = statement.lists_enumerators ? 0 : -1;
    bool after_comma = statement.lists_enumerators;
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& text = words[i].text;
      const std::string_view next = i + 1 < words.size() ? std::string_view(words[i + 1].text) : ";";
      if (words[i].is_name && !is_keyword(text) && is_one_of(next, "= ; , ( ) [ ] { : >")) {
        const bool is_tag = names_tag(words, i, next);
        const bool continues_list = after_comma && !is_one_of(next, "( >");
        if (is_tag || continues_list || is_declarator(words, i)) {
          declare(text, text == statement.function ? Word::file_scope : statement.scope,
                  !is_tag && words[0].text != "typedef");
          const bool in_for = words[0].text == "for" && depth == 1;
          if (!is_tag && next != "(" && (depth == 0 || in_for)) list_depth = depth;
        }
      }
      depth += is_one_of(text, "( [") - is_one_of(text, ") ]");
      if (text == ";" || depth < list_depth) list_depth = -1;
      after_comma = (text == "," && depth == list_depth) || (after_comma && is_one_of(text, "* &"));
    }
  }

  bool is_declarator(const std::vector<Word>& words, size_t name) const {
    return name > 0 && !is_one_of(words[name - 1].text, tag_words) && follows_type(words, name);
  }

  // "T name", "T* name" or "T<U>& name", but not "x * name" or "x > name".
  bool follows_type(const std::vector<Word>& words, size_t name) const {
    size_t end = name;
    while (end > 0 && is_one_of(words[end - 1].text, "* & &&")) --end;
    if (end == 0) return false;
    const Word& last = words[end - 1];
    if (is_one_of(last.text, type_words)) return true;
    if (is_one_of(last.text, "> >>")) return closes_template(words, end - 1);
    if (!last.is_name || is_keyword(last.text)) return false;
    if (end == name) return true;
    const bool starts_part = end == 1 || is_one_of(words[end - 2].text, "( , :: const static inline");
    return starts_part && !values_.contains(last.text);
  }

  bool closes_template(const std::vector<Word>& words, size_t close) const {
    constexpr size_t longest = 40;
    for (size_t i = close; i > 1 && close - i < longest && !is_one_of(words[i - 1].text, "&& || = ; ? ( )");
         --i)
      if (words[i - 1].text == "<") return words[i - 2].is_name && !values_.contains(words[i - 2].text);
    return false;
  }

  void declare(const std::string& name, int scope, bool is_value) {
    names_.emplace(scope, name);
    if (is_value) values_.insert(name);
  }

  std::set<std::pair<int, std::string>> names_;
  std::unordered_set<std::string> values_;  // names that are not types
};

}  // namespace

void mark_declared_names(std::vector<Statement>& statements) {
  DeclarationFinder finder;
  for (const Statement& statement : statements) finder.read(statement);
  for (Statement& statement : statements) {
    if (statement.is_instruction) continue;
    for (std::string_view before; Word & word : statement.words) {
      // A member or a qualified name is never a function's own.
      if (word.is_name)
        word.scope =
            finder.scope_of(word.text, is_one_of(before, ". -> ::") ? Word::file_scope : statement.scope);
      before = word.text;
    }
  }
}

}  // namespace pond
