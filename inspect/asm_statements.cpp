#include "inspect/asm_statements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "judge_sim/build/x86.hpp"
#include "support/scanner.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

bool is_among(const Token& token, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return token.is(word); });
}

bool is_asm_keyword(const Token& token) { return is_among(token, {"asm", "__asm", "__asm__"}); }

int nesting_change(const Token& token) {
  return is_among(token, {"(", "[", "{"}) - is_among(token, {")", "]", "}"});
}

// The parts between separators outside any brackets, up to the first bracket that closes nothing.
std::vector<Tokens> parts_between(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> parts;
  size_t start = 0, end = 0;
  for (int depth = 0; end < tokens.size() && (depth += nesting_change(tokens[end])) >= 0; ++end) {
    const bool doubled = separator == ":" && tokens[end].is("::");
    if (depth > 0 || !(doubled || tokens[end].is(separator))) continue;
    parts.push_back(tokens.subspan(start, end - start));
    if (doubled) parts.emplace_back();
    start = end + 1;
  }
  parts.push_back(tokens.subspan(start, end - start));
  return parts;
}

std::string leading_strings(Tokens tokens) {
  std::string text;
  for (; !tokens.empty() && tokens[0].kind == Token::Kind::string; tokens = tokens.subspan(1))
    text += string_value(tokens[0]);
  return text;
}

std::string string_literal_of(std::string_view bytes) {
  std::string literal = "\"";
  for (const unsigned char byte : bytes)
    literal += std::isalnum(byte) ? std::string(1, byte) : fmt::format("\\{:03o}", byte);
  return literal + '"';
}

// asm("name") after a declarator names a symbol or a register, and is no statement.
bool ends_in_declarator(Tokens before) {
  if (before.empty()) return false;
  if (!before.back().is(")"))
    return before.back().kind == Token::Kind::identifier
               ? !is_among(before.back(), {"else", "do", "__extension__"})
               : before.back().is("]");
  size_t open = before.size() - 1;
  for (int depth = -1; open > 1 && depth < 0;) depth += nesting_change(before[--open]);
  return open > 0 && !is_among(before[open - 1], {"if", "constexpr", "while", "for", "switch"});
}

std::vector<std::string> registers_of_constraint(std::string constraint) {
  // What is left once modifiers, constants and memory are gone.
  std::erase_if(constraint, [](char letter) {
    return std::string_view("=+&%,?!*inIJKLMNeZmo").find(letter) != std::string_view::npos;
  });
  if (constraint == "A") return {"rax", "rdx"};
  if (constraint == "Yz") return {"xmm0"};
  if (constraint == "S") return {"rsi"};
  if (constraint == "D") return {"rdi"};
  if (constraint.size() == 1 && constraint >= "a" && constraint <= "d") return {"r" + constraint + "x"};
  return {};
}

// An input such as "0" or "[sum]" is the output that it names.
std::optional<size_t> tied_output(const std::vector<AsmOperand>& operands, size_t input) {
  std::string constraint = operands[input].constraint;
  std::erase(constraint, '%');
  const size_t tied =
      parse_number<size_t>(constraint)
          .value_or(std::ranges::find(operands, "%" + constraint, &AsmOperand::name) - operands.begin());
  return tied < operands.size() ? std::optional(tied) : std::nullopt;
}

void mark_operands_with_values(std::vector<AsmOperand>& operands) {
  for (size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_output && !operands[i].constraint.starts_with('+')) continue;
    operands[i].has_value = true;
    if (const auto tied = tied_output(operands, i)) operands[*tied].has_value = true;
    for (AsmOperand& other : operands)
      if (std::ranges::find_first_of(other.pinned, operands[i].pinned) != other.pinned.end())
        other.has_value = true;
  }
}

// Brackets each reference to an operand, such as %2, %k[sum] or %c[rows].
std::string with_operand_marks(std::string_view text, std::vector<AsmOperand>& operands) {
  std::string marked;
  for (size_t percent; (percent = text.find('%')) != std::string_view::npos && percent + 2 <= text.size();) {
    const bool has_modifier = std::isalpha(static_cast<unsigned char>(text[percent + 1]));
    const std::string_view rest = text.substr(percent + 1 + has_modifier);
    const auto key =
        rest.substr(0, rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_not_of("0123456789"));
    const size_t end = key.empty() ? percent + 2 : percent + 1 + has_modifier + key.size();
    size_t index = parse_number<size_t>(key).value_or(
        std::ranges::find(operands, fmt::format("%{}", key), &AsmOperand::name) - operands.begin());
    if (index < operands.size() && text[percent + 1] != 'z') {  // %z0 is a suffix for a mnemonic
      index = tied_output(operands, index).value_or(index);
      operands[index].is_mentioned = true;
      marked += fmt::format("{0}{1}{2}:{3}{1}", text.substr(0, percent), asm_mark::operand, index,
                            text.substr(percent, end - percent));
    } else {
      marked += text.substr(0, end);
    }
    text.remove_prefix(end);
  }
  return marked.append(text);
}

class AsmMarker {
 public:
  explicit AsmMarker(std::string_view source) : source_(source) {
    const std::vector<Token> tokens = scan_code(source);
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (!tokens[i].in_directive) code_.push_back(tokens[i]);
      if (!tokens[i].starts_directive()) continue;
      const Tokens words = directive_at(tokens, i);  // # 12 "file" 1 3, where 3 means a system header
      if (words.size() < 3 || words[1].kind != Token::Kind::number) continue;
      const bool system =
          std::ranges::any_of(words.subspan(3), [](const Token& flag) { return flag.is("3"); });
      origins_.push_back({words[0].line + 1,
                          {string_value(words[2]), parse_number<int>(words[1].text).value_or(0)},
                          system});
    }
  }

  MarkedSource run() {
    int depth = 0;
    for (size_t i = 0; i < code_.size(); ++i) {
      depth += code_[i].is("{") - code_[i].is("}");
      while (!variables_.empty() && variables_.back().depth > depth) variables_.pop_back();
      if (!is_asm_keyword(code_[i])) continue;
      size_t open = i + 1;
      while (open < code_.size() && code_[open].kind == Token::Kind::identifier) ++open;
      if (open == code_.size() || !code_[open].is("(")) continue;
      const auto sections = parts_between(Tokens(code_).subspan(open + 1), ":");
      if (open > i + 1 || sections.size() > 1 || !ends_in_declarator(Tokens(code_).first(i)))
        add_statement(code_[i], sections);
      else if (const auto held = x86::parse_register(leading_strings(sections[0])))
        variables_.push_back({code_[i - 1].text, held->whole(), depth});
    }
    result_.text += source_.substr(copied_);
    return std::move(result_);
  }

 private:
  struct Origin {
    int from_line;
    SourceLine place;
    bool system;
  };

  struct RegisterVariable {
    std::string_view name;
    std::string held_in;
    int depth;
  };

  // [name] "constraint" (expression)
  AsmOperand read_operand(Tokens tokens, size_t index) const {
    const bool named = tokens.size() > 3 && tokens[0].is("[");
    AsmOperand operand{.name = named ? fmt::format("%[{}]", tokens[1].text) : fmt::format("%{}", index),
                       .constraint = leading_strings(tokens.subspan(named ? 3 : 0))};
    const auto open = std::ranges::find(tokens, "(", &Token::text);
    if (tokens.end() - open > 2) operand.expression = spelling_of({open + 1, tokens.end() - 1});
    operand.pinned = registers_of_constraint(operand.constraint);
    for (const auto& variable : variables_)
      if (variable.name == operand.expression) operand.pinned = {variable.held_in};
    return operand;
  }

  void add_statement(const Token& keyword, std::vector<Tokens> sections) {
    const auto after = std::ranges::upper_bound(origins_, keyword.line, {}, &Origin::from_line);
    std::string text = leading_strings(sections[0]);
    if (after == origins_.begin() || after[-1].system || trim(text).empty()) return;
    for (const char mark : {asm_mark::statement, asm_mark::operand}) std::ranges::replace(text, mark, ' ');
    AsmStatement statement{after[-1].place};
    statement.place.line += keyword.line - after[-1].from_line;

    const bool is_basic = sections.size() == 1;
    sections.resize(4);
    for (const size_t section : {1, 2})
      for (const Tokens tokens : parts_between(sections[section], ",")) {
        if (tokens.empty()) continue;
        statement.operands.push_back(read_operand(tokens, statement.operands.size()));
        statement.operands.back().is_output = section == 1;
      }
    mark_operands_with_values(statement.operands);
    for (const Tokens tokens : parts_between(sections[3], ",")) {
      const std::string name = leading_strings(tokens);
      const auto clobbered = x86::parse_register(name);
      if (!name.empty()) statement.clobbers.insert(clobbered ? clobbered->whole() : name);
    }
    if (is_basic)
      statement.clobbers.insert("memory");  // gcc assumes this much
    else
      text = with_operand_marks(text, statement.operands);

    // Line markers may lie between the strings, so each string is cut out alone.
    std::string literal =
        string_literal_of(fmt::format("{0}{1}:{2}{0}", asm_mark::statement, result_.statements.size(), text));
    for (const Token& string : sections[0]) {
      if (string.begin_in(source_) < copied_) return;  // inside another template: the compiler will refuse it
      result_.text.append(source_.substr(copied_, string.begin_in(source_) - copied_)).append(literal);
      literal.clear();
      copied_ = string.end_in(source_);
    }
    result_.statements.push_back(std::move(statement));
  }

  std::string_view source_;
  std::vector<Token> code_;
  std::vector<Origin> origins_;
  std::vector<RegisterVariable> variables_;  // those in scope
  MarkedSource result_;
  size_t copied_ = 0;
};

}  // namespace

MarkedSource mark_asm_statements(std::string_view preprocessed) { return AsmMarker(preprocessed).run(); }

bool mentions_asm(std::string_view source) { return std::ranges::any_of(scan_code(source), is_asm_keyword); }

}  // namespace pond
