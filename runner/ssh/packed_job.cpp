#include "runner/ssh/packed_job.hpp"

namespace pond {

std::set<std::string> PackedJob::digests() const {
  std::set<std::string> all;
  for (const Code& code : job.sources) all.insert({code.text, code.located_text, code.numbered_text});
  for (const Case& test : job.context.problem.cases) all.insert({test.input.string(), test.answer.string()});
  for (const auto& [path, digest] : programs) all.insert(digest);
  all.erase("");
  return all;
}

}  // namespace pond
