#include "judge_sim/build/build.hpp"

#include <algorithm>
#include <map>

#include "judge_sim/build/instruction_set.hpp"
#include "judge_sim/build/precompiled.hpp"
#include "judge_sim/run/machine.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/line_directives.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

#if defined(__x86_64__)
constexpr bool on_x86 = true;
#else
constexpr bool on_x86 = false;
#endif

// Those that harness/heap.hpp and harness/library.hpp stand in for.
constexpr const char* wrapped_functions[] = {
    "__sbrk", "sbrk", "brk", "mmap", "mmap64", "munmap", "clock_gettime", "__clock_gettime", "gettimeofday",
    "time", "getauxval",
    // std::random_device's
    "_ZNSt13random_device7_M_initERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",
    "_ZNSt13random_device7_M_finiEv", "_ZNSt13random_device9_M_getvalEv"};

std::vector<fs::path> library_folders(const fs::path& prefix) {
  return {"/etc/ld.so.cache", "/lib",           "/lib64",       "/usr/lib",
          "/usr/lib64",       "/usr/local/lib", prefix / "lib", prefix / "lib64"};
}

// The compiler's name for a feature that /proc/cpuinfo names; empty if it has no switch for it.
std::string compiler_feature(const std::string& feature) {
  static const std::map<std::string, std::string> renamed{
      {"bmi1", "bmi"}, {"pclmulqdq", "pclmul"}, {"sha_ni", "sha"}, {"rdpru", ""}};
  return renamed.contains(feature) ? renamed.at(feature) : feature;
}

void add_judge_headers(const Code& code, CompilerJob& job) {
  for (const auto& header : code.judge_headers) {
    // A problem's own header lies beside the solution on its judge, and so hides the system's of that name.
    const char* const option = fs::is_directory(header) ? "-idirafter" : "-I";
    job.arguments.insert(job.arguments.end(), {option, header.parent_path()});
    job.readable.push_back(header);
  }
}

std::vector<std::string> files_named_in(const Code& code) {
  std::vector<std::string> files;
  for (const auto& [file, lines] : lines_by_file(code.located_text)) files.push_back(file);
  return files;
}

// The object with its traps, their names, and a digest of what they overwrote.
CacheEntry with_traps(const Compiled& object, const std::vector<std::string>& features, RunModel model) {
  const bool marks_calls = model == RunModel::judge_duck;
  return *cached(
      fingerprint({"traps 3", object.entry->key(), fingerprint(features), marks_calls ? "calls" : ""}),
      [&](const fs::path& folder) {
        std::string bytes = read_file(object.file(), SIZE_MAX);
        const auto code = disassemble(object.file());
        const Traps traps = plant_traps(bytes, code, features);
        if (marks_calls) mark_system_calls(bytes, code);
        write_file(folder / "output", bytes);
        write_file(folder / "names", join(traps.names, "\n"));
        write_file(folder / "overwritten", sha256(traps.overwritten));
        return true;
      });
}

NamedFiles named_files_of(const Problem& problem) {
  if (problem.interactor || problem.is_function()) return {};
  return {problem.input_file, problem.output_file};
}

// Linkers name files in the cache, which mean nothing to the user.
std::string link_messages(std::string_view messages, const Problem& problem) {
  std::string text;
  for (const auto line : lines_of(messages)) {
    if (line.starts_with("collect2:") || line.find(": in function ") != std::string_view::npos) continue;
    const size_t cause = std::min(line.find("undefined reference"), line.find("multiple definition"));
    text += fmt::format("{}\n", cause == std::string_view::npos ? line : line.substr(cause));
  }
  if (problem.is_function() && text.find("undefined reference") != std::string::npos)
    text += fmt::format("a solution defines its functions just as {} declares them\n",
                        display_path(problem.driver));
  return text;
}

}  // namespace

Program Program::rebuilt() const {
  Program again = (*recipe)();
  again.files = files;
  return again;
}

std::optional<SourceLine> Program::own_line(const std::vector<SourceLine>& lines) const {
  for (const auto& [path, line] : lines)
    for (const auto& own : own_files)
      if (path == own || path.ends_with("/" + own)) return SourceLine{display_path(own), line};
  return std::nullopt;
}

// A sanitizer's run time comes with the system's compiler, and cannot be linked statically.
Builder::Builder(Installation installation, const Profile& profile, bool sanitize)
    : installation_(std::move(installation)),
      profile_(profile),
      flags_(profile.flags),
      sanitize_(sanitize),
      toolchain_(sanitize ? Toolchain::system() : Toolchain(profile)) {
  if (on_x86 && !profile.cpu.march.empty()) translate_native();
  if (!sanitize) return;
  std::erase(flags_, "-static");
  flags_.insert(flags_.end(),
                {"-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-no-pie"});
}

void Builder::translate_native() {
  const auto native = std::ranges::find(flags_, "-march=native");
  if (native == flags_.end()) return;
  *native = "-march=" + profile_.cpu.march;
  for (const auto& feature : missing_features(profile_.cpu.features.value_or(std::vector<std::string>()))) {
    if (compiler_feature(feature).empty()) continue;
    flags_.push_back("-mno-" + compiler_feature(feature));
  }
}

std::vector<std::string> Builder::flags_for(const Code& code) const {
  return with_profile_flags(profile_.languages.at(code.language).flags);
}

std::vector<std::string> Builder::with_profile_flags(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), flags_.begin(), flags_.end());
  return arguments;
}

Compiled Builder::compile(const Code& code, const std::vector<std::string>& stage) const {
  // The inputs are readable so that messages can quote their lines.
  CompilerJob job{flags_for(code), code.located_text + "\n", code.inputs};
  job.limits = profile_.compiler_limits;
  job.depends_on = fmt::format("{} {}", job.limits.time_ns, job.limits.memory_bytes);
  // In DWARF 5, addr2line 2.40 misses the file that a #line names.
  job.arguments.insert(job.arguments.end(), {"-gdwarf-4", "-g1"});
  const bool is_c = profile_.languages.at(code.language).is_c;
  const bool gains = !is_c && std::ranges::count(stage, "-E") == 0 && opens_with_whole_library(job.text);
  const auto library = gains ? precompile_library(toolchain_, job.arguments) : std::nullopt;
  if (library) library->offer_to(job);
  add_judge_headers(code, job);
  job.arguments.insert(job.arguments.end(), stage.begin(), stage.end());
  job.arguments.insert(job.arguments.end(), {"-x", is_c ? "c" : "c++", "source"});
  return toolchain_.run(job);
}

CacheEntry Builder::compile_companion(const Code& code, const JuryProgram& companion) const {
  const fs::path& file = companion.path;
  CompilerJob job{.arguments = flags_for(code), .readable = reach_of(companion).pieces()};
  for (const auto& folder : companion.include_folders)
    job.arguments.insert(job.arguments.end(), {"-I", folder});
  if (file.extension() == ".c" && profile_.languages.at(code.language).is_c)
    job.arguments.emplace_back("-xc");
  job.arguments.insert(job.arguments.end(), {"-c", file});
  const Compiled compiled = toolchain_.run(job);
  if (!compiled.entry) throw ToolError("{} does not compile:\n{}", display_path(file), compiled.messages);
  return *compiled.entry;
}

// The problem's sources that a solution is linked with.
std::vector<CacheEntry> Builder::compile_companions(const Code& code, const Problem& problem) const {
  const Language& language = profile_.languages.at(code.language);
  std::vector<CacheEntry> objects;
  if (language.uses_grader) {
    if (!problem.grader)
      throw InputError("the language {} needs a problem with a grader, and {} has none", code.language,
                       problem.id);
    objects.push_back(compile_companion(code, *problem.grader));
  }
  const IncludedCode included = problem.included_for(language.is_c);
  objects.reserve(objects.size() + included.sources.size());
  for (const auto& source : included.sources)
    objects.push_back(compile_companion(
        code, {.path = source, .include_folders = included.folders(), .reach = problem.reach}));
  return objects;
}

Compiled Builder::compile_support(const Toolchain& toolchain, const fs::path& file,
                                  std::vector<std::string> flags) const {
  return compile_against_harness(toolchain, {file, installation_.include_folders}, std::move(flags));
}

Compiled Builder::compile_driver(const Toolchain& toolchain, const Problem& problem,
                                 std::vector<std::string> flags) const {
  return compile_against_harness(toolchain, driver_of(problem, installation_.include_folders),
                                 std::move(flags));
}

Compiled Builder::compile_against_harness(const Toolchain& toolchain, const JuryProgram& program,
                                          std::vector<std::string> flags) const {
  const fs::path& file = program.path;
  CompilerJob job{.arguments = std::move(flags), .readable = reach_of(program).pieces()};
  job.readable.push_back(installation_.harness);
  job.arguments.insert(job.arguments.end(), {"-std=gnu++17", "-O2", "-c", file, "-I", installation_.harness});
  for (const auto& folder : program.include_folders) {
    job.arguments.insert(job.arguments.end(), {"-I", folder});
  }
  Compiled compiled = toolchain.run(job);
  if (!compiled.entry) throw ToolError("{} does not compile:\n{}", display_path(file), compiled.messages);
  return compiled;
}

RunModel Builder::model_for(const Problem& problem) const {
  if (problem.interactor || named_files_of(problem).any()) return RunModel::process;
  if (problem.is_function() && profile_.run_model == RunModel::process) return RunModel::preloaded;
  return profile_.run_model;
}

bool Builder::links_statically() const {
  return std::ranges::any_of(flags_,
                             [](const auto& flag) { return flag == "-static" || flag == "-static-pie"; });
}

CacheEntry Builder::compile_harness(const Problem& problem) const {
  std::vector<std::string> flags{"-fno-stack-protector", "-fno-exceptions", "-U_FORTIFY_SOURCE"};
  if (model_for(problem) == RunModel::process)
    return *compile_support(toolchain_, installation_.harness / "process.cpp", flags).entry;
  if (problem.is_function()) flags.emplace_back("-DPOND_FUNCTION");
  if (sanitize_) flags.emplace_back("-DPOND_SANITIZE");
  if (!links_statically()) flags.emplace_back("-DPOND_DYNAMIC");
  return *compile_support(toolchain_, installation_.harness / "runtime.cpp", flags).entry;
}

Compiled Builder::link(const std::vector<CacheEntry>& parts, const Language& language,
                       std::vector<std::string> options) const {
  options.emplace_back("-Wl,--build-id=none");
  // A compiler that is not the system's brings a C++ library of its own.
  if (const fs::path& prefix = toolchain_.prefix(); !links_statically() && prefix != "/usr")
    for (const char* folder : {"lib", "lib64"})
      options.insert(options.end(), {"-Xlinker", "-rpath=" + (prefix / folder).string()});
  CompilerJob job{with_profile_flags(std::move(options))};
  for (const auto& part : parts) {
    job.arguments.push_back(part / "output");
    job.readable.push_back(part / "output");
  }
  // Last, since a library must follow what needs it.
  job.arguments.insert(job.arguments.end(), language.flags.begin(), language.flags.end());
  return toolchain_.run(job);
}

Compiled Builder::standalone(const Code& code, const Problem& problem) const {
  Compiled object = compile(code);
  if (!object.entry) return object;
  std::vector<CacheEntry> parts = compile_companions(code, problem);
  parts.push_back(*object.entry);
  const Language& language = profile_.languages.at(code.language);
  if (!problem.is_function()) return link(parts, language, {});
  const std::string linkage = language.is_c ? "-DPOND_SOLUTION_IN_C" : "-UPOND_SOLUTION_IN_C";
  const std::vector<std::string> flags{linkage, "-DPOND_PROBE"};
  parts.push_back(*compile_driver(toolchain_, problem, flags).entry);
  parts.push_back(*compile_support(toolchain_, installation_.harness / "standalone.cpp", flags).entry);
  return link(parts, language, {"-Wl,--wrap=main"});
}

Build Builder::build(const Code& code, const Problem& problem, const std::optional<Layout>& layout) const {
  Build build = despite_cache_loss([&] { return build_once(code, problem, layout); });
  if (!build.program) return build;
  build.program->recipe = std::make_shared<std::function<Program()>>([*this, code, problem, layout] {
    Build again = this->build(code, problem, layout);
    if (!again.program) throw ToolError("{} no longer compiles:\n{}", code.label, again.messages);
    return std::move(*again.program);
  });
  return build;
}

Build Builder::build_once(const Code& code, const Problem& problem,
                          const std::optional<Layout>& layout) const {
  // The harness goes first, so that it runs before anything of the solution's.
  std::vector<CacheEntry> parts{compile_harness(problem)};
  const Language& language = profile_.languages.at(code.language);
  std::ranges::copy(compile_companions(code, problem), std::back_inserter(parts));
  if (problem.is_function()) {
    const std::string linkage = language.is_c ? "-DPOND_SOLUTION_IN_C" : "-UPOND_SOLUTION_IN_C";
    parts.push_back(*compile_driver(toolchain_, problem, {linkage}).entry);
  }

  const Compiled object = compile(code);
  if (!object.entry) return {std::nullopt, object.messages};
  const auto& features = profile_.cpu.features;
  const bool trapped = on_x86 && features && !sanitize_;
  if (layout)
    parts.push_back(
        toolchain_.run({{"-c", "-x", "assembler", "source"}, padding_for(*layout)}).entry.value());
  parts.push_back(trapped ? with_traps(object, *features, model_for(problem)) : *object.entry);

  std::vector<std::string> wraps;
  if (problem.is_function()) wraps.emplace_back("-Wl,--wrap=main");
  if (!sanitize_ && model_for(problem) != RunModel::process)
    for (const char* function : wrapped_functions) wraps.push_back(fmt::format("-Wl,--wrap={}", function));
  const Compiled linked = link(parts, language, wraps);
  if (!linked.entry) return {std::nullopt, object.messages + link_messages(linked.messages, problem)};

  Program program{
      .entry = *linked.entry,
      .file = linked.file(),
      .object = *object.entry,
      .image = read_image(linked.file()),
      .sanitized = sanitize_,
      .is_function = problem.is_function(),
      .model = model_for(problem),
      .library_folders = links_statically() ? std::vector<fs::path>() : library_folders(toolchain_.prefix()),
      .cpu = profile_.cpu.name,
      .own_files = files_named_in(code),
      .stack_padding = layout ? layout->stack : 0};
  program.files = named_files_of(problem);
  program.stamp = file_stamp(program.file);
  if (trapped) {
    const std::string names = read_file(parts.back() / "names");
    for (const auto name : lines_of(names)) program.traps.emplace_back(name);
    if (!names.empty())
      program.image.sha256 = sha256(program.image.sha256 + read_file(parts.back() / "overwritten"));
  }
  return {program, object.messages};
}

Compiled Builder::oracle(const Problem& problem) const {
  const Toolchain& system = Toolchain::system();
  const Compiled driver = compile_driver(system, problem, {"-DPOND_ORACLE", "-ffp-contract=off"});
  const Compiled main = compile_support(system, installation_.harness / "oracle.cpp", {});
  CompilerJob link{.arguments = {driver.file(), main.file()}, .readable = {driver.file(), main.file()}};
  for (const auto& library : problem.libraries) link.arguments.push_back("-l" + library);
  Compiled linked = system.run(link);
  if (!linked.entry)
    throw ToolError("the reference in {} does not link:\n{}", display_path(problem.driver), linked.messages);
  return linked;
}

}  // namespace pond
