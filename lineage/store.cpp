#include "lineage/store.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Column.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <thread>

#include "lineage/schema.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond::lineage {
namespace {

constexpr int pond_application_id = 0x706F6E64;  // "pond"
constexpr size_t query_result_limit = size_t{256} << 20;

[[noreturn]] void throw_damaged(const fs::path& file, std::string_view cause) {
  throw InputError(
      "the store {} is corrupt ({}) and was left as it is; restore a copy, try `sqlite3 FILE .recover`, or "
      "move it away to start again",
      display_path(file), cause);
}

// Runs `action`, and turns SQLite's failures into ours.
template <class Action>
auto guarded(const fs::path& file, const Action& action) {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    throw_if_interrupted();
    const int code = error.getErrorCode() & 0xFF;
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) throw_damaged(file, error.what());
    throw ToolError("cannot use the store {}: {}", display_path(file), error.what());
  }
}

// A change needs the folder too, for the journal.
bool can_change(const fs::path& file) {
  return access(file.c_str(), W_OK) == 0 && access(file.parent_path().c_str(), W_OK) == 0;
}

void bind_parameter(SQLite::Statement& statement, int index, const Parameter& parameter) {
  const auto& value = parameter.value;
  if (const auto* integer = std::get_if<int64_t>(&value)) {
    statement.bind(index, *integer);
  } else if (const auto* number = std::get_if<double>(&value)) {
    statement.bind(index, *number);
  } else if (const auto* text = std::get_if<std::string_view>(&value)) {
    statement.bind(index, std::string(*text));
  } else if (const auto* bytes = std::get_if<Bytes>(&value)) {  // a null pointer would bind NULL
    statement.bind(index, bytes->data.empty() ? "" : bytes->data.data(), bytes->data.size());
  } else {
    statement.bind(index);
  }
}

QueryResult::Value column_value(const SQLite::Column& column) {
  if (column.isNull()) return {};
  if (column.isInteger()) return column.getInt64();
  if (column.isFloat()) return column.getDouble();
  return column.getString();
}

// With an argument, a pragma sets a value, unless that argument only says what to describe. Without one it
// reads the value, except for the few that are commands.
bool pragma_only_reads(const std::string& name, bool has_argument) {
  constexpr std::string_view descriptions[] = {
      "table_info", "table_xinfo",      "table_list",        "index_info",      "index_xinfo",
      "index_list", "foreign_key_list", "foreign_key_check", "integrity_check", "quick_check"};
  constexpr std::string_view commands[] = {"optimize", "incremental_vacuum", "shrink_memory",
                                           "wal_checkpoint"};
  return has_argument ? std::ranges::count(descriptions, name) > 0 : std::ranges::count(commands, name) == 0;
}

bool blames_query(int error_code) {
  constexpr int faults[] = {SQLITE_ERROR, SQLITE_TOOBIG, SQLITE_MISMATCH,
                            SQLITE_RANGE, SQLITE_AUTH,   SQLITE_CONSTRAINT};
  return std::ranges::count(faults, error_code & 0xFF) > 0;
}

// To SQLite, these change no content, yet they open files or alter the connection.
int refuse_side_effects(void*, int action, const char* name, const char* argument, const char*, const char*) {
  if (action == SQLITE_PRAGMA)
    return pragma_only_reads(lower(name), argument != nullptr) ? SQLITE_OK : SQLITE_DENY;
  const bool refused = action == SQLITE_ATTACH || action == SQLITE_TRANSACTION || action == SQLITE_SAVEPOINT;
  return refused ? SQLITE_DENY : SQLITE_OK;
}

int stop_if_interrupted(void*) {
  try {
    throw_if_interrupted();
    return 0;
  } catch (const Interrupted&) {
    return 1;
  }
}

// SQLite calls this while another program holds the store's lock, and tries again if it returns 1.
int wait_for_lock(void*, int attempts) {
  constexpr std::chrono::milliseconds pause(10);
  if (stop_if_interrupted(nullptr) != 0 || attempts * pause >= std::chrono::minutes(1)) return 0;
  if (attempts * pause == std::chrono::seconds(2))
    log::info("waiting for another program that is using the store");
  std::this_thread::sleep_for(pause);
  return 1;
}

// SQLiteCpp would run the first of several statements and drop the rest without a word.
void check_single_query(sqlite3* handle, const std::string& sql) {
  const char* rest = sql.c_str();
  int statements = 0;
  while (*rest) {
    sqlite3_stmt* statement = nullptr;
    const int code = sqlite3_prepare_v2(handle, rest, -1, &statement, &rest);
    // The authorizer has ruled on a pragma. SQLite itself takes even the reading of journal_mode for a write.
    const bool is_pragma = statement && lower(trim(sqlite3_sql(statement))).starts_with("pragma");
    const bool writes = code == SQLITE_AUTH || (statement && !is_pragma && !sqlite3_stmt_readonly(statement));
    if (code != SQLITE_OK && !writes) throw SQLite::Exception(handle, code);
    statements += statement != nullptr;
    sqlite3_finalize(statement);
    if (writes) throw InputError("queries are read-only, and this one is not");
  }
  if (statements != 1) throw InputError("give one SQL statement, not {}", statements);
}

QueryResult collect_rows(SQLite::Statement& statement) {
  QueryResult result;
  const int width = statement.getColumnCount();
  for (int i = 0; i < width; ++i) result.columns.emplace_back(statement.getColumnName(i));
  for (size_t size = 0; statement.executeStep();) {
    auto& row = result.rows.emplace_back();
    for (int i = 0; i < width; ++i) {
      row.push_back(column_value(statement.getColumn(i)));
      size += 4 * sizeof(QueryResult::Value) + statement.getColumn(i).getBytes();
    }
    if (size > query_result_limit)
      throw InputError("the result needs more than {} MB; add a LIMIT", query_result_limit >> 20);
  }
  return result;
}

}  // namespace

std::string Row::text() { return statement_.getColumn(column_++).getString(); }

std::optional<int64_t> Row::maybe_integer() {
  const auto column = statement_.getColumn(column_++);
  return column.isNull() ? std::nullopt : std::optional(column.getInt64());
}

std::optional<double> Row::maybe_number() {
  const auto column = statement_.getColumn(column_++);
  return column.isNull() ? std::nullopt : std::optional(column.getDouble());
}

struct Store::State {
  fs::path file;
  SQLite::Database database;
  std::map<std::string, SQLite::Statement, std::less<>> statements;
};

Store::Store(const fs::path& file, Access access) {
  if (access == Access::write) {
    std::error_code error;
    fs::create_directories(file.parent_path(), error);
    if (error) throw ToolError("cannot make {}: {}", display_path(file.parent_path()), error.message());
  }
  guarded(file, [&] {
    // A reader needs write access too, to undo what a killed writer left.
    const bool on_disk = access == Access::write || fs::exists(file);
    const std::string name = on_disk ? file.string() : ":memory:";
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    state_ = std::make_unique<State>(file, SQLite::Database(name, flags));
    sqlite3_busy_handler(state_->database.getHandle(), wait_for_lock, nullptr);
    // A commit is the removal of the journal, which only this level syncs to the disk.
    state_->database.exec("PRAGMA synchronous = EXTRA");
    if (version() < store_format) {
      if (access == Access::read && on_disk && !can_change(file)) work_on_copy();
      migrate();
    }
    state_->database.exec("PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY");
  });
}

Store::Store(Store&&) noexcept = default;
Store::~Store() = default;

size_t Store::version() {
  size_t found = 0;
  read([&] {
    found = *integer("PRAGMA user_version");
    const bool ours = integer("PRAGMA application_id") == pond_application_id && found > 0;
    if (found > store_format)
      throw InputError(
          "the store {} was written by a newer pond (schema version {}; this one reads up to {}) and was "
          "left as it is; upgrade pond",
          display_path(state_->file), found, store_format);
    if (!ours && (found > 0 || integer("SELECT 1 FROM sqlite_schema")))
      throw_damaged(state_->file, "it is a database, but not pond's");
  });
  return found;
}

void Store::work_on_copy() {
  SQLite::Database copy(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX);
  SQLite::Backup(copy, state_->database).executeStep();
  state_ = std::make_unique<State>(state_->file, std::move(copy));
}

void Store::migrate() {
  state_->database.exec(
      "PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON; PRAGMA temp_store = MEMORY");
  write([&] {
    // Read again under the lock: another process may have got here first.
    for (size_t format = version(); format > 0 && format < store_format; ++format)
      state_->database.exec(upgrades[format - 1]);
    state_->database.exec(schema);
    state_->database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      pond_application_id, store_format));
  });
}

void Store::scan(std::string_view sql, Parameters parameters, const std::function<bool(Row&)>& visit) {
  guarded(state_->file, [&] {
    auto found = state_->statements.find(sql);
    if (found == state_->statements.end())
      found = state_->statements.try_emplace(std::string(sql), state_->database, std::string(sql)).first;
    // A statement holds its lock until it is reset.
    const auto reset = [](SQLite::Statement* used) { used->tryReset(); };
    const std::unique_ptr<SQLite::Statement, decltype(reset)> statement(&found->second);
    int index = 0;
    for (const auto& parameter : parameters) bind_parameter(*statement, ++index, parameter);
    while (statement->executeStep())
      if (Row row(*statement); !visit(row)) break;
  });
}

int64_t Store::run(std::string_view sql, Parameters parameters) {
  scan(sql, parameters, [](Row&) { return true; });
  return state_->database.getChanges();
}

int64_t Store::insert(std::string_view sql, Parameters parameters) {
  run(sql, parameters);
  return state_->database.getLastInsertRowid();
}

std::optional<int64_t> Store::integer(std::string_view sql, Parameters parameters) {
  return first(sql, parameters, [](Row& row) { return row.maybe_integer(); }).value_or(std::nullopt);
}

std::vector<int64_t> Store::integers(std::string_view sql, Parameters parameters) {
  return all(sql, parameters, [](Row& row) { return row.integer(); });
}

std::vector<std::string> Store::texts(std::string_view sql, Parameters parameters) {
  return all(sql, parameters, [](Row& row) { return row.text(); });
}

QueryResult Store::query_read_only(const std::string& sql) {
  sqlite3* handle = state_->database.getHandle();
  const auto lift_guards = [](sqlite3* guarded_handle) {
    sqlite3_set_authorizer(guarded_handle, nullptr, nullptr);
    sqlite3_progress_handler(guarded_handle, 0, nullptr, nullptr);
  };
  const std::unique_ptr<sqlite3, decltype(lift_guards)> guards(handle);
  sqlite3_set_authorizer(handle, refuse_side_effects, nullptr);
  sqlite3_progress_handler(handle, 100'000, stop_if_interrupted, nullptr);
  return guarded(state_->file, [&] {
    try {
      check_single_query(handle, sql);
      SQLite::Statement statement(state_->database, sql);
      return collect_rows(statement);
    } catch (const SQLite::Exception& error) {
      if (!blames_query(error.getErrorCode())) throw;
      throw InputError("the query failed: {}; `pond sql` alone lists the views", error.what());
    }
  });
}

void Store::transact(const char* begin, const std::function<void()>& work) {
  if (!sqlite3_get_autocommit(state_->database.getHandle())) {
    work();
    return;
  }
  run(begin);
  try {
    work();
    run("COMMIT");
  } catch (...) {
    state_->database.tryExec("ROLLBACK");
    throw;
  }
}

}  // namespace pond::lineage
