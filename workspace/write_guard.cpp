#include "workspace/write_guard.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "formats/loose_tests.hpp"
#include "formats/problem_folder.hpp"
#include "model/submission.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

[[noreturn]] void refuse_output(const OutputFile& output, std::string_view what_it_is) {
  throw InputError("{} {}; name another file", display_path(output.path), what_it_is);
}

// `place` is a file or a folder, and need not exist.
bool covers_target(const fs::path& place, const fs::path& target) {
  std::error_code missing;
  return !place.empty() && (fs::equivalent(place, target, missing) ||
                            is_within(target, fs::weakly_canonical(fs::absolute(place), missing)));
}

bool is_named_as_source(const fs::path& file) {
  constexpr std::string_view extensions[] = {".c",   ".cc",  ".cp",  ".cpp", ".cxx", ".c++", ".h",
                                             ".hh",  ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp",
                                             ".tcc", ".tpp", ".s",   ".py",  ".sh"};
  return std::ranges::count(extensions, lower(file.extension().string())) > 0;
}

// Whether it is empty, or opens as an earlier output of this kind would.
bool resembles_output(const fs::path& file, OutputFile::Content content) {
  std::string line;
  if (!std::getline(std::ifstream(file), line)) return true;
  return (content == OutputFile::Content::code && without_bom(line).starts_with(generated_marker)) ||
         (content == OutputFile::Content::executable && line.starts_with("\177ELF"));
}

std::vector<fs::path> files_for_judging(const Problem& problem) {
  std::vector<fs::path> files{problem.file, problem.archive, problem.driver};
  for (const auto* program : {&problem.checker, &problem.interactor, &problem.reference, &problem.validator,
                              &problem.scorer, &problem.generator, &problem.grader})
    if (*program) files.push_back((*program)->path);
  for (const Case& test : problem.cases)
    files.insert(files.end(), {test.input, test.answer, test.recipe ? test.recipe->generator.path : ""});
  return files;
}

std::optional<Problem> problem_holding(const fs::path& file) {
  const bool may_be_test =
      std::ranges::count(std::array{".in", ".out", ".ans", ".txt"}, lower(file.extension().string())) > 0;
  std::optional<Problem> loose;
  for (fs::path folder = file.parent_path(); folder != folder.root_path(); folder = folder.parent_path()) {
    const bool is_described = describes_problem(folder);
    try {
      if (is_described) return load_problem(folder);
      if (may_be_test && folder == file.parent_path() && has_loose_tests(folder))
        loose = {.id = folder.filename(), .format = "tests", .cases = find_loose_tests(folder)};
    } catch (const InputError&) {  // one that is half written still has files to lose
      if (is_described) return Problem{.id = folder.filename(), .folder = folder};
    }
  }
  return loose;
}

}  // namespace

WriteGuard::WriteGuard(const Workspace& workspace) : workspace_(workspace), inputs_{"/dev/stdin"} {}

WriteGuard::WriteGuard(const Workspace& workspace, const Source& source) : WriteGuard(workspace) {
  for (const auto& input : source.inputs) protect(input);
  if (source.problem) protect(*source.problem);
}

WriteGuard& WriteGuard::protect(const fs::path& input) {
  inputs_.push_back(input);
  return *this;
}

WriteGuard& WriteGuard::protect(const Problem& problem) {
  problems_.push_back(problem);
  return *this;
}

void WriteGuard::check(const OutputFile& output) const {
  const fs::path target = fs::weakly_canonical(fs::absolute(output.path));
  if (covers_target(workspace_.store_file().parent_path(), target) ||
      target.parent_path().filename() == ".pond")
    refuse_output(output, "is in pond's store");
  if (lower(target.extension().string()) == ".toml") refuse_output(output, "is a file of settings");
  if (!fs::exists(target)) return;
  if (!fs::is_regular_file(target)) refuse_output(output, "is not a regular file");
  if (std::ranges::any_of(inputs_, [&](const fs::path& input) { return covers_target(input, target); }))
    refuse_output(output, "is one of the inputs");
  if (output.content != OutputFile::Content::code &&
      (is_named_as_source(target) || is_named_as_source(output.path)))
    refuse_output(output, "is a source");
  if (output.replaces == OutputFile::Replaces::own_work && !is_own_work(target))
    throw InputError("{} exists, and is not as pond wrote it; move it away, or name another file",
                     display_path(output.path));
  check_problems(output, target);
  if (access(target.c_str(), W_OK) != 0) refuse_output(output, "is read-only");
}

void WriteGuard::check_problems(const OutputFile& output, const fs::path& target) const {
  std::vector<Problem> problems = problems_;
  if (auto around = problem_holding(target)) problems.push_back(std::move(*around));
  const auto is_target = [&](const fs::path& place) { return covers_target(place, target); };
  for (const Problem& problem : problems) {
    const std::string what_it_is = "is a file of the problem " + problem.id;
    if (std::ranges::any_of(files_for_judging(problem), is_target)) refuse_output(output, what_it_is);
    if (output.replaces == OutputFile::Replaces::kernel || is_own_work(target)) continue;
    // Any other file in its folder may be a header, a module or data that its programs read.
    const bool is_in_folder = problem.format != "tests" && is_target(problem.folder);
    if (std::ranges::any_of(problem.variants, is_target, &Variant::kernel) ||
        (is_in_folder && !resembles_output(target, output.content)))
      refuse_output(output, what_it_is);
  }
}

// A receipt holds the digest of what pond last wrote to one path.
fs::path WriteGuard::receipt_for(const fs::path& target) const {
  return workspace_.store_file().parent_path() / "written" / sha256(workspace_.portable_path(target));
}

bool WriteGuard::is_own_work(const fs::path& target) const {
  const fs::path receipt = receipt_for(target);
  return fs::exists(receipt) && read_file(receipt) == sha256(read_file(target, SIZE_MAX));
}

void WriteGuard::write(const OutputFile& output, std::string_view bytes) const {
  check(output);
  write_file(output.path, bytes, output.content == OutputFile::Content::executable ? 0777 : 0666);
  // A named file alone does not make a workspace of this folder.
  const fs::path receipt = receipt_for(fs::canonical(output.path));
  if (output.replaces != OutputFile::Replaces::own_work &&
      access(receipt.parent_path().parent_path().c_str(), W_OK) != 0)
    return;
  fs::create_directories(receipt.parent_path());
  write_file(receipt, sha256(bytes));
}

fs::path write_under_free_name(const fs::path& file, std::string_view bytes) {
  fs::path free = file;
  for (int number = 2; fs::exists(free) && read_file(free, SIZE_MAX) != bytes; ++number)
    free.replace_filename(fmt::format("{}-{}{}", file.stem().string(), number, file.extension().string()));
  write_file(free, bytes);
  return free;
}

}  // namespace pond
