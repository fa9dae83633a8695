#pragma once

#include <string>

namespace pond {

// For Problem::input_file and output_file. Each is empty or one file's name, and they differ; anything else
// is an InputError.
void check_named_files(const std::string& input, const std::string& output);

}  // namespace pond
