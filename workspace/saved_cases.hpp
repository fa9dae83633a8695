// The cases that `pond stress --save` keeps in the workspace, under .pond/cases/. Every later run checks
// them. They are untimed and earn no points, so they leave the setting as it is.
#pragma once

#include <string>
#include <string_view>

#include "model/problem.hpp"
#include "workspace/workspace.hpp"

namespace pond {

// A case without files, for an input that is none of the problem's. It is checked by the rules of the
// problem's first case.
Case input_case(const Problem& problem);

// Both return the first of the files that they write. Saving the same case again changes nothing.
fs::path save_case(const Workspace& workspace, const Problem& problem, std::string_view input,
                   std::string_view answer);
fs::path save_case(const Workspace& workspace, const Problem& problem, const Case& test);  // with a seed

bool has_saved_case(const Workspace& workspace, const Problem& problem, const std::string& name);

void add_saved_cases(const Workspace& workspace, Problem& problem);

}  // namespace pond
