// Requests to one site, over libcurl: verified TLS, bounded time and size, and a pause between requests.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

namespace pond::remote {

// "https://host[:port][/path]" in one spelling, without a final slash. Plain http to anything but loopback,
// or a URL with a password, a query or another scheme, is an InputError.
std::string canonical_site(const std::string& url);
bool is_loopback(const std::string& site);

// No connection was made, so the site has seen nothing of the request.
struct NotSent : ToolError {
  using ToolError::ToolError;
};

// The site is down or busy for now: a request broke off, or a read failed each time that it was tried.
struct Outage : ToolError {
  using ToolError::ToolError;
};

struct Pace {
  std::chrono::nanoseconds timeout = std::chrono::seconds(30);      // for one request
  std::chrono::nanoseconds pause = std::chrono::milliseconds(250);  // between two
};

using Form = std::vector<std::pair<std::string, std::string>>;

using Headers = std::vector<std::string>;  // "Name: value"

constexpr const char* json_content = "Content-Type: application/json";

// A browser check or captcha, from a proxy in front of the site.
bool is_challenge(std::string_view body);

std::string url_escaped(const std::string& text);
// "a=1&b=%2B", for a body or a query.
std::string encode_form(const Form& form);

struct Response {
  long status = 0;
  std::string body;
  std::vector<std::string> cookies;  // that it sets
  std::string location;              // where it redirects to
  std::chrono::seconds retry_after{};

  // The server has turned the request down. Status 408 and 499 only say that somebody stopped waiting.
  bool is_refusal() const { return status >= 400 && status < 499 && status != 408; }
};

// Says what is wrong with a body that came with HTTP 200 and is worth asking for again, or else gives "".
using BodyCheck = std::function<std::string(std::string_view body)>;

class Http {
 public:
  // `site` must be canonical. Every request names `referer`, unless that is empty.
  Http(std::string site, Pace pace, std::string referer = "")
      : site_(std::move(site)), pace_(pace), referer_(std::move(referer)) {}

  const std::string& site() const { return site_; }
  const Pace& pace() const { return pace_; }

  // Follows redirects within the site only. After a reply that broke off, a busy server's status or a body
  // that fails the check, it backs off and tries again. Any status but 200 and 404 throws.
  Response get(const std::string& path, const Headers& headers, const BodyCheck& check);
  // Sent at most once, and never redirected. The body is a form unless a header says otherwise.
  Response post(const std::string& path, const std::string& body, const Headers& headers);

  // Throws the ToolError for a status that the caller has no use for.
  [[noreturn]] void reject(const std::string& path, const Response& response) const;

 private:
  Response exchange(const std::string& url, const std::string* body, const Headers& headers);
  Response read_once(const std::string& path, const Headers& headers);
  std::string describe_status(const std::string& path, const Response& response) const;

  std::string site_;
  Pace pace_;
  std::string referer_;

  bool has_answered_ = false;
  std::chrono::steady_clock::time_point next_request_;
};

}  // namespace pond::remote
