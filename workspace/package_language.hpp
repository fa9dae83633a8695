// How a file is compiled for a problem when the user names no language. `judge` and `verify` both ask here.
#pragma once

#include <optional>
#include <string>

#include "model/problem.hpp"
#include "model/profile.hpp"
#include "support/files.hpp"

namespace pond {

// The one of the problem's own solutions that `file` is, or is part of.
const JurySolution* solution_holding(const std::optional<Problem>& problem, const fs::path& file);

// A package's own solution gets the C++ standard that the package states for it. Any other file gets the
// newest of those, if that is newer than the profile's default. An online judge's profile keeps its default.
std::string language_for(const Profile& profile, const std::optional<Problem>& problem, const fs::path& file);

// The profile's language that is linked with a problem's grader, or "".
std::string grader_language(const Profile& profile);

}  // namespace pond
