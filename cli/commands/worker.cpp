#include "runner/ssh/worker.hpp"
#include "cli/command.hpp"
#include "runner/slurm.hpp"

namespace pond {
namespace {

class WorkerCommand : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("FOLDER", folder_, "Of a Slurm array; without it, jobs come on stdin");
  }

  Outcome run(Workspace& workspace) override {
    if (folder_.empty()) {
      serve_jobs(workspace);
    } else {
      do_slurm_job(workspace, folder_);
    }
    return present(Json::object({}), [](const Json&) { return std::string(); }, std::identity());
  }

 private:
  std::string folder_;
};

const Registration<WorkerCommand> worker_registration(
    {"worker", Group::hidden, "Do the jobs of another pond, which starts this itself", "pond worker"});

}  // namespace
}  // namespace pond
