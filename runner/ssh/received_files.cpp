#include "runner/ssh/received_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdint>
#include <ctime>
#include <vector>

#include "runner/job_file.hpp"
#include "support/error.hpp"
#include "support/hash.hpp"

namespace pond {
namespace {

// Every file gets this time of modification, which any later write would replace.
constexpr time_t sealed_time = 1'000'000'000;

void write_sealed(const fs::path& file, std::string_view bytes) {
  fs::create_directories(file.parent_path());
  write_file(file, bytes, S_IRWXU);  // it may be a checker's executable
  const timespec times[] = {{0, UTIME_NOW}, {sealed_time, 0}};
  if (utimensat(AT_FDCWD, file.c_str(), times, 0) != 0) throw_errno("write " + file.string());
}

bool is_sealed(const fs::path& file) {
  struct stat status{};
  return stat(file.c_str(), &status) == 0 && status.st_mtime == sealed_time;
}

void mark_as_used(const fs::path& path) {
  const timespec times[] = {{0, UTIME_NOW}, {0, UTIME_OMIT}};
  utimensat(AT_FDCWD, path.c_str(), times, 0);
}

void remove_unused_in(const fs::path& folder) {
  constexpr time_t two_weeks = 14 * 24 * 3600;
  for (const auto& entry : entries_of(folder)) {
    struct stat status{};
    std::error_code already_gone;
    if (stat(entry.c_str(), &status) == 0 && std::time(nullptr) - status.st_atime > two_weeks)
      fs::remove_all(entry, already_gone);
  }
}

}  // namespace

ReceivedFiles::ReceivedFiles(const fs::path& folder) {
  fs::create_directories(folder);
  files_ = fs::canonical(folder) / "files";
  trees_ = fs::canonical(folder) / "trees";
  remove_unused_in(files_);
  remove_unused_in(trees_);
}

bool ReceivedFiles::has(const std::string& digest) const {
  mark_as_used(files_ / digest);
  return is_sealed(files_ / digest);
}

void ReceivedFiles::add(const std::string& digest, std::string_view bytes) const {
  if (sha256(bytes) != digest) throw ToolError("{} changed while it was being sent", digest);
  write_sealed(files_ / digest, bytes);
}

fs::path ReceivedFiles::tree_of(const PackedJob& packed) const {
  std::vector<std::string> fields(packed.folders.begin(), packed.folders.end());
  for (const auto& [path, digest] : packed.programs) fields.insert(fields.end(), {path.string(), digest});
  return trees_ / fingerprint(fields);
}

Job ReceivedFiles::unpack(const PackedJob& packed) const {
  const fs::path tree = tree_of(packed);
  const auto path_here = [&](const fs::path& path) {
    return path.is_absolute() ? tree / path.lexically_normal().relative_path() : files_ / path;
  };
  for (const auto& folder : packed.folders) fs::create_directories(path_here(folder));
  for (const auto& [path, digest] : packed.programs)
    if (!is_sealed(path_here(path))) write_sealed(path_here(path), read_file(files_ / digest, SIZE_MAX));
  mark_as_used(tree);

  Job job = packed.job;
  change_paths(job, path_here);
  for (size_t i = 0; i < job.sources.size(); ++i) {
    Code& code = job.sources[i];
    code.inputs = packed.job.sources[i].inputs;  // as its #line directives name them
    for (std::string* text : {&code.text, &code.located_text, &code.numbered_text})
      *text = read_file(files_ / *text, SIZE_MAX);
  }
  return job;
}

}  // namespace pond
