#include "grammar/language/sexpr.hpp"

#include <algorithm>

#include "core/messages.hpp"
#include "grammar/limits.hpp"
#include "ostend/error.hpp"

namespace ostend::grammar {
namespace {

bool is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

/// Just past the atom that starts at `at`, or npos if its quote is never closed.
std::size_t end_of_atom(std::string_view text, std::size_t at) {
  const char first = text[at];
  if (first != '"' && first != '|') {
    const auto ends = [](char c) {
      return is_space(c) || c == '(' || c == ')' || c == ';' || c == '"';
    };
    return std::find_if(text.begin() + at, text.end(), ends) - text.begin();
  }
  do {
    at = text.find(first, at + 1);
    if (at++ == std::string_view::npos) return std::string_view::npos;
  } while (first == '"' && text.substr(at).starts_with('"'));
  return at;
}

}  // namespace

std::vector<Sexpr> read_sexprs(std::string_view text, const std::string& file, Guard& guard) {
  std::vector<Sexpr> open(1);
  std::size_t line = 1;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (first == ';') {
      end = std::min(text.find('\n', at), text.size());
    } else if (first == '(') {
      if (open.size() > limit::nesting) {
        throw Error({file, line}, past_limit("nesting", limit::nesting, "level"));
      }
      open.push_back({text.substr(at), line});
    } else if (first == ')') {
      if (open.size() == 1) throw Error({file, line}, "this ')' closes nothing");
      Sexpr list = std::move(open.back());
      open.pop_back();
      list.text.remove_suffix(text.size() - end);
      guard.claim_items<Sexpr>();
      open.back().items.push_back(std::move(list));
    } else if (!is_space(first)) {
      end = end_of_atom(text, at);
      if (end == std::string_view::npos) throw Error({file, line}, "this quote is never closed");
      guard.claim_items<Sexpr>();
      open.back().items.push_back({text.substr(at, end - at), line});
    }
    line += std::ranges::count(text.substr(at, end - at), '\n');
  }
  if (open.size() > 1) throw Error({file, open[1].line}, "this '(' is never closed");
  return std::move(open[0].items);
}

}  // namespace ostend::grammar
