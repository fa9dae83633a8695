#include "judge_sim/run/run_folder.hpp"

#include <unistd.h>

#include "judge_sim/run/sandbox.hpp"
#include "support/error.hpp"

namespace pond {
namespace {

void link_to_descriptor(const std::string& name, int file, Launch& launch) {
  const fs::path link = launch.folder / name;
  fs::remove(link);  // a tool's folder serves several runs
  fs::create_symlink(fmt::format("/proc/self/fd/{}", launch.descriptors.size()), link);
  launch.descriptors.push_back(file);
}

}  // namespace

RunFolder::RunFolder(const Program& program, const RunPlan& plan, Launch& launch) : files_(program.files) {
  launch.folder = plan.wrapper_folder;
  if (!files_.any()) {
    // As on a judge, it finds no input.txt of the user's there.
    if (launch.folder.empty()) launch.folder = program.file.parent_path();
    return;
  }
  if (!has_landlock())
    throw ToolError("a problem on named files needs Landlock, which this kernel lacks; see `pond doctor`");
  if (launch.folder.empty()) launch.folder = scratch_.emplace().path();
  if (!files_.input.empty()) {
    link_to_descriptor(files_.input, launch.descriptors[STDIN_FILENO], launch);
    if (!files_.are_optional) launch.descriptors[STDIN_FILENO] = -1;
  }
  if (!files_.output.empty()) {
    link_to_descriptor(files_.output, launch.descriptors[STDOUT_FILENO], launch);
    printed_ = Fd::in_memory("stdout");
    launch.descriptors[STDOUT_FILENO] = printed_.get();
  }
}

void RunFolder::sort_output(Fd& output, const Fd& errors) {
  if (!printed_) return;
  if (files_.are_optional && output.size() == 0) {
    output = std::move(printed_);
    return;
  }
  errors.write_all(Mapping(printed_, Mapping::Access::read).bytes(), "a solution's stdout");
}

std::optional<std::string> describe_missed_file(const Execution& run, const NamedFiles& files) {
  const protocol::Control& control = run.control();
  if (const auto missed = file_named(control.missed_file); !missed.empty())
    return fmt::format("it looked for the file '{}', which is not there; its input is {}", missed,
                       files.input.empty() ? "stdin" : files.input);
  if (!files.output.empty() && run.output.size() == 0)
    return fmt::format("it wrote nothing to {}, which this problem takes in place of stdout", files.output);
  const bool is_watched = control.mode != protocol::Mode::instrumented && !control.leaves_calls;
  if (!files.input.empty() && is_watched && !control.opened_named_file)
    return fmt::format("it never opened {}, which this problem gives in place of stdin", files.input);
  return std::nullopt;
}

}  // namespace pond
