// The bytes that go to the judge, the same for `pond gen` and `pond submit`.
#pragma once

#include <string>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

struct FileOptions {
  bool lines = false;
  bool strip_comments = false;
  bool minify = false;
};

// `code` under the source's opening comments. A syntax error that could hide code, or a size past the
// profile's limit, is an InputError.
std::string submission_file(const Workspace& workspace, const Source& source, const FileOptions& options,
                            const SourceText& code);

inline std::string submission_file(const Workspace& workspace, const Source& source,
                                   const FileOptions& options) {
  return submission_file(workspace, source, options, source);
}

// A warning if the source as it stands is too long for the judge, or "".
std::string excess_size(const Source& source);

}  // namespace pond
