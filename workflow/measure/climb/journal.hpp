// How far a climb has come, in a file under .pond/climbs/, so that the same command goes on after a kill.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/fd.hpp"
#include "workflow/measure/climb/page.hpp"

namespace pond {

class ClimbJournal {
 public:
  // What an earlier climb left counts only if it had the same `command`. A second climb on one file is an
  // InputError.
  ClimbJournal(const Workspace& workspace, const fs::path& source, const std::vector<std::string>& command);

  void save() const;
  void discard() const;

  int64_t turns = 0;     // that are over
  int64_t spent_ns = 0;  // of the budget
  int64_t best = 0;      // the node whose files are to be in place; 0 before the first try
  std::string rules;     // a digest of all that an editor must leave alone
  TurnNotes notes;

 private:
  fs::path file_;
  std::string command_;
  Fd lock_;
};

}  // namespace pond
