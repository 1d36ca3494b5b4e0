#include "table/workbook/format_code.hpp"

#include <absl/strings/ascii.h>
#include <unicode/dtfmtsym.h>
#include <unicode/uloc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

#include "core/utf8.hpp"

namespace ostend::table::workbook {
namespace {

using Kind = Token::Kind;

constexpr std::size_t longest_code = 1024;  // Excel allows 255 characters.
constexpr std::string_view iso_date = "yyyy-mm-dd";

/// From a tag such as `de-de`, or Windows' number for it in hexadecimal.
icu::Locale locale_named(const std::string& name) {
  std::uint32_t number = 0;
  icu::Locale locale(name.c_str());
  if (std::from_chars(name.data(), &name[name.size()], number, 16).ptr == &name[name.size()]) {
    UErrorCode status = U_ZERO_ERROR;
    std::array<char, ULOC_FULLNAME_CAPACITY> id{};
    uloc_getLocaleForLCID(number & 0xFFFF, id.data(), id.size() - 1, &status);
    locale = icu::Locale(id.data());
  }
  // ICU would take the user's language for one that it does not know. And some kinds of English
  // shorten September to four letters, which spreadsheets do not.
  const bool is_foreign =
      *locale.getISO3Language() != 0 && std::string_view(locale.getLanguage()) != "en";
  return is_foreign ? locale : icu::Locale("en_US");
}

/// The names that a token of so many letters shows.
std::vector<std::string> names_of(const Token& token, const std::string& locale, bool beside_day) {
  using Symbols = icu::DateFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(locale_named(locale), status);
  const auto width = token.length == 3                                ? Symbols::ABBREVIATED
                     : token.length == 5 && token.kind == Kind::month ? Symbols::NARROW
                                                                      : Symbols::WIDE;
  const auto context = beside_day ? Symbols::FORMAT : Symbols::STANDALONE;
  std::int32_t count = 0;
  const icu::UnicodeString* found = token.kind == Kind::month
                                        ? symbols.getMonths(count, context, width)
                                        : symbols.getWeekdays(count, context, width);
  std::vector<std::string> names;
  for (const icu::UnicodeString& name : std::span(found, count)) {
    if (!name.isEmpty()) name.toUTF8String(names.emplace_back());
  }
  names.resize(token.kind == Kind::month ? 12 : 7);
  return names;
}

class SectionParser {
 public:
  /// Takes one section from the front of `code`, and leaves its semicolon.
  explicit SectionParser(std::string_view& code) : rest_(code) {
    while (!rest_.empty() && rest_[0] != ';') take_token();
  }

  Section finish() {
    if (!system_format_.empty()) return SectionParser(system_format_).finish();
    if (section_.is_date) {
      settle_date();
    } else {
      settle_number();
    }
    return std::move(section_);
  }

 private:
  Token& add(Kind kind, std::string_view text = "") {
    section_.is_date |= kind >= Kind::year;
    return section_.tokens.emplace_back(Token{kind, std::string(text)});
  }

  bool take_word(std::string_view word) {
    const auto same = [](char a, char b) { return absl::ascii_tolower(a) == b; };
    if (!std::ranges::equal(rest_.substr(0, word.size()), word, same)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  std::string_view take_character() {
    std::size_t length = 0;
    if (!rest_.empty()) next_code_point(rest_, length);
    const std::string_view character = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return character;
  }

  std::string_view take_until(char end) {
    const std::string_view taken = rest_.substr(0, rest_.find(end));
    rest_.remove_prefix(std::min(taken.size() + 1, rest_.size()));
    return taken;
  }

  int count_more(std::string_view letter) {
    int count = 0;
    while (take_word(letter)) ++count;
    return count;
  }

  bool follows(Kind kind) const {
    return !section_.tokens.empty() && section_.tokens.back().kind == kind;
  }

  void take_token() {
    const std::string written(rest_.substr(0, 3));
    if (take_word("general")) {
      add(Kind::general);
    } else if (take_word("am/pm")) {
      add(Kind::meridiem).names = {"AM", "PM"};
    } else if (take_word("a/p")) {
      add(Kind::meridiem).names = {written.substr(0, 1), written.substr(2)};
    } else if (take_word("e+") || take_word("e-")) {
      add(Kind::exponent, written.substr(0, 2));
    } else if (take_word("aaa")) {
      add(Kind::weekday).length = 3 + count_more("a");
    } else if (section_.is_date && take_word(".0")) {
      add(Kind::subsecond).length = std::min(1 + count_more("0"), 3);
    } else {
      take_sign(take_character());
    }
  }

  void take_sign(std::string_view sign) {
    const char letter = absl::ascii_tolower(sign[0]);
    const auto add_run = [&](Kind kind) { add(kind).length = 1 + count_more({&letter, 1}); };
    switch (letter) {
      case '"': add(Kind::literal, take_until('"')); break;
      case '\\': add(Kind::literal, take_character()); break;
      case '_':
      case '*': take_character(); break;
      case '[': take_bracket(take_until(']')); break;
      case '@': add(Kind::text); break;
      case '0':
      case '#':
      case '?': add(Kind::digit, sign); break;
      case '.': add(section_.has(Kind::point) ? Kind::literal : Kind::point, sign); break;
      case '/': add(follows(Kind::digit) ? Kind::slash : Kind::literal, sign); break;
      case ',': take_comma(); break;
      case 'y': add_run(Kind::year); break;
      case 'e': add(Kind::year).length = 4 + count_more("e"); break;
      case 'm': add_run(Kind::month); break;
      case 'd': add_run(Kind::day); break;
      case 'h': add_run(Kind::hour); break;
      case 's': add_run(Kind::second); break;
      case '%': section_.scale += 2; [[fallthrough]];
      default: add(Kind::literal, sign);
    }
  }

  void take_comma() {
    if (!follows(Kind::digit) && (section_.is_date || !follows(Kind::point))) {
      add(Kind::literal, ",");
    } else if (rest_.find_first_of("0#?") == 0) {
      section_.groups_digits = true;
    } else {
      section_.scale -= 3;
    }
  }

  void take_bracket(std::string_view inside) {
    if (inside.empty()) return;
    const std::string lower = absl::AsciiStrToLower(std::string(inside));
    if (inside[0] == '$') {
      const std::size_t dash = std::min(inside.find('-'), inside.size());
      add(Kind::literal, inside.substr(1, dash - 1));
      locale_ = lower.substr(std::min(dash + 1, lower.size()));
      if (locale_ == "f800" || locale_ == "x-sysdate") system_format_ = iso_date;
      if (locale_ == "f400" || locale_ == "x-systime") system_format_ = "hh:mm:ss";
    } else if (const std::size_t signs = inside.find_first_not_of("<>="); signs > 0) {
      section_.comparison = inside.substr(0, signs);
      std::from_chars(inside.begin() + section_.comparison.size(), inside.end(), section_.bound);
    } else if (lower.find_first_not_of("hms") == lower.npos) {
      Token& token = add(lower[0] == 'h'   ? Kind::hour
                         : lower[0] == 'm' ? Kind::minute
                                           : Kind::second);
      token.length = lower.size();
      token.elapsed = true;
    }
  }

  /// `m` is a minute after an hour or before a second.
  void settle_date() {
    std::vector<Token*> fields;
    for (Token& token : section_.tokens) {
      if (token.kind == Kind::day && token.length > 2) token.kind = Kind::weekday;
      if (token.kind < Kind::year) token.kind = Kind::literal;
      if (token.kind != Kind::literal) fields.push_back(&token);
    }
    for (std::size_t at = 0; at < fields.size(); ++at) {
      Token& token = *fields[at];
      if (token.kind == Kind::weekday || (token.kind == Kind::month && token.length > 2)) {
        token.names = names_of(token, locale_, section_.has(Kind::day));
      } else if (token.kind == Kind::month &&
                 ((at > 0 && fields[at - 1]->kind == Kind::hour) ||
                  (at + 1 < fields.size() && fields[at + 1]->kind == Kind::second))) {
        token.kind = Kind::minute;
      }
    }
  }

  /// A slash makes a fraction only if a denominator follows it.
  void settle_number() {
    auto& tokens = section_.tokens;
    for (auto token = tokens.begin(); token != tokens.end(); ++token) {
      if (token->kind != Kind::slash) continue;
      const auto next = token + 1;
      if (next == tokens.end() || next->text.find_first_of("?#123456789") != 0) {
        token->kind = Kind::literal;
      }
    }
  }

  std::string_view& rest_;
  Section section_;
  std::string locale_ = "en-us";
  std::string_view system_format_;  ///< Stands in for one that the reader's system supplies.
};

}  // namespace

bool Section::has(Kind kind) const { return std::ranges::count(tokens, kind, &Token::kind) > 0; }

bool Section::admits(double number) const {
  return comparison.find(number < bound ? '<' : number > bound ? '>' : '=') != comparison.npos;
}

std::vector<Section> parse_format(std::string_view code) {
  if (code.empty() || code.size() > longest_code) code = "General";
  std::vector<Section> sections{SectionParser(code).finish()};
  while (!code.empty() && sections.size() < 4) {
    code.remove_prefix(1);
    sections.push_back(SectionParser(code).finish());
  }
  return sections;
}

std::string_view built_in_format(std::uint32_t id) {
  switch (id) {
    case 1: return "0";
    case 2: return "0.00";
    case 3: return "#,##0";
    case 4: return "#,##0.00";
    case 9: return "0%";
    case 10: return "0.00%";
    case 11: return "0.00E+00";
    case 12: return "# ?/?";
    case 13: return "# ?\?/??";
    case 14: return iso_date;
    case 15: return "d-mmm-yy";
    case 16: return "d-mmm";
    case 17: return "mmm-yy";
    case 18: return "h:mm AM/PM";
    case 19: return "h:mm:ss AM/PM";
    case 20:
    case 32: return "h:mm";
    case 21:
    case 33: return "h:mm:ss";
    case 22: return "yyyy-mm-dd hh:mm";
    // The sign of the currency in 5 to 8, 42 and 44 is the reader's own, so it is left out.
    case 5:
    case 6:
    case 37:
    case 38:
    case 41:
    case 42: return "#,##0;(#,##0)";
    case 7:
    case 8:
    case 39:
    case 40:
    case 43:
    case 44: return "#,##0.00;(#,##0.00)";
    case 45: return "mm:ss";
    case 46: return "[h]:mm:ss";
    case 47: return "mm:ss.0";
    case 48: return "##0.0E+0";
    case 49: return "@";
    default: break;
  }
  // The dates of East Asia and Thailand.
  const bool is_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 74);
  return is_date ? iso_date : "General";
}

}  // namespace ostend::table::workbook
