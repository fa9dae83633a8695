#include "inspect/function_names.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace pond {

std::string short_function(std::string_view function) {
  std::string name;
  int depth = 0;
  bool in_operator = false;  // whose angle brackets open and close nothing
  for (const char letter : function) {
    in_operator =
        (in_operator || name.ends_with("operator")) && depth == 0 && (letter == '<' || letter == '>');
    depth += !in_operator && (letter == '<' || letter == '(' || letter == '[');
    if (depth == 0) name += letter == ' ' && name.ends_with("operator") ? '_' : letter;
    depth -= depth > 0 && (letter == '>' || letter == ')' || letter == ']');
  }
  for (size_t at = 0; (at = name.find("::::")) != std::string::npos;)
    name.erase(at, 2);  // an anonymous namespace
  auto words = words_of(name);
  std::erase(words, "const");
  if (words.empty()) return "";
  std::string last = shortened(words.back().substr(words.back().starts_with("::") ? 2 : 0), 40);
  if (const size_t at = last.find("operator_"); at != std::string::npos) last[last.find('_', at)] = ' ';
  return last;
}

std::string library_function(std::string_view symbol) {
  const std::string function = short_function(symbol.substr(0, symbol.find('@')));
  if (function.ends_with("::_M_extract")) return "std::istream::operator>>";
  if (function.ends_with("::_M_insert") || function == "std::__ostream_insert")
    return "std::ostream::operator<<";
  std::string_view name = function;
  for (const std::string_view prefix : {"__isoc99_", "__isoc23_", "__libc_", "_IO_", "__"})
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  for (const std::string_view variant : {"_chk", "_avx", "_evex", "_sse", "_erms"})
    name = name.substr(0, name.find(variant));
  return std::string(name);
}

}  // namespace pond
