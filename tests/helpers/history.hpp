// A workspace in which runs are recorded through the workflows, without compiling anything.
#pragma once

#include "history/naming.hpp"
#include "history/resolve.hpp"
#include "history/runs.hpp"
#include "support/text.hpp"
#include "tests/helpers/recording.hpp"
#include "workspace/snapshot.hpp"

namespace pond::test {

// Holds the problems a/tests and b/tests.
struct RecordedWork : Playground {
  RecordedWork() {
    write("pond.toml", "profile = 'duck'\n");
    for (const fs::path folder : {"a/tests", "b/tests"}) {
      write(folder / "1.in", "1 2\n");
      write(folder / "1.out", folder.string() + "\n");
    }
  }

  SourceOptions on(const std::string& problem) const { return {.problem = path() / problem}; }

  // Writes k.cpp, and resolves it.
  Source source(const std::string& text, const SourceOptions& options) const {
    return resolve_source(workspace, write("k.cpp", text), options);
  }
  Source source(const std::string& text) const { return source(text, on("a/tests")); }

  static Setting setting_at(const Workspace& workspace, const Source& source, const Setting& place) {
    Setting setting = take_snapshot(workspace, source);
    setting.machine = place.machine;
    setting.compiler = place.compiler;
    return setting;
  }

  // The run is in the source's setting, on the result's machine.
  lineage::NodeId record(const Source& source, JudgeResult result) const {
    result.setting = setting_at(workspace, source, result.setting);
    return record_run(workspace, source, result).node;
  }
  lineage::NodeId record(const std::string& text, int64_t time_ns) const {
    return record(source(text), official_run(time_ns));
  }

  std::string column(const std::string& query) const { return join(read_store(workspace).texts(query), " "); }

  Workspace workspace{path()};
};

}  // namespace pond::test
