#include "workflow/measure/climb/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/json.hpp"

namespace pond {

ClimbJournal::ClimbJournal(const Workspace& workspace, const fs::path& source,
                           const std::vector<std::string>& command)
    : file_(workspace.store_file().parent_path() / "climbs" /
            sha256(workspace.portable_path(source)).substr(0, 16)),
      command_(fingerprint(command)) {
  fs::create_directories(file_.parent_path());
  lock_ = Fd::open(file_.string() + ".lock", O_RDWR | O_CREAT, 0666);
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0)
    throw InputError("another climb is at work on {}", display_path(source));
  const Json saved = fs::exists(file_) ? Json::parse(read_file(file_)).value_or(Json()) : Json();
  if (saved["command"].text() != command_) return;
  turns = saved["turns"].integer().value_or(0);
  spent_ns = saved["spent_ns"].integer().value_or(0);
  best = saved["best"].integer().value_or(0);
  rules = saved["rules"].text().value_or("");
  notes.outcome = saved["outcome"].text().value_or("");
  notes.message = saved["message"].text().value_or("");
  notes.detail = saved["detail"].text().value_or("");
}

void ClimbJournal::save() const {
  write_file(file_, Json::object({{"command", command_},
                                  {"turns", turns},
                                  {"spent_ns", spent_ns},
                                  {"best", best},
                                  {"rules", rules},
                                  {"outcome", notes.outcome},
                                  {"message", notes.message},
                                  {"detail", notes.detail}})
                        .dump());
}

void ClimbJournal::discard() const { fs::remove(file_); }

}  // namespace pond
