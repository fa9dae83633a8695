#include "formats/named_files.hpp"

#include <algorithm>
#include <climits>

#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {

void check_named_files(const std::string& input, const std::string& output) {
  const auto is_forbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  for (const std::string& name : {input, output})
    if (name == "." || name == ".." || name.size() > NAME_MAX || std::ranges::any_of(name, is_forbidden))
      throw InputError("the input file and the output file take a plain name, such as input.txt, not '{}'",
                       printable(shortened(name, NAME_MAX)));
  if (!input.empty() && input == output)
    throw InputError("the input file and the output file are both '{}'; they must differ", input);
}

}  // namespace pond
