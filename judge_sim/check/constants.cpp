#include "judge_sim/check/constants.hpp"

#include <map>
#include <mutex>

#include "judge_sim/build/cache.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace pond {

JuryProgram with_constants(JuryProgram program) {
  if (program.constants.empty()) return program;
  std::map<fs::path, std::string> texts;  // by their paths in the copy
  const auto add = [&](const fs::path& file) {
    std::string text = read_file(file);
    for (const auto& [name, value] : program.constants) text = with_replaced(std::move(text), name, value);
    texts[file.lexically_relative(program.path.parent_path())] = std::move(text);
  };
  if (fs::is_directory(program.path)) {
    for (const auto& entry : fs::recursive_directory_iterator(program.path))
      if (entry.is_regular_file()) add(entry);
  } else {
    add(program.path);
    program.include_folders.push_back(program.path.parent_path());
  }
  std::vector<std::string> fields{"constants 1"};
  for (const auto& [name, text] : texts) fields.insert(fields.end(), {name, text});
  const CacheEntry copy = *cached(fingerprint(fields), [&](const fs::path& folder) {
    for (const auto& [name, text] : texts) {
      fs::create_directories((folder / "files" / name).parent_path());
      write_file(folder / "files" / name, text);
    }
    return true;
  });

  // A JuryProgram is plain data, and so cannot hold the lock that keeps its files from being evicted.
  static std::mutex mutex;
  static std::map<std::string, CacheEntry> in_use;
  const std::scoped_lock lock(mutex);
  in_use[copy.key()] = copy;
  program.path = copy / "files" / program.path.filename();
  program.constants.clear();
  return program;
}

}  // namespace pond
