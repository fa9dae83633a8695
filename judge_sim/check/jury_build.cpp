#include "judge_sim/check/jury_build.hpp"

#include <algorithm>

#include "judge_sim/build/toolchain.hpp"
#include "judge_sim/check/constants.hpp"
#include "judge_sim/check/test_text.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

constexpr Limits build_script_limits{120'000'000'000, int64_t{4} << 30, int64_t{256} << 20};

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    if (entry.is_regular_file()) files.push_back(entry);
  std::ranges::sort(files);
  return files;
}

std::string digest_of_folder(const fs::path& folder) {
  std::vector<std::string> fields;
  for (const auto& file : files_under(folder))
    fields.insert(fields.end(), {file.lexically_relative(folder), sha256(TestText::exactly(file).bytes())});
  return fingerprint(fields);
}

// A static program starts in a third of the time, which counts when it runs once for each small input.
bool can_link_statically() {
  const auto is_installed = [](const char* library) {
    return run_process({{"g++", fmt::format("-print-file-name={}", library)}}).out.starts_with('/');
  };
  static const bool can = is_installed("libc.a") && is_installed("libstdc++.a");
  return can;
}

std::string advice_on(std::string_view messages) {
  if (messages.find("testlib.h: No such file") != std::string_view::npos)
    return "name the folder that holds testlib.h with -I, or under `include` in pond.toml";
  if (messages.find(": Permission denied") != std::string_view::npos)
    return "it may include only what its problem may read; name any other folder with -I, or in pond.toml";
  return "";
}

JuryCommand compile_jury_program(JuryProgram program, const std::string& name) {
  const JuryIncludes includes = includes_of(program);
  program.include_folders = includes.folders;
  CompilerJob job{.arguments = {"-O2", "-w"}, .readable = reach_of(program).pieces()};
  if (fs::is_directory(program.path)) job.depends_on = digest_of_folder(program.path);
  if (can_link_statically()) job.arguments.emplace_back("-static");
  job.arguments.insert(job.arguments.end(), program.flags.begin(), program.flags.end());
  for (const auto& folder : includes.folders) job.arguments.insert(job.arguments.end(), {"-I", folder});
  auto sources = compiled_sources(program.path);
  std::ranges::copy(program.linked_sources, std::back_inserter(sources));
  for (const auto& source : sources)
    job.arguments.insert(job.arguments.end(), {"-x", *compiled_language(source), source});
  const Compiled compiled = Toolchain::system().run(job);
  if (!compiled.entry)
    throw ToolError("{} does not compile:\n{}{}", name, compiled.messages, advice_on(compiled.messages));
  return {{compiled.file()}, {compiled.file()}, compiled.entry};
}

// The python3 on PATH may be a shim, or belong to a virtual environment, so it is asked where it lives.
JuryCommand find_python() {
  constexpr const char* question = R"(
import sys
print(sys.executable, *sys.path, sep="\n")
for prefix in sys.prefix, sys.base_prefix:
    for name in "bin", "lib", "lib64", "pyvenv.cfg":
        print(prefix + "/" + name)
)";
  const auto reply = run_process({{"python3", "-I", "-c", question}});
  const auto lines = lines_of(reply.out);
  if (!reply.ok() || lines.empty()) throw ToolError("python3 does not work: {}", reply.failure());
  return {{std::string(lines.front()), "-B"}, {lines.begin(), lines.end()}};
}

// Python ends on an uncaught exception with 1, which is a checker's Wrong Answer. It imports this module as
// it starts, also when a shell script has started it.
CacheEntry make_python_hook() {
  const std::string module = fmt::format(R"(import sys

def die(*exception):
    sys.__excepthook__(*exception)
    sys.exit({})

sys.excepthook = die
)",
                                         died_in_interpreter);
  return *cached(fingerprint({"python hook", module}), [&](const fs::path& folder) {
    write_file(folder / "sitecustomize.py", module);
    return true;
  });
}

// pond reads the #! line itself, since an archive or a checkout often loses the right to execute.
std::vector<std::string> interpreter_for(const fs::path& file, const ProgramLanguage& language) {
  const TestText text = TestText::exactly(file);
  std::vector<std::string> words = shebang_of(text.bytes());
  if (words.empty()) words.emplace_back(language.interpreters.at(0));
  // A shell gets a clean copy of such a file as its command, and the file's own path as $0.
  const std::string_view body = without_bom(text.bytes());
  if (language.needs_line_feeds && (body != text.bytes() || body.find("\r\n") != std::string_view::npos))
    words.insert(words.end(), {"-c", with_line_feeds(body)});
  return words;
}

// For a file that needs no compiler.
JuryCommand script_command(const fs::path& file, const Reach& reach, const std::string& name) {
  reach.require(file);
  const ProgramLanguage* const language = language_of_program(file);
  if (!language)
    throw InputError("pond cannot run {}; it takes C, C++, Python, a script with a #! line, or an executable",
                     name);
  if (language->kind == ProgramLanguage::Kind::executable) return {{file}};
  JuryCommand command;
  if (language->kind == ProgramLanguage::Kind::python) {
    static const JuryCommand python = find_python();
    command = python;
  } else {
    command.arguments = interpreter_for(file, *language);
  }
  command.arguments.push_back(file);
  command.language = language;
  command.python_hook = make_python_hook();
  return command;
}

void make_all_executable(const fs::path& folder) {
  for (const auto& file : files_under(folder))
    if (!fs::is_symlink(file)) fs::permissions(file, fs::perms::owner_all, fs::perm_options::add);
}

// Kattis's protocol: `build` runs in a copy of the folder, and `run` is the program.
JuryCommand build_with_scripts(const JuryProgram& program, const std::string& name) {
  const fs::path& folder = program.path;
  const auto command_for = [&](const fs::path& script) {
    const Reach reach = reach_of({.path = script, .reach = reach_of(program)});
    return with_reach(script_command(script, reach, name), reach);
  };
  const auto entry =
      cached(fingerprint({"scripts 1", digest_of_folder(folder)}), [&](const fs::path& staging) {
        const fs::path copy = staging / "program";
        for (const auto& file : files_under(folder)) {
          const fs::path target = copy / file.lexically_relative(folder);
          fs::create_directories(target.parent_path());
          fs::copy_file(file, target);
        }
        make_all_executable(copy);
        if (!fs::exists(copy / "build")) return true;
        const Jury script(command_for(copy / "build"), "the build script of " + name, build_script_limits);
        const JuryRun run = script.run({.folder = copy});
        if (!run.ok()) throw ToolError("{} failed: {}", script.name(), run.failure());
        if (!fs::is_regular_file(copy / "run")) throw ToolError("{} left no file named run", script.name());
        make_all_executable(copy);
        return true;
      });
  JuryCommand command = command_for(*entry / "program/run");
  command.entry = entry;
  return command;
}

fs::path main_script_in(const fs::path& folder, const std::string& name) {
  for (const char* main : {"__main__.py", "main.py"})
    if (fs::exists(folder / main)) return folder / main;
  auto files = entries_of(folder);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".py"; });
  if (files.size() != 1)
    throw InputError("pond cannot run {}; it has no source in C or C++, no main.py and no run script", name);
  return files.front();
}

JuryCommand build_jury_program(const JuryProgram& program, const std::string& name) {
  const fs::path& path = program.path;
  if (!fs::exists(path)) throw InputError("{} does not exist", name);
  const bool is_folder = fs::is_directory(path);
  if (is_folder && (fs::is_regular_file(path / "build") || fs::is_regular_file(path / "run")))
    return build_with_scripts(program, name);
  const Reach reach = reach_of(program);
  if (!compiled_sources(path).empty()) return with_reach(compile_jury_program(program, name), reach);
  return with_reach(script_command(is_folder ? main_script_in(path, name) : path, reach, name), reach);
}

}  // namespace

JuryCommand with_reach(JuryCommand command, const Reach& reach) {
  std::ranges::copy(reach.pieces(), std::back_inserter(command.readable));
  command.listable = reach.folders;
  return command;
}

std::optional<std::string> compiled_language(const fs::path& file) {
  const ProgramLanguage* const language = compiled_language_of(file);
  return language ? std::optional<std::string>(language->name) : std::nullopt;
}

std::vector<fs::path> compiled_sources(const fs::path& path) {
  auto files = fs::is_directory(path) ? files_under(path) : std::vector{path};
  std::erase_if(files, [](const fs::path& file) {
    return !compiled_language(file) || file.filename().string().starts_with("._");
  });
  return files;
}

JuryIncludes includes_of(const JuryProgram& program) {
  JuryIncludes includes{program.include_folders};
  if (program.headers.empty()) return includes;
  std::vector<std::string> fields{"headers 1"};
  for (const auto& [name, text] : program.headers) fields.insert(fields.end(), {name, text});
  includes.entry = cached(fingerprint(fields), [&](const fs::path& folder) {
    fs::create_directories(folder / "below/below");
    for (const auto& [name, text] : program.headers) write_file(folder / name, text);
    return true;
  });
  // "../params.h" is looked for relative to each include folder, so an empty one below the header finds it.
  const CacheEntry& made = *includes.entry;
  includes.folders.insert(includes.folders.begin(), {made.folder, made / "below", made / "below/below"});
  return includes;
}

Jury build_jury(const JuryProgram& program, std::string_view role) {
  const std::string name = fmt::format("the {} {}", role, display_path(program.path));
  return {build_jury_program(with_constants(program), name), name, program.limits};
}

}  // namespace pond
