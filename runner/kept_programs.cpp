#include "runner/kept_programs.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "judge_sim/check/kept_files.hpp"
#include "runner/job_file.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "workspace/zipped_problem.hpp"

namespace pond {
namespace {

// A job on some of the cases needs only some of the files.
bool are_as_digested(const std::set<fs::path>& files, const std::map<fs::path, std::string>& digests) {
  const auto is_as_digested = [&](const fs::path& file) {
    return digests.contains(file) && digests.at(file) == digest_of_file(file, Reading::exactly);
  };
  try {
    return std::ranges::all_of(digests, [](const auto& entry) { return fs::exists(entry.first); }) &&
           std::ranges::all_of(files, is_as_digested);
  } catch (const InputError&) {  // it has just been deleted
    return false;
  }
}

bool has_lost_unpacked_files(const Problem& problem) {
  return is_zip_file(problem.archive) && !fs::exists(problem.folder);
}

}  // namespace

ProgramWatch::ProgramWatch(const JobContext& context)
    : context_(context),
      files_(present_files()),
      stamps_(files_),
      matched_snapshot_(are_as_digested(files_, context.problem.program_digests) && !was_touched()) {}

std::set<fs::path> ProgramWatch::present_files() const {
  if (context_.problem.program_digests.empty()) return {};
  return program_files(context_.problem, context_.include_folders);
}

bool ProgramWatch::was_touched() const {
  return !stamps_.are_current() || has_lost_unpacked_files(context_.problem);
}

bool ProgramWatch::has_changed() const { return was_touched() || present_files() != files_; }

Job KeptPrograms::on_copy(const Job& job) {
  const Problem& problem = job.context.problem;
  if (has_lost_unpacked_files(problem)) load_zipped_problem(problem.archive);
  const auto in_copy = [&](const fs::path& path) {
    return *copy_ / fs::absolute(path).lexically_normal().relative_path();
  };
  if (!copy_ || digests_ != problem.program_digests) {
    digests_.clear();
    copy_.emplace();
    for (const auto& [file, digest] : problem.program_digests) {
      const TestText text = kept_file(file, digest, Reading::exactly).text;
      if (text.bytes().find(file.parent_path().native()) != std::string_view::npos)
        throw ToolError(
            "files of {} changed during the run, and {} reads them by their absolute paths, so there is no "
            "verdict; run it again",
            problem.id, display_path(file));
      fs::create_directories(in_copy(file).parent_path());
      write_file(in_copy(file), text.bytes(), S_IRWXU);
    }
    digests_ = problem.program_digests;
    log::info("files of {} have changed; the run goes on with them as they were when it began", problem.id);
  }

  Job moved = job;
  change_paths(moved, [&](const fs::path& path) {
    if (fs::is_directory(path)) fs::create_directories(in_copy(path));
    return in_copy(path);
  });
  // Sources are texts, and tests are found by their digests.
  moved.sources = job.sources;
  for (size_t i = 0; i < problem.cases.size(); ++i) {
    moved.context.problem.cases[i].input = problem.cases[i].input;
    moved.context.problem.cases[i].answer = problem.cases[i].answer;
  }
  return moved;
}

}  // namespace pond
