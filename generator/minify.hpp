// Makes a source smaller without changing its tokens. Comments stay if they give a licence or credit, or if
// the compiler reads them. The text must have LF line ends and no defect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pond::generator {

// More words, in lower case, by which a comment gives credit.
using CreditMarks = std::vector<std::string>;

// With `keep_lines`, every token stays on its line.
std::string strip_comments(std::string_view text, bool keep_lines, const CreditMarks& marks = {});

// Removes white space too, but not where a macro could turn it into a string.
std::string minify(std::string_view text, bool keep_lines, const CreditMarks& marks = {});

}  // namespace pond::generator
