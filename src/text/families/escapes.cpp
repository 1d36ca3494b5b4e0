// Escapes: those of the web, both ways.

#include "text/values/escapes.hpp"

#include <absl/strings/escaping.h>

#include "core/utf8.hpp"
#include "text/families/family.hpp"
#include "text/learning/support.hpp"

namespace ostend::text::families {
namespace {

using std::string_view;

bool decode_json(const Step&, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  return append_json_decoded(value.text, out) && interpreter.made(out, value);
}

bool encode_base64(const Step&, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  absl::Base64Escape({value.text.data(), value.text.size()}, &out);
  return interpreter.made(out, value);
}

/// Bytes that are not text have no place in a cell.
bool decode_base64(const Step&, Value& value, Interpreter& interpreter) {
  std::string& out = interpreter.buffer();
  return absl::Base64Unescape({value.text.data(), value.text.size()}, &out) && is_utf8(out) &&
         out.find('\0') == npos && interpreter.made(out, value);
}

// For export

void lower_encode_html(const Step&, Lowered& value, Lowering&) {
  for (const std::string_view sign : {"&", "<", ">", "\""}) {
    std::string entity;
    append_html_encoded(sign, entity);
    value.value = replace(value.value, core::literal(sign), entity);
  }
}

constexpr auto table = std::to_array<Operator>({
    {"decode_url", R::rewrite, 4, takes<>, rewrite_plainly<append_url_decoded>},
    {"decode_html", R::rewrite, 4, takes<>, rewrite_plainly<append_html_decoded>},
    {"decode_json", R::rewrite, 4, takes<>, decode_json},
    {"decode_base64", R::rewrite, 8, takes<>, decode_base64},
    {"encode_url", R::rewrite, 4, takes<>, rewrite_plainly<append_url_encoded>},
    {"encode_html", R::rewrite, 4, takes<>, rewrite_plainly<append_html_encoded>,
     lower_encode_html},
    {"encode_base64", R::rewrite, 8, takes<>, encode_base64},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const auto& [sign, name] :
         {std::pair{'%', "decode_url"}, {'&', "decode_html"}, {'\\', "decode_json"}}) {
      if (spec_.any_cell([escape = sign](string_view cell) { return cell.find(escape) != npos; })) {
        catalogue_.add(Section::rewrites, on_text(name));
      }
    }
  }

  void meet(const Arrival& arrival) override {
    if (!spec_.computes || !arrival.is_open || arrival.bits > a_cell) return;
    const std::vector<std::optional<Value>> texts = enumerator_.values_of(arrival.node);
    for (const char* name : {"encode_url", "encode_html", "encode_base64", "decode_base64"}) {
      const Steps steps{on_text(name)};
      const bool changes = std::ranges::any_of(texts, [&](const std::optional<Value>& value) {
        return value && text_after(steps, value) != value->text;
      });
      if (changes && is_supported(spec_, steps, texts)) enumerator_.derive(arrival.node, steps);
    }
  }
};

}  // namespace

const Family escapes{table, make<Proposals>};

}  // namespace ostend::text::families
