// Each call of run() is one job array, or several in turn if the cluster wants shorter ones. Each has a
// folder of its own:
//
//   job.sh, 0.job, 1.job, ...   written here
//   0.result, 0.log, ...        written by the jobs
#include "runner/slurm.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <span>

#include "model/notation.hpp"
#include "runner/job_file.hpp"
#include "runner/local_runner.hpp"
#include "support/error.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/process.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace pond {
namespace {

// sbatch wants a script. Nothing is written into this one: the command reaches it as arguments.
constexpr std::string_view job_script = "#!/bin/sh\nexec \"$@\"\n";

fs::path task_file(const fs::path& folder, size_t index, const char* extension) {
  return folder / fmt::format("{}.{}", index, extension);
}

std::optional<Json> read_json(const fs::path& file) {
  return fs::exists(file) ? Json::parse(read_file(file, SIZE_MAX)) : std::nullopt;
}

// Users set these for their own commands. A filter such as SQUEUE_STATES would hide a job that still runs,
// and with SBATCH_WAIT pond would learn a job's id only when it is over.
std::vector<std::string> environment_for_slurm() {
  std::vector<std::string> kept;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    const auto is_named = [&](const char* start) { return variable.starts_with(start); };
    if (std::ranges::none_of(std::array{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT=", "SBATCH_ARRAY_INX="},
                             is_named))
      kept.emplace_back(variable);
  }
  return kept;
}

std::vector<std::string> sbatch_command(const fs::path& folder, size_t size, bool as_array, bool of_sweep) {
  std::string logs;  // in sbatch's file patterns, '%' is doubled
  for (const char c : folder.string()) logs += c == '%' ? "%%" : std::string(1, c);
  std::vector<std::string> command{"sbatch", "--parsable",
                                   of_sweep ? "--job-name=pond-tune" : "--job-name=pond", "--exclusive",
                                   fmt::format("--output={}/{}.log", logs, as_array ? "%a" : "0")};
  // --exclusive gives all of a machine's cores, but only the memory that is asked for.
  if (!std::getenv("SBATCH_MEM_PER_NODE") && !std::getenv("SBATCH_MEM_PER_CPU"))
    command.emplace_back("--mem=0");
  if (as_array) command.push_back(fmt::format("--array=0-{}", size - 1));
  command.push_back(folder / "job.sh");
  if (!as_array) command.insert(command.end(), {"env", "SLURM_ARRAY_TASK_ID=0"});
  command.insert(command.end(), {fs::canonical("/proc/self/exe"), "worker", folder});
  return command;
}

// The cluster takes no array of that length, by MaxArraySize or by a limit on the jobs of one user.
struct ArrayTooLong : ToolError {
  using ToolError::ToolError;
};

// A job array, cancelled if it is still queued when this goes.
class JobArray {
 public:
  JobArray(const fs::path& folder, size_t size, bool as_array, bool of_sweep) {
    write_file(folder / "job.sh", job_script);
    const auto reply = run_process({.arguments = sbatch_command(folder, size, as_array, of_sweep),
                                    .environment = environment_for_slurm()});
    const auto says = [&](const char* words) { return reply.err.find(words) != std::string::npos; };
    if (!reply.ok() && as_array && (says("Invalid job array") || says("MaxSubmitJob")))
      throw ArrayTooLong("sbatch failed: {}", reply.failure());
    const auto lines = lines_of(trim(reply.out));  // a site's wrapper may print a notice first
    if (!reply.ok() || lines.empty()) throw ToolError("sbatch failed: {}", reply.failure());
    const auto fields = split(lines.back(), ';');  // "ID" or "ID;cluster"
    id_ = fields[0];
    if (fields.size() > 1) cluster_ = fields[1];
    log::info("submitted {} as Slurm job {}", counted(size, of_sweep ? "variant" : "task"), id_);
  }
  JobArray(const JobArray&) = delete;
  JobArray& operator=(const JobArray&) = delete;

  ~JobArray() {
    if (over_) return;
    try {
      const Uninterrupted shield;
      ask({"scancel", id_});
    } catch (const std::exception& error) {
      log::write(log::Level::warning, error.what());
    }
  }

  const std::string& id() const { return id_; }

  bool is_over() {
    constexpr int most_failures = 5;  // in a row: a controller may be busy, or restarting
    const auto reply = ask({"squeue", "--noheader", "--format=%i", "--jobs=" + id_});
    const bool forgotten = reply.err.find("Invalid job id") != std::string::npos;
    failures_ = reply.ok() || forgotten ? 0 : failures_ + 1;
    if (failures_ == most_failures) throw ToolError("squeue failed: {}", reply.failure());
    // Asked about a cluster, squeue prints that cluster's name even when it lists no job.
    const auto is_ours = [&](std::string_view line) { return trim(line).starts_with(id_); };
    return over_ = failures_ == 0 && std::ranges::none_of(lines_of(reply.out), is_ours);
  }

 private:
  ProcessResult ask(std::vector<std::string> command) const {
    if (!cluster_.empty()) command.insert(command.begin() + 1, "--clusters=" + cluster_);
    return run_process({.arguments = std::move(command), .environment = environment_for_slurm()},
                       {.timeout = std::chrono::seconds(30)});
  }

  std::string id_;
  std::string cluster_;
  bool over_ = false;
  int failures_ = 0;
};

class SlurmRunner : public Runner {
 public:
  SlurmRunner(const Workspace& workspace, int64_t patience_ns)
      : here_(workspace), folder_(workspace.store_file().parent_path() / "jobs"), patience_ns_(patience_ns) {}

  size_t batch_size() const override { return 1000; }

  void run(const std::vector<Job>& jobs, const Report& report) override {
    const auto times_nothing = [](const Job& job) {
      return job.task == Task::build || (job.task == Task::compare && job.compare_plan.rounds == 0);
    };
    if (std::ranges::all_of(jobs, times_nothing)) {
      here_.run(jobs, report);
      return;
    }
    std::string given_up;
    for (size_t first = 0; first < jobs.size();) {
      const size_t size = std::min(jobs.size() - first, std::max<size_t>(longest_array_, 1));
      try {
        const Report report_part = [&](size_t i, const JobResult& result) { report(first + i, result); };
        if (given_up.empty()) {
          given_up = run_array(std::span(jobs).subspan(first, size), report_part);
        } else {
          for (size_t i = 0; i < size; ++i) report_part(i, {.lost = given_up});
        }
        first += size;
      } catch (const ArrayTooLong&) {
        longest_array_ = size / 2;
      }
    }
  }

 private:
  // Returns why no more should be submitted, or "".
  std::string run_array(std::span<const Job> jobs, const Report& report) const {
    fs::create_directories(folder_);
    const TempDir folder(folder_);
    for (size_t i = 0; i < jobs.size(); ++i) {
      Job job = jobs[i];
      // A job's start costs more than a round in each layout.
      if (auto& rounds = job.compare_plan.rounds) rounds = std::max(*rounds, layout_count);
      write_file(task_file(folder.path(), i, "job"), to_json(job).dump(-1));
    }
    JobArray array(folder.path(), jobs.size(), longest_array_ > 0,
                   jobs.front().compare_plan.rounds.has_value());
    if (collect(array, folder.path(), jobs.size(), report)) return "";
    return fmt::format("it was not submitted, since job {} had missed its deadline", array.id());
  }

  // Returns whether the array met its deadline.
  bool collect(JobArray& array, const fs::path& folder, size_t size, const Report& report) const {
    std::set<size_t> waiting;
    for (size_t i = 0; i < size; ++i) waiting.insert(i);
    Stopwatch silence;
    bool over = false;
    for (std::chrono::milliseconds pause(250);
         !over && !waiting.empty() && silence.elapsed_ns() < patience_ns_;
         pause = std::min(pause * 11 / 10, std::chrono::milliseconds(10'000))) {
      sleep_for(pause);
      over = array.is_over();  // asked first, so that no result can arrive unseen
      entries_of(folder);      // makes NFS forget which files were missing
      const size_t arrived = std::erase_if(waiting, [&](size_t i) {
        const auto json = read_json(task_file(folder, i, "result"));
        if (json) report(i, result_from_json(*json));
        return json.has_value();
      });
      if (arrived > 0) silence = {};
    }
    for (const size_t i : waiting) {
      const fs::path log = task_file(folder, i, "log");
      std::string why = fmt::format("job {}_{} left no result", array.id(), i);
      if (!over) why += fmt::format(" by the deadline of {}, and was cancelled", format_wait(patience_ns_));
      if (const std::string said = fs::exists(log) ? read_file(log) : ""; !trim(said).empty())
        why += ": " + shortened(trim(said), 300);
      report(i, {.lost = why});
    }
    return over || waiting.empty();
  }

  LocalRunner here_;
  fs::path folder_;
  int64_t patience_ns_;
  size_t longest_array_ = SIZE_MAX;  // as far as the cluster has shown; 0 if it takes no arrays
};

}  // namespace

std::unique_ptr<Runner> make_slurm_runner(const Workspace& workspace, int64_t patience_ns) {
  if (!find_program("sbatch")) throw ToolError("--runner slurm needs sbatch on PATH; install slurm-client");
  return std::make_unique<SlurmRunner>(workspace, patience_ns);
}

void do_slurm_job(const Workspace& workspace, const fs::path& folder) {
  const char* task = std::getenv("SLURM_ARRAY_TASK_ID");
  const auto index = parse_number<size_t>(task ? task : "");
  const auto job = index ? read_json(task_file(folder, *index, "job")) : std::nullopt;
  if (!job) throw InputError("{} holds no job for this task of a Slurm array", folder.string());
  const JobResult result = LocalRunner(workspace).perform(job_from_json(*job));
  throw_if_interrupted();  // a cancelled job is lost, not cut short
  write_file(task_file(folder, *index, "result"), to_json(result).dump(-1));
}

}  // namespace pond
