// A source with some steps applied, and the one file that it becomes.
#pragma once

#include <optional>
#include <string>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond::boosting {

struct Draft {
  std::string pragmas;   // for the judge's compiler alone
  std::string prelude;   // macros, and includes of common/boost/
  std::string body;      // the original's text
  std::string assembly;  // a statement that stands for the prelude and the body, or empty
  std::string compiler;  // that made it
};

// An InputError if the source is a boosted one.
Draft first_draft(const Source& original);

// The prelude with its headers pasted in, and the body.
std::string program_text(const Workspace& workspace, const Draft& draft);

// A new source for the original's problem, as readable as the judge's limit allows. Unset if nothing fits.
std::optional<Source> source_of(const Workspace& workspace, const Source& original, const Draft& draft);

}  // namespace pond::boosting
