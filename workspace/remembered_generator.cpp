#include "workspace/remembered_generator.hpp"

#include "support/hash.hpp"
#include "support/log.hpp"

namespace pond {
namespace {

// Empty for a source that has neither a problem nor a file.
fs::path generator_record(const Workspace& workspace, const Source& source) {
  const bool has_problem = source.problem && !source.problem->location().empty();
  const fs::path& owner = has_problem ? source.problem->location() : source.kernel;
  if (owner.empty()) return {};
  return workspace.store_file().parent_path() / "generators" / sha256(workspace.portable_path(owner));
}

}  // namespace

void remember_generator(const Workspace& workspace, const Source& source, const fs::path& generator) {
  const fs::path record = generator_record(workspace, source);
  if (record.empty()) return;
  try {
    fs::create_directories(record.parent_path());
    write_file(record, workspace.portable_path(fs::canonical(generator)));
  } catch (const std::runtime_error& error) {  // a read-only workspace can be stressed all the same
    log::warning("the generator is not remembered: {}", error.what());
  }
}

std::optional<fs::path> remembered_generator(const Workspace& workspace, const Source& source) {
  const fs::path record = generator_record(workspace, source);
  if (!fs::is_regular_file(record)) return std::nullopt;
  const std::string name = read_file(record);
  const fs::path generator = workspace.root() / name;
  return !name.empty() && fs::exists(generator) ? std::optional(generator) : std::nullopt;
}

}  // namespace pond
