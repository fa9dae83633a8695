// Problem packages for tests, and small programs to judge on them.
#pragma once

#include <map>

#include "tests/helpers/playground.hpp"

namespace pond::test {

using Files = std::map<std::string, std::string>;  // by path

// Returns the folder.
fs::path write_files(const Playground& playground, const fs::path& folder, const Files& files);

struct ZipEntry {
  std::string path;
  std::string bytes{};
  std::string link{};  // the target, if it is a symbolic link
  unsigned mode = 0644;
};
void write_zip(const fs::path& zip, const std::vector<ZipEntry>& entries);
void zip_folder(const fs::path& zip, const fs::path& folder);  // wrapped in the folder's name

// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

// A program that reads the integers a and b, and prints the expression.
std::string adding_program(const std::string& expression = "a + b");

}  // namespace pond::test
