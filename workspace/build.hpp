// Joins a Source to the judge's toolchain.
#pragma once

#include <optional>
#include <string>

#include "judge_sim/build/build.hpp"
#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

Builder builder_for(const Workspace& workspace, const Source& source, bool sanitize = false);

// The compiler's messages, if the source does not compile.
std::optional<std::string> check_syntax(const Source& source);

// The message of the static_assert that failed, if the compiler's messages tell of one.
std::optional<std::string> failed_constraint(std::string_view messages);

// A digest of the linked machine code and its constants; names are not part of it. The source needs a
// problem. Unset if it does not compile.
std::optional<std::string> machine_code_hash(const Workspace& workspace, const Source& source);

// The program, or an InputError with the compiler's messages.
Program build_or_throw(const Builder& builder, const Source& source);

// Throws if the source is a variant that needs what this CPU lacks.
void require_cpu_features(const Source& source);

// For Code::judge_headers: the profile's libraries, wherever `folders` hold them, and the grader's headers.
std::vector<fs::path> find_judge_headers(const Source& source, const std::vector<fs::path>& folders);

}  // namespace pond
