#include <SQLiteCpp/Database.h>

#include "lineage/store.hpp"
#include "support/interrupt.hpp"
#include "tests/helpers/playground.hpp"

namespace pond::test {

TEST_CASE("an interrupt ends the wait for a store that another program holds") {
  const Playground playground;
  const auto open_store = [&] {
    return lineage::Store(playground / "lineage.db", lineage::Store::Access::write);
  };
  open_store();
  SQLite::Database holder(playground / "lineage.db", SQLite::OPEN_READWRITE);
  holder.exec("BEGIN EXCLUSIVE");
  const Cancellation interrupt;
  interrupt.request();
  CHECK_THROWS_AS(open_store(), Interrupted);
}

}  // namespace pond::test
