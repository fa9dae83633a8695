#include "runner/ssh/packer.hpp"

#include <set>
#include <utility>

#include "judge_sim/check/loaded_files.hpp"
#include "judge_sim/check/program_files.hpp"
#include "runner/job_file.hpp"
#include "support/hash.hpp"

namespace pond {
namespace {

// They must exist there, even if no file in them is needed.
std::vector<fs::path> folders_named_in(Job job) {
  std::set<fs::path> folders;
  change_paths(job, [&](const fs::path& path) {
    if (fs::is_directory(path)) folders.insert(path.lexically_normal());
    return path;
  });
  return {folders.begin(), folders.end()};
}

}  // namespace

std::string Packer::offer(const fs::path& file, std::string digest, Reading reading) {
  if (digest.empty()) digest = digest_of_file(file, reading);
  files_[digest] = {file, reading};
  return digest;
}

// Only what a program needs is taken, so that editing a kernel beside a driver builds no driver anew.
PackedJob Packer::pack(const Job& job) {
  PackedJob packed{job};
  change_paths(packed.job, [](const fs::path& path) { return fs::absolute(path); });
  packed.folders = folders_named_in(packed.job);
  Problem& problem = packed.job.context.problem;
  auto programs = std::exchange(problem.program_digests, {});  // the files there never change
  if (programs.empty())
    for (const auto& file : program_files(problem, packed.job.context.include_folders)) programs[file];
  for (const Code& code : packed.job.sources)
    for (const auto& header : code.judge_headers)
      for (const auto& file : files_at(header)) programs[file];
  for (const auto& [file, digest] : programs) packed.programs[file] = offer(file, digest, Reading::exactly);

  for (Case& test : problem.cases) {
    if (!test.input.empty()) test.input = offer(test.input, test.input_digest, Reading::as_test);
    if (!test.answer.empty()) test.answer = offer(test.answer, test.answer_digest, Reading::as_test);
  }
  texts_.clear();
  for (Code& code : packed.job.sources) {
    for (std::string* text : {&code.text, &code.located_text, &code.numbered_text}) {
      const std::string digest = sha256(*text);
      texts_[digest] = std::exchange(*text, digest);
    }
  }
  return packed;
}

TestText Packer::bytes_of(const std::string& digest) const {
  if (texts_.contains(digest)) return TestText(texts_.at(digest));
  const auto& [file, reading] = files_.at(digest);
  return kept_file(file, digest, reading).text;
}

}  // namespace pond
