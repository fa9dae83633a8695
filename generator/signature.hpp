// The function that a driver asks of a solution, as its POND_SOLUTION declares it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pond::generator {

struct Signature {
  std::string name;
  std::string declaration;  // on one line, without the semicolon
  std::vector<std::string> arguments;
  std::vector<std::string> integer_arguments;
};

// Each on one line, without the semicolon.
std::vector<std::string> solution_declarations(std::string_view driver);

// It is an InputError unless the driver declares one function, and names all its arguments.
Signature read_signature(std::string_view driver);

}  // namespace pond::generator
