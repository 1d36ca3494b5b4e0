#include "text/values/local_names.hpp"

#include "text/values/resources.hpp"

namespace ostend::text {

std::string local_name(Topic topic, const std::string& code, std::string_view language) {
  switch (topic) {
    case Topic::country: return Resource("region", language)["Countries"][code.c_str()].text();
    case Topic::language: return Resource("lang", language)["Languages"][code.c_str()].text();
    case Topic::subdivision: return {};
    case Topic::currency: break;
  }
  // Its symbol comes first.
  const auto parts = Resource("curr", language)["Currencies"][code.c_str()].children();
  return parts.size() > 1 ? parts[1].text() : "";
}

}  // namespace ostend::text
