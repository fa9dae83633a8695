// From a SRC on the command line to a Source.
#pragma once

#include <array>
#include <string>

#include "workspace/source_options.hpp"

namespace pond {

// `spec` is a file, PROBLEM, PROBLEM/VARIANT, @ID, @TAG or JUDGE:ID, with an optional ":k=v,k=v".
// Knobs of the spec win over -D, and those over the variant's.
Source resolve_source(const Workspace& workspace, const std::string& spec, const SourceOptions& options);

// Two sources, of which one without a problem takes the other's.
std::array<Source, 2> resolve_pair(const Workspace& workspace, const std::string& a, const std::string& b,
                                   const SourceOptions& options);

// A source to hold `first` against: for its problem, under its conditions, and without its knobs.
Source resolve_beside(const Workspace& workspace, const std::string& spec, SourceOptions options,
                      const Source& first);

}  // namespace pond
