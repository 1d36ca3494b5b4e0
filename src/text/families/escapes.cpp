// Escapes: undoing those of the web.

#include "text/values/escapes.hpp"
#include "text/families/family.hpp"

namespace ostend::text::families {
namespace {

using std::string_view;

constexpr auto table = std::to_array<Operator>({
    {"decode_url", R::rewrite, 4, takes<>, rewrite_plainly<append_url_decoded>},
    {"decode_html", R::rewrite, 4, takes<>, rewrite_plainly<append_html_decoded>},
});

class Proposals final : public Proposer {
 public:
  explicit Proposals(Enumerator& enumerator) : Proposer(enumerator) {
    for (const auto& [sign, name] : {std::pair{'%', "decode_url"}, {'&', "decode_html"}}) {
      if (lesson_.any_cell(
              [escape = sign](string_view cell) { return cell.find(escape) != npos; })) {
        catalogue_.add(Section::rewrites, on_text(name));
      }
    }
  }
};

}  // namespace

const Family escapes{table, make<Proposals>};

}  // namespace ostend::text::families
