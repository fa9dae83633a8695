// Makes a source smaller without changing its tokens. Comments stay if they give a licence or credit, or if
// the compiler reads them. The text must have LF line ends and no defect.
#pragma once

#include <string>
#include <string_view>

namespace pond::generator {

// With `keep_lines`, every token stays on its line.
std::string strip_comments(std::string_view text, bool keep_lines);

// Removes white space too, but not where a macro could turn it into a string.
std::string minify(std::string_view text, bool keep_lines);

}  // namespace pond::generator
