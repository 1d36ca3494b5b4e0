// A server for one person on this machine. It knows nothing of tables.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ostend::page {

inline constexpr std::size_t largest_request = 16 << 20;

struct Request {
  bool is_post = false;
  std::string path;  ///< After the secret.
  std::map<std::string, std::string> query;
  std::string body;
};

struct Response {
  std::string body;
  const char* type = "application/json";
  int status = 200;
};

/// Listens on 127.0.0.1. Only requests with its secret, host and origin reach the handler.
class Server {
 public:
  /// Without a response the request waits, and is handled again after each `wake`.
  using Handler = std::function<std::optional<Response>(const Request&)>;

  /// Port 0 is any that is free.
  explicit Server(std::size_t port);
  ~Server();

  const std::string& address() const;

  /// Handles one request at a time, for ever.
  void serve(Handler handler);

  /// For any thread.
  void wake();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ostend::page
