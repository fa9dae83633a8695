#include "workflow/setup/listen.hpp"

#include <httplib.h>

#include "remote/listener.hpp"
#include "tests/helpers/packages.hpp"

namespace pond::test {
namespace {

Json companion_message(const std::string& name, const std::string& url = "https://judge.example/1/A") {
  const Json test = Json::object({{"input", "1 2\n"}, {"output", "3\n"}});
  return Json::object({{"name", name},
                       {"url", url},
                       {"timeLimit", 1500},
                       {"memoryLimit", 64},
                       {"tests", Json::array().push(test).push(test)}});
}

}  // namespace

TEST_CASE("Competitive Companion's message becomes a problem with its samples and limits") {
  const Playground playground;
  const Workspace workspace(playground.path());
  const std::string title = "A. \"两数\" Sum\\\n#\x7f";
  CHECK(receive_problem(workspace, companion_message(title).dump()).id == "a-两数-sum");
  const Problem problem = workspace.find_problem("a-两数-sum");
  CHECK(problem.title.starts_with("A. \"两数\" Sum\\"));
  CHECK(problem.profile == "local");
  CHECK(problem.limits.time_ns == 1'500'000'000);
  CHECK(problem.limits.memory_bytes == 64 << 20);
  CHECK(read_file(problem.cases.at(1).answer) == "3\n");

  const Json interactive = companion_message("B", "https://judge.example/1/B").set("interactive", true);
  CHECK(workspace.find_problem(receive_problem(workspace, interactive.dump()).id).interactor);
}

TEST_CASE("a limit of 0 in Competitive Companion's message stands for the default") {
  const Playground playground;
  const Workspace workspace(playground.path());
  const Json message = companion_message("Zero").set("timeLimit", 0).set("memoryLimit", 0);
  const Problem problem = workspace.find_problem(receive_problem(workspace, message.dump()).id);
  CHECK(problem.limits == Limits());
  CHECK(problem.cases.size() == 2);
}

TEST_CASE("Competitive Companion's message names the input file and the output file") {
  const Playground playground;
  const Workspace workspace(playground.path());
  const auto file = [](const char* name) { return Json::object({{"type", "file"}, {"fileName", name}}); };
  const auto receive = [&](const std::string& name, const Json& input, const Json& output) {
    const Json message = companion_message(name).set("input", input).set("output", output);
    return workspace.find_problem(receive_problem(workspace, message.dump()).id);
  };
  const Problem both = receive("Both", file("a \"b\".in"), file("a.out"));
  CHECK(both.input_file == "a \"b\".in");
  CHECK(both.output_file == "a.out");
  CHECK(receive("One", file("a.in"), Json::object({{"type", "stdout"}})).output_file.empty());
  CHECK(receive("Any", Json::object({{"type", "regex"}, {"pattern", "a.*"}}), file("a.out"))
            .input_file.empty());
  CHECK_CONTAINS(error_of([&] { receive("Up", file("../a.in"), file("a.out")); }), "a plain name");
  CHECK(!fs::exists(playground / "solutions/up"));
}

TEST_CASE("a received problem overwrites nothing, and stays in solutions/") {
  const Playground playground;
  const Workspace workspace(playground.path());
  const auto receive = [&](const Json& message) { return receive_problem(workspace, message.dump()); };
  receive(companion_message("Sum"));
  playground.write("solutions/sum/tests/1.in", "mine");
  CHECK_FALSE(receive(companion_message("Sum")).is_new);
  CHECK(receive(companion_message("Sum", "https://judge.example/2/A")).id == "sum-2");
  CHECK(read_file(playground / "solutions/sum/tests/1.in") == "mine");

  const std::pair<std::string, std::string> ids[] = {{"../../up", "up"},
                                                     {"..", "problem"},
                                                     {"common", "common-2"},
                                                     {"mmmf4k", "mmmf4k-2"},
                                                     {std::string(999, 'x'), std::string(60, 'x')}};
  for (const auto& [name, id] : ids)
    CHECK(receive(companion_message(name)).folder == playground / "solutions" / id);
}

TEST_CASE("the listener takes an extension's messages, and refuses a web page's") {
  const Playground playground;
  const Workspace workspace(playground.path());
  const remote::Listener listener(0, [&](std::string_view message) { receive_problem(workspace, message); });
  httplib::Client client("127.0.0.1", listener.port());
  client.set_read_timeout(60);
  const auto status = [&](const httplib::Headers& headers, const std::string& body,
                          const char* type = "application/json") {
    const auto reply = client.Post("/", headers, body, type);
    return reply ? reply->status : 0;
  };
  const std::string message = companion_message("Sum").dump();
  CHECK(status({{"Origin", "https://page.example"}}, message) == 403);
  CHECK(status({{"Origin", "null"}}, message) == 403);
  CHECK(status({{"Host", "page.example"}}, message) == 403);
  CHECK(status({}, message, "text/plain") == 403);
  CHECK(status({}, "{") == 400);
  CHECK(status({}, companion_message("Sum").set("timeLimit", -1).dump()) == 400);
  CHECK(entries_of(playground.path()).empty());

  CHECK(status({{"Origin", "moz-extension://0123"}}, message) == 200);
  CHECK(status({}, companion_message("B", "https://judge.example/1/B").dump()) == 200);
  CHECK(entries_of(playground / "solutions").size() == 2);
  CHECK_CONTAINS(error_of([&] { const remote::Listener second(listener.port(), {}); }),
                 "cannot listen on port");
}

TEST_CASE("the listener stops reading a body at its limit, whether that is chunked or compressed") {
  int received = 0;
  const remote::Listener listener(0, [&](std::string_view) { ++received; });
  const std::string block(1 << 20, ' ');
  constexpr size_t offered_bytes = 4 * remote::Listener::largest_message;
  for (const char* path : {"/", "/elsewhere"}) {
    size_t sent = 0;
    const auto send = [&](size_t, httplib::DataSink& sink) {
      sent += block.size();
      if (sent >= offered_bytes) sink.done();
      return sent >= offered_bytes || sink.write(block.data(), block.size());
    };
    httplib::Client("127.0.0.1", listener.port()).Post(path, send, "application/json");
    CHECK(sent < offered_bytes);
  }
  httplib::Client client("127.0.0.1", listener.port());
  client.set_compress(true);
  const auto reply =
      client.Post("/", std::string(remote::Listener::largest_message + 1, ' '), "application/json");
  CHECK((!reply || reply->status == 413));
  CHECK(received == 0);
}

}  // namespace pond::test
