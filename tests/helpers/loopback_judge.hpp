// A JudgeDuck on loopback, with the real one's quirks and with faults on request.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace pond::test {

class LoopbackJudge {
 public:
  static constexpr const char* password = "päss w&rd";
  static constexpr const char* cookie = "s3cr3tcookie";

  // Its number is its place in `entries`, from 1.
  struct Entry {
    std::string user;
    std::string code;
    std::string time = "1.5 ms";
    std::string verdict = "Accepted";
    int views_until_final = 0;
    std::string problem = "twice";
    std::string language = "C++17";
  };

  struct Request {
    std::string method;
    std::string path;
    std::string cookie;
    std::string user_agent;
  };

  struct Answer {
    int status = 200;
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers;
    bool dropped = false;  // the connection closes before the body
  };

  // A hook answers in the judge's place. Calling `usual` has the request's effect, and gives the real answer.
  using Hook = std::function<Answer(const Request& request, const std::function<Answer()>& usual)>;

  struct State {
    std::vector<Entry> entries;
    std::vector<Request> requests;
    int posts = 0;     // that it took, to /do_submit
    Entry next{"me"};  // how the next one is judged
    bool expired = false;
    Hook hook;
  };

  // With a certificate and its key, it speaks TLS.
  explicit LoopbackJudge(const std::string& certificate = "", const std::string& key = "");
  ~LoopbackJudge();

  std::string url() const;

  // It waits for the request in hand, if there is one. The state is the caller's until the next request.
  State& state();

 private:
  struct Server;
  std::unique_ptr<Server> server_;
};

}  // namespace pond::test
