#include "remote/listener.hpp"

#include <httplib.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace pond::remote {
namespace {

constexpr const char* loopback_address = "127.0.0.1";

// Why it may come from a web page, or "".
std::string sign_of_web_page(const httplib::Request& request) {
  constexpr const char* extension_schemes[] = {"chrome-extension://", "moz-extension://",
                                               "safari-web-extension://"};
  const std::string origin = request.get_header_value("Origin");
  if (request.has_header("Origin") &&
      std::ranges::none_of(extension_schemes, [&](const char* scheme) { return origin.starts_with(scheme); }))
    return fmt::format("it comes from the web page {}", shortened(origin, 100));
  const std::string host = lower(request.get_header_value("Host"));
  if (const std::string name = host.substr(0, host.find(':'));
      name != "localhost" && name != loopback_address)
    return fmt::format("it is addressed to {}, and not to localhost", shortened(host, 100));
  if (trim(split(lower(request.get_header_value("Content-Type")), ';').front()) != "application/json")
    return "its Content-Type is not application/json";
  return "";
}

void refuse_message(httplib::Response& response, int status, const std::string& reason) {
  log::warning("refused a message: {}", reason);
  response.status = status;
  response.set_content(reason + "\n", "text/plain");
}

void refuse_as_too_large(httplib::Response& response) {
  refuse_message(response, 413,
                 fmt::format("it is larger than the limit of {} MB", Listener::largest_message >> 20));
}

}  // namespace

struct Listener::State {
  Receive receive;
  std::mutex receiving{};
  httplib::Server server{};
  int port = 0;
  std::future<bool> serving{};
  std::atomic<bool> is_stopping = false;

  // The library reads a whole body, of any size, before it finds that there is no handler for it.
  static httplib::Server::HandlerResponse screen(const httplib::Request& request,
                                                 httplib::Response& response) {
    if (request.method != "POST" || request.path != "/") {
      response.status = 404;
    } else if (request.is_multipart_form_data()) {
      refuse_message(response, 403, sign_of_web_page(request));
    } else if (parse_number<uint64_t>(request.get_header_value("Content-Length")) > largest_message) {
      refuse_as_too_large(response);
    } else {
      return httplib::Server::HandlerResponse::Unhandled;
    }
    return httplib::Server::HandlerResponse::Handled;
  }

  void handle(const httplib::Request& request, httplib::Response& response,
              const httplib::ContentReader& read) {
    const std::string sign = sign_of_web_page(request);
    // The pieces come unpacked. A web page's are dropped, but read, so that it gets as far as the reply.
    std::string body;
    size_t size = 0;
    const bool is_whole = read([&](const char* piece, size_t piece_size) {
      size += piece_size;
      if (size > largest_message || is_stopping) return false;
      if (sign.empty()) body.append(piece, piece_size);
      return true;
    });
    if (!sign.empty()) {
      refuse_message(response, 403, sign);
    } else if (size > largest_message) {
      refuse_as_too_large(response);
    } else if (!is_whole) {
      refuse_message(response, 400, "its body is cut short or damaged");
    } else {
      deliver(body, response);
    }
  }

  void deliver(std::string_view body, httplib::Response& response) {
    const std::scoped_lock lock(receiving);
    try {
      receive(body);
    } catch (const InputError& error) {
      refuse_message(response, 400, error.what());
    } catch (const std::exception& error) {
      refuse_message(response, 500, error.what());
    }
  }
};

Listener::Listener(int port, Receive receive) : state_(std::make_unique<State>()) {
  state_->receive = std::move(receive);
  httplib::Server& server = state_->server;
  // The library's default lets two programs share a port, and each would get some of the messages.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_payload_max_length(largest_message);
  server.set_keep_alive_max_count(1);
  // A silent client keeps pond from ending for this long.
  constexpr time_t patience_seconds = 1;
  server.set_keep_alive_timeout(patience_seconds);
  server.set_read_timeout(patience_seconds);
  server.set_pre_routing_handler(State::screen);
  server.Post("/", [this](const httplib::Request& request, httplib::Response& response,
                          const httplib::ContentReader& read) { state_->handle(request, response, read); });
  state_->port = port == 0 ? server.bind_to_any_port(loopback_address) : port;
  if (state_->port < 0 || (port != 0 && !server.bind_to_port(loopback_address, port)))
    throw ToolError("cannot listen on port {}; another program may have it, and --port names another", port);
  state_->serving = std::async(std::launch::async, [&server] { return server.listen_after_bind(); });
}

Listener::~Listener() {
  state_->is_stopping = true;
  // stop() does nothing until the thread has started to serve.
  while (!state_->server.is_running() &&
         state_->serving.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
  }
  state_->server.stop();
}

int Listener::port() const { return state_->port; }

}  // namespace pond::remote
