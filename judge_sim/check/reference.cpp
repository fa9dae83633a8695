#include "judge_sim/check/reference.hpp"

namespace pond {

JuryProgram as_reference(JuryProgram program) {
  program.flags.emplace_back("-DONLINE_JUDGE");
  return program;
}

JuryRun run_reference(const Jury& reference, const Problem& problem, const TestText& input) {
  const Fd reader = input.open();
  if (problem.input_file.empty() && problem.output_file.empty())
    return reference.run({.input = reader.get()});
  const TempDir folder;
  if (!problem.input_file.empty()) write_file(folder / problem.input_file, input.bytes());
  JuryRun run = reference.run({.input = reader.get(), .folder = folder.path()});
  const fs::path output = folder / problem.output_file;
  if (fs::is_regular_file(fs::symlink_status(output))) run.out = TestText(TestText::exactly(output).bytes());
  return run;
}

}  // namespace pond
