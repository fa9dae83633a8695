// A problem's programs run from the user's own files for as long as those are the snapshot's. Once one has
// changed, jobs are done on a copy that is made from the snapshot.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "judge_sim/check/program_files.hpp"
#include "runner/job.hpp"

namespace pond {

// Watches the programs' files during one job. A job without a snapshot has nothing to watch.
class ProgramWatch {
 public:
  explicit ProgramWatch(const JobContext& context);

  bool matched_snapshot() const { return matched_snapshot_; }  // when this was made
  bool was_touched() const;                                    // since then: one has been saved or deleted
  bool has_changed() const;  // that, or a new file would now be read; this takes longer to tell

 private:
  std::set<fs::path> present_files() const;

  const JobContext& context_;
  std::set<fs::path> files_;
  FileStamps stamps_;
  bool matched_snapshot_;
};

class KeptPrograms {
 public:
  // The job, with its programs in the copy. That lasts until a job of another snapshot comes.
  Job on_copy(const Job& job);

 private:
  std::map<fs::path, std::string> digests_;
  std::optional<TempDir> copy_;
};

}  // namespace pond
