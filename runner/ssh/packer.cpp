#include "runner/ssh/packer.hpp"

#include <string_view>
#include <utility>

#include "judge_sim/check/test_text.hpp"
#include "runner/job_file.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "workspace/file_digest.hpp"

namespace pond {
namespace {

// What is in quotes or in angle brackets on a preprocessor's line. Besides each header that the file
// includes, that is one in a branch that is not taken, and one that a macro names.
std::vector<std::string_view> possible_includes(std::string_view text) {
  std::vector<std::string_view> names;
  for (const std::string_view line : lines_of(without_bom(text))) {
    if (!trim(line).starts_with('#')) continue;
    const size_t start = line.find_first_of("\"<");
    const size_t end = start == std::string_view::npos ? start : line.find_first_of("\">", start + 1);
    if (end != std::string_view::npos) names.push_back(line.substr(start + 1, end - start - 1));
  }
  return names;
}

// Only what a program needs is taken, so that editing a kernel beside a driver builds no driver anew.
struct ProgramFiles {
  std::map<fs::path, fs::path> found;  // a path without "..", and the one by which the file was reached
  std::set<fs::path> folders;
  std::set<std::pair<fs::path, std::vector<fs::path>>> followed;  // each file, with each include path

  void add(const fs::path& path, const std::vector<fs::path>& include_folders) {
    std::error_code unreadable;
    if (fs::is_directory(path, unreadable)) {
      folders.insert(path.lexically_normal());
      for (const auto& entry : entries_of(path))
        if (entry.filename() != ".git") add(entry, include_folders);
    } else {
      add_file(path, include_folders);
    }
  }

  void add_file(const fs::path& file, const std::vector<fs::path>& include_folders) {
    std::error_code unreadable;
    if (!fs::is_regular_file(file, unreadable) ||
        !followed.emplace(file.lexically_normal(), include_folders).second)
      return;
    found.emplace(file.lexically_normal(), file);
    const TestText text = TestText::exactly(file);
    for (const fs::path name : possible_includes(text.bytes())) {
      if (name.is_absolute()) continue;  // the compiler there would not look in the copy
      add_file(file.parent_path() / name, include_folders);
      for (const auto& folder : include_folders) add_file(folder / name, include_folders);
    }
  }

  void add_program(const fs::path& path, const std::vector<fs::path>& include_folders) {
    for (const auto& folder : include_folders) folders.insert(folder.lexically_normal());
    add(path, include_folders);
    // A script may import the scripts beside it.
    if (path.extension() != ".py" && path.extension() != ".sh") return;
    for (const auto& entry : entries_of(path.parent_path()))
      if (entry.extension() == ".py" || entry.extension() == ".sh") add_file(entry, {});
  }
};

ProgramFiles program_files_of(const Job& job) {
  const Problem& problem = job.context.problem;
  ProgramFiles files;
  if (problem.is_function()) files.add_program(problem.driver, job.context.include_folders);
  for (const auto* program : {&problem.checker, &problem.interactor, &problem.reference, &problem.grader})
    if (*program) files.add_program((*program)->path, (*program)->include_folders);
  for (const Case& test : problem.cases)
    if (test.recipe) files.add_program(test.recipe->generator.path, test.recipe->generator.include_folders);
  for (const Code& code : job.sources)
    for (const auto& header : code.judge_headers) files.add(header, {});
  files.folders.insert(job.context.include_folders.begin(), job.context.include_folders.end());
  return files;
}

}  // namespace

const std::string& Packer::digest_of(const fs::path& file) {
  std::string& digest = digests_[file];
  if (digest.empty())
    digest = remembered_digest(file, "exact digest", [&] { return sha256(TestText::exactly(file).bytes()); });
  files_[digest] = file;
  return digest;
}

PackedJob Packer::pack(const Job& job) {
  PackedJob packed{job};
  change_paths(packed.job, [](const fs::path& path) { return fs::absolute(path); });
  const ProgramFiles programs = program_files_of(packed.job);
  packed.folders.assign(programs.folders.begin(), programs.folders.end());
  for (const auto& [path, file] : programs.found) packed.programs[path] = digest_of(file);
  for (Case& test : packed.job.context.problem.cases)
    for (fs::path* file : {&test.input, &test.answer})
      if (!file->empty()) *file = digest_of(*file);
  texts_.clear();
  for (Code& code : packed.job.sources) {
    for (std::string* text : {&code.text, &code.located_text, &code.numbered_text}) {
      const std::string digest = sha256(*text);
      texts_[digest] = std::exchange(*text, digest);
    }
  }
  return packed;
}

}  // namespace pond
