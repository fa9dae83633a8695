// version-1-full.db was written by pond 0.1.0 and has rows in every table; only its intent and the name of
// its machine were set by SQL. Its problem "tests" pools two folders:
//   a/tests  @1 (under two compilers, two languages and two profiles) - @2 - @3 (the same code) - @4 (wrong)
//   b/tests  @6
// version-2-full.db is that store after pond 0.2.0 has worked in it, on the problem "add".
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "history/best.hpp"
#include "lineage/queries.hpp"
#include "support/text.hpp"
#include "tests/helpers/recording.hpp"
#include "workspace/snapshot.hpp"

namespace pond::test {
namespace {

using ViewRows = std::vector<std::string>;

fs::path copy_old_store(const Playground& playground) {
  return playground.write(".pond/lineage.db", read_file(test_file("cases/stores/version-1-full.db")));
}

// Each view's rows, with the name and type of each value. It reads without pond, so it migrates nothing.
std::map<std::string, ViewRows> views_in(const fs::path& file) {
  const SQLite::Database database(file.string(), SQLite::OPEN_READWRITE);
  std::map<std::string, ViewRows> views;
  for (SQLite::Statement names(database, "SELECT name FROM sqlite_schema WHERE type = 'view'");
       names.executeStep();) {
    const std::string name = names.getColumn(0);
    ViewRows& rows = views[name];
    for (SQLite::Statement view(database, "SELECT * FROM " + name); view.executeStep();) {
      std::string& row = rows.emplace_back();
      for (int i = 0; i < view.getColumnCount(); ++i) {
        const int type = view.getColumn(i).getType();
        row += fmt::format("{}:{}={} ", view.getColumnName(i), type, view.getColumn(i).getString());
      }
    }
    std::ranges::sort(rows);
  }
  return views;
}

void check_views_are_kept(const std::map<std::string, ViewRows>& before, const fs::path& file) {
  const auto after = views_in(file);
  for (const auto& [name, rows] : before) CHECK_MESSAGE((after.at(name) == rows), name);
}

int exit_status_of(const std::function<int()>& work) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    try {
      _exit(work());
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
      _exit(1);
    }
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

// From here on, this process is killed when SQLite has made that many writes.
void die_after_writes(int writes) {
  static int writes_left = 0;
  writes_left = writes;
  const auto counted_write = +[](int file, const void* bytes, size_t size, off_t offset) {
    if (writes_left-- == 0) raise(SIGKILL);
    return pwrite(file, bytes, size, offset);
  };
  sqlite3_vfs* system = sqlite3_vfs_find(nullptr);
  for (const char* call : {"pwrite", "pwrite64"})
    system->xSetSystemCall(system, call, reinterpret_cast<sqlite3_syscall_ptr>(counted_write));
}

}  // namespace

TEST_CASE("every view of format 1 has the same rows after the migration") {
  const Playground playground;
  const fs::path file = copy_old_store(playground);
  const auto before = views_in(file);
  CHECK(before.size() == 14);
  {
    const SQLite::Database old(file.string());
    SQLite::Statement tables(old, "SELECT name FROM sqlite_schema WHERE type = 'table'");
    while (tables.executeStep()) {
      const std::string table = tables.getColumn(0);
      CHECK_MESSAGE(SQLite::Statement(old, "SELECT 1 FROM " + table).executeStep(), table);
    }
  }
  for (const auto& [name, rows] : before) CHECK_MESSAGE(!rows.empty(), name);

  auto store = store_in(playground);
  CHECK(store.integer("PRAGMA user_version") == 3);
  CHECK(store.texts("PRAGMA integrity_check").at(0) == "ok");
  CHECK(store.texts("PRAGMA foreign_key_check").empty());
  CHECK(store.integer("SELECT count(*) FROM intent") == 1);
  check_views_are_kept(before, file);
}

TEST_CASE("every view of format 2 keeps its rows, and the best stays the best") {
  const Playground playground;
  const fs::path file =
      playground.write(".pond/lineage.db", read_file(test_file("cases/stores/version-2-full.db")));
  auto before = views_in(file);
  CHECK(before.size() == 22);
  for (const auto& [name, rows] : before) CHECK_MESSAGE(!rows.empty(), name);

  auto store = store_in(playground);
  CHECK(store.texts("PRAGMA integrity_check").at(0) == "ok");
  CHECK(store.texts("PRAGMA foreign_key_check").empty());
  // A run that relied on Linux moves to a setting of its own, and the tag "best" gets another name.
  const auto after = views_in(file);
  for (const auto& [name, more] :
       {std::pair("settings", 1), {"run_settings", 0}, {"rankings", 0}, {"tags", 0}})
    CHECK(after.at(name).size() == before.extract(name).mapped().size() + more);
  check_views_are_kept(before, file);
  CHECK(store.texts(
            "SELECT run_model FROM run_settings JOIN setting_rules USING (setting) WHERE relies_on_linux") ==
        std::vector<std::string>{"preloaded"});
  CHECK(store.integer("SELECT 1 FROM tags WHERE name = 'my-best'"));

  const auto tried = *store.integer("SELECT setting FROM decisions");
  const auto best = best_node(store, tried);
  CHECK(load_node(store, best.value()).kernel == "fast.cpp");  // which a win over a named rival had displaced
  const Workspace workspace(playground.path());
  const Setting setting = load_setting(store, tried);
  CHECK(setting.has_profile_of(profile_setting(workspace.find_profile("duck"), setting.language)));
}

TEST_CASE("an upgraded store has the tables, columns and indexes of a new one") {
  const auto shape_of = [](const Playground& playground) {
    return store_in(playground)
        .texts(
            "SELECT entry.name || ' ' || coalesce(field.name, '') FROM sqlite_schema AS entry "
            "LEFT JOIN pragma_table_info(entry.name) AS field ORDER BY entry.name, cid");
  };
  for (const char* name : {"version-1-full.db", "version-2-full.db"}) {
    const Playground old;
    old.write(".pond/lineage.db", read_file(test_file("cases/stores") / name));
    CHECK(join(shape_of(old), "\n") == join(shape_of(Playground()), "\n"));
  }
}

TEST_CASE("the migration ranks each compiler and language apart") {
  const Playground playground;
  copy_old_store(playground);
  auto store = store_in(playground);
  CHECK(store.integer("SELECT runs FROM timings WHERE node = 1 AND profile = 'duck'") == 4);
  const auto rankings = store.texts(
      "SELECT printf('%s %s %s: %d', profile, compiler, language, runs) "
      "FROM rankings JOIN settings ON id = setting WHERE node = 1 ORDER BY 1");
  CHECK(join(rankings, "; ") ==
        "duck g++ 12.2.0 C++17: 1; duck g++ 9.3.0 C++14: 1; duck g++ 9.3.0 C++17: 2; local g++ 12.2.0 C++17: "
        "1");
  CHECK(store.integer("SELECT time_ns FROM rankings WHERE runs = 2") == (5'149'304 + 5'147'602) / 2);
  CHECK(store.integer("SELECT min(least_ns <= time_ns AND time_ns <= most_ns) FROM rankings") == 1);
  CHECK(store.integer("SELECT count(*) FROM rankings WHERE node IN (4, 5)") == 0);
}

TEST_CASE("a kill during the migration leaves the store whole") {
  int half_written = 0;
  for (int writes = 0;; writes += 7) {
    const Playground playground;
    const fs::path file = copy_old_store(playground);
    const auto before = views_in(file);
    const std::string bytes = read_file(file);
    const int status = exit_status_of([&] {
      die_after_writes(writes);
      store_in(playground);
      return 0;
    });
    if (status == 0) break;
    REQUIRE(WIFSIGNALED(status));
    half_written += read_file(file) != bytes;
    CHECK(store_in(playground).texts("PRAGMA integrity_check").at(0) == "ok");
    check_views_are_kept(before, file);
  }
  CHECK(half_written >= 3);  // some kills fell among the writes to the store itself, after its journal
}

TEST_CASE("a store of format 1 in a read-only folder can be read, and stays as it is") {
  const Playground playground;
  const fs::path file = copy_old_store(playground);
  const std::string before = read_file(file);
  fs::permissions(playground.path().parent_path(), fs::perms(0755));
  for (const int file_mode : {0444, 0666}) {
    fs::permissions(file, fs::perms(file_mode));
    fs::permissions(file.parent_path(), fs::perms(0555));
    const int status = exit_status_of([&] {
      constexpr uid_t nobody = 65534;
      if (geteuid() == 0 && setuid(nobody) != 0) return 2;  // root may write anywhere
      lineage::Store store(file, lineage::Store::Access::read);
      return load_node(store, 2).message == "sleep less" ? 0 : 3;
    });
    fs::permissions(file.parent_path(), fs::perms(0755));
    CHECK(status == 0);
    CHECK((read_file(file) == before));
  }
}

}  // namespace pond::test
