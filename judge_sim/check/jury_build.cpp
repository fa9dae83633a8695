#include "judge_sim/check/jury_build.hpp"

#include <algorithm>
#include <set>

#include "judge_sim/build/toolchain.hpp"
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

// The compiler may read only what it is given. So this adds the headers that `file` names in quotes, and
// theirs, wherever they are: "../common/testlib.h".
void add_quoted_headers(const fs::path& file, std::vector<fs::path> folders, std::set<fs::path>& headers) {
  const TestText text = TestText::exactly(file);
  folders.push_back(file.parent_path());
  for (const auto line : lines_of(text.bytes())) {
    if (!trim(line).starts_with('#') || line.find("include") == std::string_view::npos) continue;
    const auto parts = split(line, '"');
    if (parts.size() < 3 || !fs::path(parts[1]).extension().string().starts_with(".h")) continue;
    for (const auto& folder : folders) {
      std::error_code missing;
      const fs::path header = fs::canonical(folder / parts[1], missing);
      if (!missing && fs::is_regular_file(header) && headers.insert(header).second)
        add_quoted_headers(header, folders, headers);
    }
  }
}

JuryCommand compile_jury_program(const JuryProgram& program, const std::string& name) {
  const Toolchain& toolchain = Toolchain::system();
  const bool is_folder = fs::is_directory(program.path);
  const JuryIncludes includes = includes_of(program);
  CompilerJob job{.arguments = {"-O2", "-w"}, .readable = includes.folders};
  job.readable.push_back(is_folder ? program.path : program.path.parent_path());
  if (is_folder) job.depends_on = digest_of_folder(program.path);
  if (can_link_statically()) job.arguments.emplace_back("-static");
  job.arguments.insert(job.arguments.end(), program.flags.begin(), program.flags.end());
  for (const auto& folder : includes.folders) job.arguments.insert(job.arguments.end(), {"-I", folder});
  std::set<fs::path> headers;
  for (const auto& source : compiled_sources(program.path)) {
    job.arguments.insert(job.arguments.end(), {"-x", *compiled_language(source), source});
    add_quoted_headers(source, includes.folders, headers);
  }
  job.readable.insert(job.readable.end(), headers.begin(), headers.end());
  const Compiled compiled = toolchain.run(job);
  if (!compiled.entry) {
    const bool lacks_testlib = compiled.messages.find("testlib.h: No such file") != std::string::npos;
    throw ToolError(
        "{} does not compile:\n{}{}", name, compiled.messages,
        lacks_testlib ? "name the folder that holds testlib.h with -I, or under `include` in pond.toml" : "");
  }
  return {{compiled.file()}, {compiled.file(), program.path}, compiled.entry};
}

// The python3 on PATH may be a shim, or belong to a virtual environment, so it is asked where it lives.
JuryCommand find_python() {
  const auto reply = run_process(
      {{"python3", "-I", "-c",
        "import sys, site; print(sys.executable, sys.prefix, sys.base_prefix, *sys.path, sep='\\n')"}});
  const auto lines = lines_of(reply.out);
  if (!reply.ok() || lines.empty()) throw ToolError("python3 does not work: {}", reply.failure());
  return {{std::string(lines.front()), "-B"}, {lines.begin(), lines.end()}};
}

// pond reads the #! line itself, since an archive or a checkout often loses the right to execute.
JuryCommand script_command(const fs::path& file, const std::string& name) {
  const TestText text = TestText::exactly(file);
  const std::string_view first_line = without_bom(text.bytes().substr(0, text.bytes().find('\n')));
  const bool has_shebang = first_line.starts_with("#!");
  const auto names = [&](const char* word) {
    return has_shebang && first_line.find(word) != std::string::npos;
  };
  const std::string extension = lower(file.extension().string());
  JuryCommand command;
  if (!names("python2") && (names("python") || extension == ".py" || extension == ".py3")) {
    static const JuryCommand python = find_python();
    command = python;
  } else if (has_shebang) {
    for (const auto word : words_of(first_line.substr(2))) command.arguments.emplace_back(word);
  } else if (extension == ".sh" || (extension.empty() && !first_line.starts_with("\177ELF"))) {
    command.arguments = {"bash"};
  } else if (!first_line.starts_with("\177ELF")) {
    throw InputError("pond cannot run {}; it takes C, C++, Python, a script with a #! line, or an executable",
                     name);
  }
  command.arguments.push_back(file);
  command.readable.push_back(file.parent_path());
  return command;
}

void make_all_executable(const fs::path& folder) {
  for (const auto& file : files_under(folder))
    if (!fs::is_symlink(file)) fs::permissions(file, fs::perms::owner_all, fs::perm_options::add);
}

// Kattis's protocol: `build` runs in a copy of the folder, and `run` is the program.
JuryCommand build_with_scripts(const fs::path& folder, const std::string& name) {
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
        const Jury script(script_command(copy / "build", name), "the build script of " + name,
                          build_script_limits);
        const JuryRun run = script.run({.folder = copy});
        if (!run.ok()) throw ToolError("{} failed: {}", script.name(), run.failure());
        if (!fs::is_regular_file(copy / "run")) throw ToolError("{} left no file named run", script.name());
        make_all_executable(copy);
        return true;
      });
  JuryCommand command = script_command(*entry / "program/run", name);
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
    return build_with_scripts(path, name);
  if (!compiled_sources(path).empty()) return compile_jury_program(program, name);
  return script_command(is_folder ? main_script_in(path, name) : path, name);
}

}  // namespace

std::optional<std::string> compiled_language(const fs::path& file) {
  const std::string extension = lower(file.extension().string());
  if (file.extension() == ".c") return "c";
  for (const char* known : {".c", ".cc", ".cpp", ".cxx", ".c++"})
    if (extension == known) return "c++";
  return std::nullopt;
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
  return {build_jury_program(program, name), name, program.limits};
}

}  // namespace pond
