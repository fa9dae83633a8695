#include "judge_sim/run/execution.hpp"

#include <cstring>

#include "support/text.hpp"

namespace pond {
namespace {

std::string_view written_part(const Mapping& file, const protocol::DirectIo& direct,
                              const protocol::DirectIo::Stream& stream) {
  return direct.version == 0 ? file.bytes() : file.bytes().substr(0, stream.size);
}

}  // namespace

std::string file_named(const protocol::FileName& name) {
  return printable({name, strnlen(name, sizeof name)});
}

std::string_view Execution::stdout_text() const {
  return written_part(output, control().direct_io, control().direct_io.output);
}

std::string_view Execution::stderr_text() const {
  return written_part(errors, control().direct_io, control().direct_io.errors);
}

uint64_t Execution::stdout_size() const {
  return control().direct_io.version == 0 ? output.size() : control().direct_io.output.size;
}

bool Execution::ended_well() const {
  if (!started || stopped_for != Stop::none || control().ending == protocol::Ending::signalled) return false;
  return own_exit.value_or(ExitStatus{control().code, 0}).ok();
}

}  // namespace pond
