#include "remote/http.hpp"

#include <arpa/inet.h>
#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "support/interrupt.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond::remote {
namespace {

constexpr size_t largest_reply = size_t{8} << 20;
constexpr int most_redirects = 5;
constexpr int most_retries = 4;
constexpr std::chrono::seconds longest_retry_after(120);

class Url {
 public:
  // The messages leave the URL out, as it may hold a password.
  explicit Url(const std::string& text) {
    if (curl_url_set(handle_.get(), CURLUPART_URL, text.c_str(), CURLU_DEFAULT_SCHEME) != CURLUE_OK)
      throw InputError("the site's URL cannot be read; write it as https://host");
  }

  std::string part(CURLUPart which) const {
    char* text = nullptr;
    curl_url_get(handle_.get(), which, &text, CURLU_NO_DEFAULT_PORT);
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
    return text ? text : "";
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> handle_{curl_url(), curl_url_cleanup};
};

using HeaderList = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

HeaderList list_for_curl(const Headers& headers) {
  // Without "Expect: 100-continue", whose refusal libcurl answers by sending the request again.
  HeaderList list(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const auto& header : headers)
    if (!list || !curl_slist_append(list.get(), header.c_str()))
      throw NotSent("cannot set up libcurl's headers");
  return list;
}

// What an error says, if it is plain text.
std::string plain_words(std::string_view body) {
  body = trim(body);
  return body.empty() || body.find_first_of("<{") == 0 ? "" : fmt::format(" ('{}')", shortened(body, 200));
}

struct Transfer {
  Response response;
  bool connected = false;
  bool too_large = false;
};

size_t take_body(char* data, size_t, size_t size, Transfer* transfer) {
  transfer->too_large = transfer->response.body.size() + size > largest_reply;
  if (transfer->too_large) return 0;
  transfer->response.body.append(data, size);
  return size;
}

size_t take_header(char* data, size_t, size_t size, Transfer* transfer) {
  constexpr std::string_view name = "set-cookie:";
  const std::string_view line(data, size);
  if (lower(line.substr(0, name.size())) == name)
    transfer->response.cookies.emplace_back(trim(line.substr(name.size())));
  return size;
}

int note_connection(Transfer* transfer, char*, char*, int, int) {
  transfer->connected = true;
  return CURL_PREREQFUNC_OK;
}

int abort_if_interrupted(void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  try {
    throw_if_interrupted();
    return 0;
  } catch (const Interrupted&) {
    return 1;
  }
}

void read_response_info(CURL* curl, Response& response) {
  const char* location = nullptr;
  curl_off_t retry_after = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response.status);
  curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
  curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
  response.location = location ? location : "";
  response.retry_after = std::chrono::seconds(retry_after);
}

bool says_server_is_busy(const Response& response) {
  return (response.status == 408 || response.status == 429 || response.status >= 500) &&
         !is_challenge(response.body);
}

}  // namespace

std::string canonical_site(const std::string& url) {
  const Url parsed(url);
  const std::string scheme = parsed.part(CURLUPART_SCHEME), port = parsed.part(CURLUPART_PORT);
  for (const CURLUPart part : {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY, CURLUPART_FRAGMENT})
    if (!parsed.part(part).empty()) throw InputError("the site's URL must hold no name, password or query");
  std::string site = fmt::format("{}://{}{}{}{}", scheme, lower(parsed.part(CURLUPART_HOST)),
                                 port.empty() ? "" : ":", port, parsed.part(CURLUPART_PATH));
  site.erase(site.find_last_not_of('/') + 1);
  if (scheme != "https" && (scheme != "http" || !is_loopback(site)))
    throw InputError("{} is not an https site; plain http is for loopback only", site);
  return site;
}

bool is_loopback(const std::string& site) {
  const std::string host = lower(Url(site).part(CURLUPART_HOST));
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

bool is_challenge(std::string_view body) {
  const std::string text = lower(body);
  return std::ranges::any_of(std::array{"just a moment", "cf-chl", "cf_chl", "checking your browser",
                                        "captcha", "attention required", "人机验证", "安全验证"},
                             [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

std::string url_escaped(const std::string& text) {
  const std::unique_ptr<char, void (*)(void*)> escaped(
      curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())), curl_free);
  if (!escaped) throw NotSent("cannot encode {} bytes for a request", text.size());
  return escaped.get();
}

std::string encode_form(const Form& form) {
  std::string text;
  for (const auto& [name, value] : form)
    text += fmt::format("{}{}={}", text.empty() ? "" : "&", name, url_escaped(value));
  return text;
}

Response Http::exchange(const std::string& url, const std::string* body, const Headers& headers) {
  using namespace std::chrono;
  sleep_for(std::max(nanoseconds(0), next_request_ - steady_clock::now()));
  log::debug("{} {}", body ? "POST" : "GET", url);

  // A new handle has a new connection. On a reused one that dies, libcurl would send the POST again.
  const std::unique_ptr<CURL, void (*)(CURL*)> curl(curl_easy_init(), curl_easy_cleanup);
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode code = curl_easy_setopt(curl.get(), option, value); code != CURLE_OK)
      throw NotSent("cannot set up libcurl: {}", curl_easy_strerror(code));
  };
  Transfer transfer;
  char error[CURL_ERROR_SIZE] = "";
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "pond (a workbench for speed contests)");
  set(CURLOPT_ACCEPT_ENCODING, "");
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});  // HTTP/2 has retries of its own
  set(CURLOPT_TIMEOUT_MS, long{ceil<milliseconds>(pace_.timeout).count()});
  set(CURLOPT_ERRORBUFFER, error);
  set(CURLOPT_WRITEFUNCTION, take_body);
  set(CURLOPT_WRITEDATA, &transfer);
  set(CURLOPT_HEADERFUNCTION, take_header);
  set(CURLOPT_HEADERDATA, &transfer);
  set(CURLOPT_PREREQFUNCTION, note_connection);
  set(CURLOPT_PREREQDATA, &transfer);
  set(CURLOPT_XFERINFOFUNCTION, abort_if_interrupted);
  set(CURLOPT_NOPROGRESS, 0L);
  if (is_loopback(site_)) set(CURLOPT_NOPROXY, "*");  // plain http must not leave the machine
  if (!referer_.empty()) set(CURLOPT_REFERER, referer_.c_str());
  if (const char* bundle = std::getenv("CURL_CA_BUNDLE"); bundle && *bundle) {
    set(CURLOPT_CAINFO, bundle);
    // Debian's libcurl has a folder of certificates built in, and would trust those besides the bundle.
    curl_easy_setopt(curl.get(), CURLOPT_CAPATH, static_cast<const char*>(nullptr));
  }
  const HeaderList header_list = list_for_curl(headers);
  set(CURLOPT_HTTPHEADER, header_list.get());
  if (body) set(CURLOPT_POSTFIELDS, body->c_str());

  const CURLcode code = curl_easy_perform(curl.get());
  next_request_ = steady_clock::now() + pace_.pause;
  throw_if_interrupted();
  const char* cause = *error ? error : curl_easy_strerror(code);
  if (code != CURLE_OK && !transfer.connected) throw NotSent("cannot reach {}: {}", site_, cause);
  if (transfer.too_large) throw ToolError("the reply from {} is larger than {} MB", url, largest_reply >> 20);
  if (code != CURLE_OK) throw Outage("no whole reply from {}: {}", url, cause);
  has_answered_ = true;
  read_response_info(curl.get(), transfer.response);
  return std::move(transfer.response);
}

Response Http::read_once(const std::string& path, const Headers& headers) {
  try {
    Response response = exchange(site_ + path, nullptr, headers);
    for (int redirects = 0; redirects < most_redirects && response.location.starts_with(site_ + "/");
         ++redirects)
      response = exchange(response.location, nullptr, headers);
    return response;
  } catch (const NotSent& error) {
    // A site that has never answered probably has a wrong address, and one that has may be restarting.
    if (!has_answered_) throw;
    throw Outage("{}", error.what());
  }
}

Response Http::get(const std::string& path, const Headers& headers, const BodyCheck& check) {
  for (int retries = 0;; ++retries) {
    std::string trouble;
    std::chrono::seconds retry_after{};
    try {
      Response response = read_once(path, headers);
      if (response.status == 404) return response;
      if (response.status != 200 && !says_server_is_busy(response)) reject(path, response);
      const std::string fault = response.status == 200 ? check(response.body) : "";
      if (response.status == 200 && fault.empty()) return response;
      trouble = fault.empty() ? describe_status(path, response)
                              : fmt::format("cannot read {}{}: {}", site_, path, fault);
      retry_after = response.retry_after;
    } catch (const Outage& outage) {
      trouble = outage.what();
    }
    // This is no Outage, since a caller that waits one out would ask again sooner than the site allows.
    if (retry_after > longest_retry_after) throw ToolError("{}", trouble);
    if (retries == most_retries) throw Outage("{}", trouble);
    const auto delay = std::max<std::chrono::nanoseconds>(retry_after, pace_.pause * (2 << retries));
    log::info("{}; trying again in {:.1f} s", trouble, std::chrono::duration<double>(delay).count());
    sleep_for(delay);
  }
}

Response Http::post(const std::string& path, const std::string& body, const Headers& headers) {
  return exchange(site_ + path, &body, headers);
}

void Http::reject(const std::string& path, const Response& response) const {
  if (!response.location.empty())
    throw ToolError(
        "{}{} redirects to {}, which pond does not follow; if the site has moved, name it with --site", site_,
        path, shortened(response.location, 200));
  if (is_challenge(response.body))
    throw ToolError("{} answers with a challenge that only a browser can pass (HTTP {})", site_,
                    response.status);
  throw ToolError("{}", describe_status(path, response));
}

std::string Http::describe_status(const std::string& path, const Response& response) const {
  const auto wait_s = response.retry_after.count();
  return fmt::format("{}{} answered HTTP {}{}{}", site_, path, response.status, plain_words(response.body),
                     wait_s > 0 ? fmt::format(", and asks for a wait of {} s", wait_s) : "");
}

}  // namespace pond::remote
