#include "workflow/measure/dispatch/dispatcher_file.hpp"

#include "generator/bundle.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr std::string_view dispatcher_mark = "// Written by `pond dispatch`";

}  // namespace

bool is_dispatcher(const fs::path& file) {
  return fs::is_regular_file(file) && without_bom(read_file(file)).starts_with(dispatcher_mark);
}

DispatcherFile::DispatcherFile(const Workspace& workspace, const SourceOptions& options, Source model,
                               Runner& runner)
    : workspace_(workspace),
      model_(std::move(model)),
      runner_(runner),
      include_path_(model_.kernel, options.search_path(workspace), workspace.root()) {
  const Problem& problem = *model_.problem;
  include_path_.allow(problem.folder);
  for (const Variant& variant : problem.variants) include_path_.allow(variant.kernel.parent_path());
  for (const auto& library : model_.profile.libraries) include_path_.leave_to_compiler(library);
  const auto driver =
      generator::bundle(problem.driver, include_path_, [](const std::string&) { return true; });
  signature_ = generator::read_signature(driver.code.text);
  static_cast<Origin&>(model_) = {};
  model_.label = "the dispatcher";
}

std::string DispatcherFile::call_in(const std::string& space) const {
  return fmt::format("return {}::{}({});", space, signature_.name, join(signature_.arguments, ", "));
}

Source DispatcherFile::assemble(const std::vector<generator::KernelPart>& parts, const std::string& preface,
                                const std::string& body) const {
  std::string messages;
  for (const bool share_headers : {true, false}) {
    const std::string text = fmt::format(
        "{}. Each variant has a namespace, and the function at the end picks one.\n{}\n{}{} {{\n{}}}\n",
        dispatcher_mark, combine(parts, include_path_, share_headers), preface, signature_.declaration, body);
    Source source = model_;
    static_cast<SourceText&>(source) = generator::single_file(text, "dispatcher.cpp");
    const Built built = runner_.run_one(job_for(workspace_, Task::build, source)).built.at(0);
    if (!built.code_sha256.empty()) return source;
    messages = built.messages;
  }
  throw InputError(
      "the dispatcher does not compile; each kernel must work inside a namespace, and each `shape` in "
      "problem.toml must be an integer expression over the arguments of {}:\n{}",
      signature_.name, shortened(trim(messages), 4000));
}

}  // namespace pond
