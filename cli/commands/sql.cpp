#include "cli/command.hpp"
#include "cli/print/query.hpp"
#include "workflow/history/browse.hpp"

namespace pond {
namespace {

class SqlCommand : public Command {
 public:
  void declare(Options& options) override {
    options.optional_argument("QUERY", query_,
                              "One SQLite query; without it, list the views and their columns");
    options.flag("--csv", csv_, "Print the rows as CSV");
  }

  Outcome run(Workspace& workspace) override {
    return present(query_store(workspace, query_), csv_ ? query_csv : query_table, query_json);
  }

 private:
  std::string query_;
  bool csv_ = false;
};

const Registration<SqlCommand> sql_registration(
    {"sql", Group::history, "Run a read-only query over the store's views",
     "pond sql \"SELECT node, time_ns FROM timings ORDER BY time_ns LIMIT 5\""});

}  // namespace
}  // namespace pond
