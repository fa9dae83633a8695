#include "workflow/measure/boost/recompile.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "generator/boost/assembly.hpp"
#include "generator/boost/wording.hpp"
#include "judge_sim/check/test_data.hpp"
#include "judge_sim/run/sandbox.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "workflow/measure/boost/instructions.hpp"
#include "workspace/build.hpp"

namespace pond::boosting {
namespace {

using Flags = std::vector<std::string>;

void add_flags(Flags& flags, const Flags& more) { flags.insert(flags.end(), more.begin(), more.end()); }

std::vector<fs::path> header_folders(const Toolchain& toolchain, const char* language) {
  const Compiled listed = toolchain.run({{"-E", "-v", "-x", language, "source"}, "\n"});
  std::vector<fs::path> folders;
  bool is_in_list = false;
  for (const auto line : lines_of(listed.messages)) {
    if (is_in_list && !line.starts_with(' ')) break;
    if (is_in_list) folders.push_back(fs::weakly_canonical(trim(line)));
    is_in_list |= line.starts_with("#include <...>");
  }
  return folders;
}

// One with intrinsics and <stddef.h>, which suit no other compiler.
bool is_compilers_own(const fs::path& folder) {
  return fs::exists(folder / "stdarg.h") || folder.filename() == "include-fixed";
}

// The judge's folders, with the other compiler's own in place of the judge's compiler's.
Flags judges_headers(const Toolchain& judge, const Toolchain& other, const char* language) {
  Flags flags{"-nostdinc"};
  std::vector<fs::path> own = header_folders(other, language);
  for (const auto& folder : header_folders(judge, language)) {
    if (!is_compilers_own(folder)) {
      add_flags(flags, {"-isystem", folder});
      continue;
    }
    for (const auto& replacement : std::exchange(own, {}))
      if (is_compilers_own(replacement)) add_flags(flags, {"-isystem", replacement});
  }
  return flags;
}

class Recompiler {
 public:
  Recompiler(const Original& original, const Draft& draft, const OtherCompiler& compiler)
      : original_(original), compiler_(compiler), text_(program_text(original.workspace, draft)) {
    const Source& source = original.source;
    const Builder judge = builder_for(original.workspace, source);
    flags_ = judge.flags_for(source);
    add_flags(flags_,
              {"-O3", "-ffp-contract=off", "-w", std::erase(flags_, "-static") > 0 ? "-fno-pie" : "-fPIE"});
    for (const auto& extension : unused_extensions(original)) flags_.push_back("-m" + extension);
    if (source.profile.cpu.model != Cpu().model) flags_.push_back("-mtune=" + source.profile.cpu.model);
    add_flags(flags_, compiler.flags);
    add_flags(flags_, judges_headers(judge.toolchain(), compiler.toolchain, language()));
    readable_ = toolchain_folders(judge.toolchain().prefix());
    readable_.insert(readable_.end(), compiler.readable.begin(), compiler.readable.end());
  }

  // The flags that use a profile, or none.
  Flags train() const {
    if (compiler_.recording_flag.empty() || !original_.can_train()) return {};
    const Compiled program = recording_program();
    if (!program.entry) {
      log::debug("there is no profile, since the build that records one fails:\n{}", program.messages);
      return {};
    }
    for (size_t run = 0; run < original_.training.size(); ++run) record(program.file(), run);
    return compiler_.using_records(compiler_.toolchain, records_.path());
  }

  Compiled assemble(const Flags& profile_flags) const {
    CompilerJob job{flags_, text_ + "\n", readable_};
    job.readable.push_back(records_.path());
    for (const auto& header : original_.source.judge_headers) {
      add_flags(job.arguments, {fs::is_directory(header) ? "-idirafter" : "-I", header.parent_path()});
      job.readable.push_back(header);
    }
    add_flags(job.arguments, compiler_.assembly_flags);
    add_flags(job.arguments, profile_flags);
    add_flags(job.arguments, {"-S", "-x", language(), "source"});
    return compiler_.toolchain.run(job);
  }

 private:
  const char* language() const { return original_.is_c() ? "c" : "c++"; }

  Compiled recording_program() const {
    Source source = original_.source;
    source.located_text = text_;
    source.inputs = readable_;
    source.profile.compiler = compiler_.path;
    source.profile.flags = {compiler_.recording_flag, "-no-pie"};
    Flags& flags = source.profile.languages.at(source.language).flags;
    flags = flags_;
    flags.emplace_back("-DPOND_LAST_CALL=\"exit\"");
    return builder_for(original_.workspace, source).standalone(source, *source.problem);
  }

  // A run that fails records nothing, which only makes the profile poorer.
  void record(const fs::path& program, size_t run) const {
    constexpr int recording_slowdown = 2;
    const Problem& problem = *original_.source.problem;
    const Case& test = original_.training[run];
    log::progress(fmt::format("{}: training on {}", compiler_.toolchain.name(), test.name));
    Sandbox sandbox{.calls = Sandbox::Calls::instrumented,
                    .loads_libraries = true,
                    .readable = toolchain_folders(compiler_.toolchain.prefix()),
                    .writable = {records_.path()},
                    .stack = Sandbox::unlimited,
                    .file_size = problem.limits.output_bytes};
    sandbox.readable.push_back(program);
    Launch launch{.arguments = {program},
                  .folder = records_.path(),
                  .environment = compiler_.recording_into(records_.path(), run),
                  .prepare = [&](const char* path) { return sandbox.enter(path); }};
    RunOptions options{.timeout = std::chrono::nanoseconds(recording_slowdown * problem.limits.time_ns),
                       .keep = 1 << 10};
    if (problem.is_function()) {
      launch.arguments.push_back(std::to_string(original_.training_seed));
      for (const auto& [name, value] : test.params)
        launch.arguments.push_back(fmt::format("{}={}", name, value));
    } else {
      options.input = load_test(problem, test).input.bytes();
    }
    if (const auto result = run_process(launch, options); !result.ok())
      log::debug("training on {} failed: {}", test.name, result.failure());
  }

  const Original& original_;
  const OtherCompiler& compiler_;
  std::string text_;
  Flags flags_;
  std::vector<fs::path> readable_;
  TempDir records_;
};

}  // namespace

std::string first_error(std::string_view messages) {
  constexpr size_t longest = 160;
  for (const auto line : lines_of(messages))
    for (const std::string_view mark : {"error: ", "Error: "})
      if (const size_t at = line.find(mark); at != std::string_view::npos)
        return shortened(line.substr(at + mark.size()), longest);
  return shortened(trim(messages.substr(0, messages.find('\n'))), longest);
}

std::optional<std::string> objection_to_compiler(const Original& original, const Toolchain& toolchain) {
  if (auto reason = original.habits.fragile_rounding()) return reason;
  if (const auto macro = generator::first_compiler_test(original.habits.tokens());
      macro && toolchain.name() != Toolchain(original.source.profile).name())
    return fmt::format("it tests {}, and so may take another path", *macro);
  return std::nullopt;
}

Proposal recompile(const Original& original, Draft draft, const OtherCompiler& compiler) {
  const Recompiler recompiler(original, draft, compiler);
  const Flags profile_flags = recompiler.train();
  log::progress(compiler.toolchain.name() + ": compiling");
  const Compiled compiled = recompiler.assemble(profile_flags);
  if (!compiled.entry)
    return Declined{
        fmt::format("{} does not compile it: {}", compiler.toolchain.name(), first_error(compiled.messages))};
  draft.assembly = generator::assembly_statement(read_file(compiled.file(), SIZE_MAX));
  draft.compiler =
      compiler.toolchain.name() + (profile_flags.empty() ? " without a profile" : " with a profile");
  return draft;
}

}  // namespace pond::boosting
