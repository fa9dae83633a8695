// The text of a dispatcher: its variants side by side, and then the problem's function, which calls them.
#pragma once

#include <string>
#include <vector>

#include "generator/combine.hpp"
#include "generator/signature.hpp"
#include "history/resolve.hpp"
#include "runner/runner.hpp"

namespace pond {

// True for a file that `pond dispatch` has written.
bool is_dispatcher(const fs::path& file);

class DispatcherFile {
 public:
  // `model` is any of the problem's variants. Sources that this makes have its problem, profile and language.
  DispatcherFile(const Workspace& workspace, const SourceOptions& options, Source model, Runner& runner);

  const generator::Signature& signature() const { return signature_; }

  // "return SPACE::function(arguments);"
  std::string call_in(const std::string& space) const;

  // The parts, `preface`, and the function with that body. If it does not compile, that is an InputError.
  Source assemble(const std::vector<generator::KernelPart>& parts, const std::string& preface,
                  const std::string& body) const;

 private:
  const Workspace& workspace_;
  Source model_;
  Runner& runner_;
  generator::IncludePath include_path_;
  generator::Signature signature_;
};

}  // namespace pond
