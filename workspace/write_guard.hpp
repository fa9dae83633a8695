// May pond write this path? Every file that a command leaves among the user's own is written through here.
#pragma once

#include <string_view>
#include <vector>

#include "workspace/source.hpp"
#include "workspace/workspace.hpp"

namespace pond {

struct OutputFile {
  enum class Content { code, executable, other };

  // What may be lost, if the path is taken.
  enum class Replaces {
    own_work,    // only what pond wrote and nobody has edited: for a path that pond chooses
    named_file,  // also a file that belongs to no problem: for a path that the user names
    kernel,      // also a solution's files in its problem's folder: for putting a node's own files back
  };

  fs::path path;
  Content content = Content::code;
  Replaces replaces = Replaces::named_file;
};

// It never replaces an input of the command, pond's stdin, a problem's tests or programs, a file of settings,
// the store or a read-only file, nor a source with anything but code.
class WriteGuard {
 public:
  explicit WriteGuard(const Workspace& workspace);
  WriteGuard(const Workspace& workspace, const Source& source);

  // What else the command reads. An empty path is ignored.
  WriteGuard& protect(const fs::path& input);
  WriteGuard& protect(const Problem& problem);

  // An InputError that says what the file is. Ask before long work; write() asks again.
  void check(const OutputFile& output) const;

  // Replaces the file in one step. It keeps its mode.
  void write(const OutputFile& output, std::string_view bytes) const;

 private:
  void check_problems(const OutputFile& output, const fs::path& target) const;
  fs::path receipt_for(const fs::path& target) const;
  bool is_own_work(const fs::path& target) const;

  const Workspace& workspace_;
  std::vector<fs::path> inputs_;
  std::vector<Problem> problems_;
};

// For a file that pond leaves in its store's folder for the user. If `file` holds other bytes, as after an
// edit, they go to NAME-2 or the like. Returns where they are.
fs::path write_under_free_name(const fs::path& file, std::string_view bytes);

}  // namespace pond
