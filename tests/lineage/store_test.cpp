#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "lineage/queries.hpp"
#include "tests/helpers/recording.hpp"

namespace pond::test {
namespace {

pid_t fork_writer(const std::function<void()>& work) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child > 0) return child;
  try {
    work();
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    _exit(1);
  }
  _exit(0);
}

int status_of_writer(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

void check_store_is_sound(lineage::Store& store) {
  CHECK(store.texts("PRAGMA integrity_check").at(0) == "ok");
  CHECK(store.texts("PRAGMA foreign_key_check").empty());
  CHECK_NOTHROW(store.run("INSERT INTO passage_index (passage_index, rank) VALUES ('integrity-check', 1)"));
  CHECK(store.integer("SELECT count(*) FROM node") == store.integer("SELECT count(*) FROM timing"));
}

void check_store_is_refused(const Playground& playground, const char* cause) {
  const std::string before = read_file(playground / ".pond/lineage.db");
  playground.write("a.cpp", "int a;\n");
  playground.write("p/1.in", "");
  playground.write("p/1.out", "");
  for (const auto& command : {std::vector<std::string>{"log"}, {"import", "a.cpp", "-p", "p"}}) {
    const Reply reply = playground.pond(command);
    CHECK(reply.code == 2);
    CHECK_CONTAINS(reply.err, ".pond/lineage.db");
    CHECK_CONTAINS(reply.err, cause);
  }
  CHECK((read_file(playground / ".pond/lineage.db") == before));
}

}  // namespace

TEST_CASE("16 processes that write to a new store at once lose nothing") {
  const Playground playground;
  Pipe start;
  std::vector<pid_t> writers(16);
  for (int number = 0; pid_t & writer : writers)
    writer = fork_writer([&, id = number++] {
      start.write_end = Fd();
      if (char byte = 0; read(start.read_end.get(), &byte, 1) != 0) return;
      for (int i = 0; i < 5; ++i) {
        auto store = store_in(playground);
        add_judged(store, fmt::format("int a{}_{};", id, i), official_run(100));
      }
    });
  start.write_end = Fd();
  for (const pid_t writer : writers) CHECK(status_of_writer(writer) == 0);
  auto store = store_in(playground);
  CHECK(store.integer("SELECT count(*) FROM runs") == 80);
  check_store_is_sound(store);
}

TEST_CASE("200 kills during writes lose no acknowledged run") {
  const Playground playground;
  std::mt19937 random(5);
  std::vector<std::string> acknowledged;
  int torn = 0;
  for (int round = 0; round < 200; ++round) {
    const auto name = [&](size_t i) { return fmt::format("run {} of round {}", i, round); };
    Pipe receipts;
    const pid_t writer = fork_writer([&] {
      auto store = store_in(playground);
      for (size_t i = 0;; ++i) {
        add_judged(store, "int a; // " + name(i), official_run(100), {}, name(i));
        receipts.write_end.write_all("+", "a receipt");
      }
    });
    receipts.write_end = Fd();
    size_t count = 0;
    for (char byte = 0; read(receipts.read_end.get(), &byte, 1) == 1;) {
      acknowledged.push_back(name(count));
      if (count++ > 0) continue;
      usleep(random() % 5000);
      kill(writer, SIGKILL);
    }
    REQUIRE(WIFSIGNALED(status_of_writer(writer)));
    torn += fs::exists(playground / ".pond/lineage.db-journal");
  }
  CHECK(torn > 20);  // the kills did land inside transactions
  auto store = store_in(playground);
  const auto stored = store.texts("SELECT message FROM runs ORDER BY message");
  std::ranges::sort(acknowledged);
  CHECK(std::ranges::includes(stored, acknowledged));
  check_store_is_sound(store);
}

TEST_CASE("a store that cannot be used is named and left as it is") {
  const Playground playground;
  const fs::path file = playground / ".pond/lineage.db";
  SUBCASE("newer") {
    store_in(playground).run("PRAGMA user_version = 999");
    check_store_is_refused(playground, "newer pond");
  }
  SUBCASE("not a database") {
    playground.write(".pond/lineage.db", std::string(5000, 'x'));
    check_store_is_refused(playground, "corrupt");
  }
  SUBCASE("cut short") {
    store_in(playground);
    fs::resize_file(file, 10000);
    check_store_is_refused(playground, "corrupt");
  }
  SUBCASE("another program's") {
    store_in(playground).run("PRAGMA application_id = 7");
    check_store_is_refused(playground, "not pond's");
  }
}

TEST_CASE("reading makes no store") {
  const Playground playground;
  CHECK(playground.pond_json({"log"}).dump() == "[]");
  CHECK(playground.pond_json({"search", "x"}).dump() == "[]");
  CHECK(playground.pond({"show", "@1"}).code == 2);
  CHECK(entries_of(playground.path()).empty());
}

TEST_CASE("a store written at version 1 still opens") {
  const Playground playground;
  playground.write(".pond/lineage.db", read_file(test_file("cases/stores/version-1.db")));
  const Json node = playground.pond_json({"show", "@champion"});
  CHECK(node["verdict"].text() == "Accepted");
  CHECK(node["message"].text() == "展开 the loop");
  CHECK(ids_in(node["chain"]) == "2 1 4");
  const Json rival = playground.pond_json({"show", "duck:20"});
  CHECK(rival["remote"]["time_ns"].integer() == 92'400);
  CHECK(rival["cites"].items().size() == 2);
  CHECK(ids_in(playground.pond_json({"search", "too slow"})) == "5");
}

TEST_CASE("random edges never close a cycle, and the log keeps children above parents") {
  const Playground playground;
  auto store = store_in(playground);
  constexpr int size = 30;
  bool descends[size + 1][size + 1] = {};
  std::mt19937 random(1);
  store.write([&] {
    for (int i = 1; i <= size; ++i) {
      add_judged(store, fmt::format("int a{};", i), official_run(i));
      descends[i][i] = true;
    }
    for (int step = 0; step < 150; ++step) {
      const int child = 1 + random() % size, parent = 1 + random() % size;
      const bool linked = link(store, child, parent, lineage::EdgeKind::cited);
      REQUIRE(linked == !descends[parent][child]);
      for (auto& row : descends)
        for (int i = 1; i <= size; ++i) row[i] |= linked && row[child] && descends[parent][i];
    }
  });
  const auto order = log_page(store, lineage::LogFilter(), size);
  for (int i = 0; i < size; ++i) {
    auto ancestors = order, descendants = order;
    std::erase_if(ancestors, [&](auto other) { return !descends[order[i]][other]; });
    std::erase_if(descendants, [&](auto other) { return !descends[other][order[i]]; });
    CHECK(ancestors.front() == order[i]);
    CHECK((log_page(store, lineage::LogFilter{.ancestors_of = order[i]}, size) == ancestors));
    CHECK((log_page(store, lineage::LogFilter{.descendants_of = order[i]}, size) == descendants));
  }
}

}  // namespace pond::test
