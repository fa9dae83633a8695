// Pastes a source's local headers into it. The result must behave as the original does under flags that we
// do not know, so no conditional is evaluated, and everything but the local includes is copied as it is.
// A once-only header is left out where every path through the conditionals has been through it already.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "generator/include_path.hpp"
#include "model/code.hpp"

namespace pond::generator {

constexpr size_t deepest_include = 200;
constexpr size_t largest_bundle = size_t{16} << 20;  // bytes

struct Bundle {
  SourceText code;
  std::vector<fs::path> inputs;          // canonical, the entry first
  std::vector<std::string> input_bytes;  // of each, as they were read
  std::vector<std::string> warnings;
};

// What cannot be bundled safely is an InputError with file and line. A syntax error in the entry itself is
// left for the compiler to report. `is_system_header` is asked about quoted names that are not found.
Bundle bundle(const fs::path& entry, const IncludePath& include_path,
              const std::function<bool(const std::string&)>& is_system_header);

// The same for a text that no file holds. It stands at `entry`, by whose last part messages name it, and is
// not among the inputs.
Bundle bundle_text(std::string text, const fs::path& entry, const IncludePath& include_path,
                   const std::function<bool(const std::string&)>& is_system_header);

// A text that is one file already. Its includes are not followed.
SourceText single_file(std::string_view text, std::string_view name);

}  // namespace pond::generator
