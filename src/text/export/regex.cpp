#include "text/export/regex.hpp"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <algorithm>

#include "core/random.hpp"
#include "core/utf8.hpp"

namespace ostend::text::core {
namespace {

using Kind = Regex::Kind;
using std::string;

constexpr UChar32 last_code = 0x10ffff;

std::vector<Regex> links_of(Regex regex) {
  if (regex.kind == Kind::sequence) return std::move(regex.parts);
  return {std::move(regex)};
}

Regex chain(std::vector<Regex> links) {
  if (links.size() == 1) return std::move(links[0]);
  return {Kind::sequence, std::move(links)};
}

class Printer {
 public:
  explicit Printer(Engine engine) : engine_(engine) {}

  string print(const Regex& regex) {
    const string body = choices(regex);
    return dot_takes_newline_ && engine_ != Engine::postgres ? "(?s)" + body : body;
  }

 private:
  string choices(const Regex& regex) {
    if (regex.kind != Kind::either) return link(regex);
    string out;
    for (const Regex& part : regex.parts) out += (out.empty() ? "" : "|") + choices(part);
    return out;
  }

  string link(const Regex& regex) {
    switch (regex.kind) {
      case Kind::begin: return "^";
      case Kind::end: return engine_ == Engine::python ? "\\Z" : "$";
      case Kind::one_of: return set(regex.chars);
      case Kind::group: return "(" + choices(regex.parts[0]) + ")";
      case Kind::either: return "(?:" + choices(regex) + ")";
      case Kind::repeat: return repetition(regex.parts[0], regex.least, regex.most);
      case Kind::sequence: break;
    }
    string out;
    for (const Regex& part : regex.parts) out += link(part);
    return out;
  }

  string repetition(const Regex& part, int least, int most) {
    // PostgreSQL counts no further.
    constexpr int longest = 255;
    const bool bounded = most != Regex::unbounded;
    if (std::max(least, most) > longest) {
      const int first = std::min(least, longest);
      return repetition(part, first, longest) +
             repetition(part, least - first, bounded ? most - longest : most);
    }
    const bool single = part.kind == Kind::one_of || part.kind == Kind::group;
    const string atom = single ? link(part) : "(?:" + choices(part) + ")";
    if (!bounded)
      return atom + (least == 0 ? "*" : least == 1 ? "+" : fmt::format("{{{},}}", least));
    if (least == most) return fmt::format("{}{{{}}}", atom, least);
    return most == 1 ? atom + "?" : fmt::format("{}{{{},{}}}", atom, least, most);
  }

  string set(const Chars& chars) {
    const Chars rest = all_chars() - chars;
    if (rest.isEmpty()) {
      dot_takes_newline_ = true;
      return ".";
    }
    if (chars.isEmpty()) return "[^\\s\\S]";
    if (chars.size() == 1) {
      // Brackets spare SQL a backslash.
      if (engine_ != Engine::python && chars_of(".$|?*+(){}").containsAll(chars)) {
        return "[" + spell(chars) + "]";
      }
      return escaped(chars.charAt(0), ".$|?*+(){}[]^\\");
    }
    return chars.contains(last_code) ? "[^" + ranges(rest) + "]" : "[" + ranges(chars) + "]";
  }

  string ranges(const Chars& chars) const {
    // A hyphen needs no escape at the end, unless it lies within a range.
    const bool hyphen = chars.contains('-') && !chars.contains(',', '.');
    const Chars rest = hyphen ? chars - chars_of("-") : chars;
    string out;
    for (int range = 0; range < rest.getRangeCount(); ++range) {
      const UChar32 first = rest.getRangeStart(range);
      const UChar32 last = rest.getRangeEnd(range);
      out += escaped(first, "[]^\\");
      if (last > first) out += (last > first + 1 ? "-" : "") + escaped(last, "[]^\\");
    }
    return hyphen ? out + "-" : out;
  }

  string escaped(UChar32 code, std::string_view special) const {
    if (const auto at = std::u32string_view(U"\t\n\r").find(code); at != string::npos) {
      return {'\\', "tnr"[at]};
    }
    const bool hidden = U_GET_GC_MASK(code) & (U_GC_C_MASK | U_GC_M_MASK | U_GC_Z_MASK);
    if (code == ' ' || !hidden) return (chars_of(special).contains(code) ? "\\" : "") + utf8(code);
    if (engine_ == Engine::re2) return fmt::format("\\x{{{:x}}}", code);
    return code > 0xffff ? fmt::format("\\U{:08x}", code) : fmt::format("\\u{:04x}", code);
  }

  Engine engine_;
  bool dot_takes_newline_ = false;
};

}  // namespace

Chars chars_of(std::string_view text) {
  Chars chars;
  for (const char32_t code : from_utf8(text)) chars.add(static_cast<UChar32>(code));
  return chars;
}

Chars all_chars() { return {0, last_code}; }
Chars operator|(Chars a, const Chars& b) { return a.addAll(b); }
Chars operator&(Chars a, const Chars& b) { return a.retainAll(b); }
Chars operator-(Chars a, const Chars& b) { return a.removeAll(b); }

string utf8(char32_t code) { return to_utf8({&code, 1}); }

string spell(const Chars& chars) {
  string text;
  for (int at = 0; at < chars.size(); ++at) text += utf8(chars.charAt(at));
  return text;
}

Regex one_of(const Chars& chars) { return {Kind::one_of, {}, chars}; }
Regex one_of(std::string_view chars) { return one_of(chars_of(chars)); }
Regex digit() { return one_of(Chars('0', '9')); }
Regex digits(int least, int most) { return repeat(digit(), least, most); }
Regex anything() { return repeat(one_of(all_chars())); }

Regex literal(std::string_view text) {
  std::vector<Regex> links;
  for (const char32_t code : from_utf8(text)) {
    links.push_back(one_of(Chars().add(static_cast<UChar32>(code))));
  }
  return chain(std::move(links));
}

Regex operator+(Regex a, const Regex& b) {
  std::vector<Regex> links = links_of(std::move(a));
  std::ranges::move(links_of(b), std::back_inserter(links));
  return chain(std::move(links));
}

Regex operator|(const Regex& a, const Regex& b) {
  Regex both = a.kind == Kind::either ? a : Regex{Kind::either, {a}};
  both.parts.push_back(b);
  return both;
}

Regex either(std::vector<Regex> choices) {
  if (choices.size() == 1) return std::move(choices[0]);
  std::vector<std::pair<Regex, std::vector<Regex>>> by_head;
  bool has_empty = false;
  for (Regex& choice : choices) {
    std::vector<Regex> links = links_of(std::move(choice));
    has_empty |= links.empty();
    if (links.empty()) continue;
    auto same = std::ranges::find_if(by_head, [&](auto& entry) { return entry.first == links[0]; });
    if (same == by_head.end()) same = by_head.insert(same, {links[0], {}});
    links.erase(links.begin());
    same->second.push_back(chain(std::move(links)));
  }
  Regex all{Kind::either};
  for (auto& [head, tails] : by_head) all.parts.push_back(head + either(std::move(tails)));
  if (all.parts.size() <= 1) all = chain(std::move(all.parts));
  return has_empty ? maybe(std::move(all)) : all;
}

Regex repeat(Regex part, int least, int most) {
  if (most == 0 || part == Regex() || (least == 0 && part == one_of(Chars()))) return {};
  if (least == 1 && most == 1) return part;
  if (most == 1 && part.kind == Kind::repeat && part.least <= 1) {
    part.least = 0;
    return part;
  }
  return {Kind::repeat, {std::move(part)}, {}, least, most};
}

bool is_run(const Regex& regex) {
  return regex.kind == Kind::repeat && regex.least == 1 && regex.most == Regex::unbounded &&
         regex.parts[0].kind == Kind::one_of;
}

Chars chars_in(const Regex& regex) {
  Chars chars = regex.chars;
  for (const Regex& part : regex.parts) chars.addAll(chars_in(part));
  return chars;
}

Regex within(Regex regex, const Chars& alphabet) {
  regex.chars.retainAll(alphabet);
  for (Regex& part : regex.parts) part = within(std::move(part), alphabet);
  return regex;
}

Anchored unanchored(Regex regex) {
  std::vector<Regex> links = links_of(std::move(regex));
  const bool begins = !links.empty() && links.front() == text_begin;
  const bool ends = !links.empty() && links.back() == text_end;
  if (ends) links.pop_back();
  if (begins) links.erase(links.begin());
  return {begins, chain(std::move(links)), ends};
}

std::optional<string> as_literal(const Regex& regex) {
  string text;
  for (const Regex& link : links_of(regex)) {
    if (link.kind != Kind::one_of || link.chars.size() != 1) return {};
    text += spell(link.chars);
  }
  return text;
}

string instance(const Regex& regex, Random& random) {
  if (regex.kind == Kind::either) return instance(random.pick(regex.parts), random);
  if (regex.kind == Kind::one_of) {
    const Chars typed = regex.chars & Chars(' ', '~');
    const Chars& chars = typed.isEmpty() ? regex.chars : typed;
    const int among = random.chance(0.4) ? std::min(chars.size(), 3) : chars.size();
    return utf8(chars.charAt(static_cast<int>(random.below(among))));
  }
  const int most = regex.most == Regex::unbounded ? regex.least + 5 : regex.most;
  string text;
  for (auto left = regex.kind == Kind::repeat ? random.between(regex.least, most) : 1; left > 0;
       --left) {
    for (const Regex& part : regex.parts) text += instance(part, random);
  }
  return text;
}

string print(const Regex& regex, Engine engine) { return Printer(engine).print(regex); }

}  // namespace ostend::text::core
