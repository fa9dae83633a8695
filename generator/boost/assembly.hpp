// A compiler's assembly as a source, which any gcc on the same system turns into that very code.
#pragma once

#include <string>
#include <string_view>

namespace pond::generator {

// One top-level asm statement, for C or C++. It has no comments or spare blanks, nothing that names a file or
// a compiler, and no .base64, which assemblers before binutils 2.43 lack.
std::string assembly_statement(std::string_view assembly);

}  // namespace pond::generator
