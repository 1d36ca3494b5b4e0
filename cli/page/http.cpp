#include "http.hpp"

#include <event2/buffer.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/keyvalq_struct.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <random>
#include <utility>
#include <vector>

#include "core/files.hpp"
#include "ostend/error.hpp"

namespace ostend::page {
namespace {

constexpr std::size_t largest_headers = 64 << 10;
constexpr std::size_t most_waiting = 64;
constexpr int idle_seconds = 3600;

constexpr const char* policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

template <class Type>
using Owned = std::unique_ptr<Type, void (*)(Type*)>;

std::string make_secret() {
  std::random_device device("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", device(), device(), device(), device());
}

/// In a time that does not depend on where they differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t at = 0; at < secret.size(); ++at) difference |= text[at] ^ secret[at];
  return difference == 0;
}

void send(evhttp_request* request, const Response& response) {
  evkeyvalq* headers = evhttp_request_get_output_headers(request);
  for (const auto& [name, value] : {std::pair{"Content-Type", response.type},
                                    {"Content-Security-Policy", policy},
                                    {"X-Content-Type-Options", "nosniff"},
                                    {"Cross-Origin-Resource-Policy", "same-origin"},
                                    {"Referrer-Policy", "same-origin"},
                                    {"Cache-Control", "no-store"}}) {
    evhttp_add_header(headers, name, value);
  }
  evbuffer_add(evhttp_request_get_output_buffer(request), response.body.data(),
               response.body.size());
  evhttp_send_reply(request, response.status, nullptr, nullptr);
}

}  // namespace

struct Server::State {
  /// Nothing for a request that is not from the page.
  std::optional<Request> admit(evhttp_request* given) const {
    const auto header = [&](const char* name, std::string_view otherwise) {
      const char* value = evhttp_find_header(evhttp_request_get_input_headers(given), name);
      return value != nullptr ? value : otherwise;
    };
    const evhttp_uri* uri = evhttp_request_get_evhttp_uri(given);
    const char* path = evhttp_uri_get_path(uri);
    const std::string origin = "http://" + host;
    if (header("Host", "") != host || header("Origin", origin) != origin || path == nullptr ||
        !starts_with_secret(path, root)) {
      return {};
    }
    Request request{evhttp_request_get_command(given) == EVHTTP_REQ_POST, path + root.size()};
    if (const char* query = evhttp_uri_get_query(uri)) {
      evkeyvalq pairs{};
      evhttp_parse_query_str(query, &pairs);
      for (const evkeyval* pair = pairs.tqh_first; pair != nullptr; pair = pair->next.tqe_next) {
        request.query[pair->key] = pair->value;
      }
      evhttp_clear_headers(&pairs);
    }
    evbuffer* body = evhttp_request_get_input_buffer(given);
    request.body.resize(evbuffer_get_length(body));
    evbuffer_remove(body, request.body.data(), request.body.size());
    return request;
  }

  void receive(evhttp_request* given) {
    std::optional<Request> request = admit(given);
    if (!request) return send(given, {"Use the address that ostend printed.\n", "text/plain", 403});
    handle(given, std::move(*request));
    // Those of closed tabs would wait for ever.
    if (waiting.size() <= most_waiting) return;
    send(waiting.front().first, {"", "text/plain", 503});
    waiting.erase(waiting.begin());
  }

  void handle(evhttp_request* given, Request request) {
    if (const std::optional<Response> response = handler(request)) return send(given, *response);
    waiting.emplace_back(given, std::move(request));
  }

  void handle_waiting() {
    eventfd_t count = 0;
    eventfd_read(bell.descriptor(), &count);
    for (auto& [given, request] : std::exchange(waiting, {})) handle(given, std::move(request));
  }

  Owned<event_base> loop{event_base_new(), event_base_free};
  Owned<evhttp> http{evhttp_new(loop.get()), evhttp_free};
  File bell{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "an event"};
  Owned<event> ringing{nullptr, event_free};
  std::string root = "/" + make_secret() + "/";
  std::string host;
  std::string address;
  Handler handler;
  std::vector<std::pair<evhttp_request*, Request>> waiting;
};

Server::Server(std::size_t port) : state_(std::make_unique<State>()) {
  if (port > UINT16_MAX) throw Error(fmt::format("there is no port {}", port));
  evhttp* http = state_->http.get();
  event_set_log_callback([](int, const char*) {});
  evhttp_bound_socket* bound =
      evhttp_bind_socket_with_handle(http, "127.0.0.1", static_cast<std::uint16_t>(port));
  if (bound == nullptr) fail_to("listen", fmt::format("port {}", port));
  const int socket = evhttp_bound_socket_get_fd(bound);
  const int on = 1;
  setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  sockaddr_in own{};
  socklen_t size = sizeof own;
  getsockname(socket, reinterpret_cast<sockaddr*>(&own), &size);
  state_->host = fmt::format("127.0.0.1:{}", ntohs(own.sin_port));
  state_->address = "http://" + state_->host + state_->root;

  evhttp_set_allowed_methods(http, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
  evhttp_set_max_headers_size(http, largest_headers);
  evhttp_set_max_body_size(http, largest_request);
  evhttp_set_timeout(http, idle_seconds);
  evhttp_set_gencb(
      http,
      [](evhttp_request* request, void* state) { static_cast<State*>(state)->receive(request); },
      state_.get());
  state_->ringing.reset(event_new(
      state_->loop.get(), state_->bell.descriptor(), EV_READ | EV_PERSIST,
      [](evutil_socket_t, short, void* state) { static_cast<State*>(state)->handle_waiting(); },
      state_.get()));
  event_add(state_->ringing.get(), nullptr);
}

Server::~Server() = default;

const std::string& Server::address() const { return state_->address; }

void Server::serve(Handler handler) {
  state_->handler = std::move(handler);
  event_base_dispatch(state_->loop.get());
}

void Server::wake() { eventfd_write(state_->bell.descriptor(), 1); }

}  // namespace ostend::page
