// What a problem asks of a solution, for whoever is to write one.
#pragma once

#include <optional>
#include <string>

#include "workspace/workspace.hpp"

namespace pond {

// The declarations of the functions that its driver calls; empty for a problem on stdin and stdout.
std::string signature_of(const Workspace& workspace, const Problem& problem);

// All that the judge gives its compiler.
std::vector<std::string> compiler_flags(const Profile& profile, const std::string& language);

// The file or folder that holds its statement, by the names that the formats give it.
std::optional<fs::path> statement_of(const Problem& problem);

}  // namespace pond
