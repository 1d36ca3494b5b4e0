#include "table/workbook/number_format.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cmath>

#include "ostend/table.hpp"
#include "table/workbook/numbers.hpp"

namespace ostend::table::workbook {

NumberFormat::NumberFormat(std::string_view code, Epoch epoch)
    : sections_(parse_format(code)), epoch_(epoch) {
  if (sections_.size() == 4 || sections_.back().has(Token::Kind::text)) {
    std::string* side = &before_text_;
    for (const Token& token : sections_.back().tokens) {
      if (token.kind == Token::Kind::text) side = &after_text_;
      *side += token.text;
    }
    if (side == &before_text_) before_text_.clear();
    absl::StripLeadingAsciiWhitespace(&before_text_);
    absl::StripTrailingAsciiWhitespace(&after_text_);
    sections_.pop_back();
  }
  is_general_ = sections_.empty() || (sections_.size() == 1 && sections_[0].tokens.size() == 1 &&
                                      sections_[0].has(Token::Kind::general));
  for (const Section& section : sections_) {
    hides_century_ |= std::ranges::any_of(section.tokens, [](const Token& token) {
      return token.kind == Token::Kind::year && token.length <= 2;
    });
  }
}

const Section& NumberFormat::section_for(double number) const {
  for (std::size_t at = 0; at + 1 < sections_.size(); ++at) {
    const Section& section = sections_[at];
    const bool by_sign = at == 1 ? number < 0 : sections_.size() == 2 ? number >= 0 : number > 0;
    if (section.comparison.empty() ? by_sign : section.admits(number)) return section;
  }
  return sections_.back();
}

bool NumberFormat::show(double number, std::string& out, bool in_full) const {
  out.clear();
  Shown shown;
  if (!is_general_) {
    const Section& section = section_for(number);
    // A section that is for negative numbers alone has its own way to say so.
    const bool says_sign = section.comparison.empty()
                               ? &section != sections_.data() &&
                                     section_for(0).comparison.empty() && &section == &sections_[1]
                               : section.comparison[0] == '<' && section.bound <= 0;
    if (section.is_date) {
      append_date(out, section, says_sign ? std::abs(number) : number, epoch_, in_full);
    } else {
      shown = append_number(out, section, std::abs(number), in_full);
    }
    absl::StripAsciiWhitespace(&out);
    if (number < 0 && !says_sign && !section.is_date && !shown.is_zero && !out.empty()) {
      out.insert(0, 1, '-');
    }
  }
  if (!out.empty()) return shown.is_rounded;
  out = spell(number);
  return false;
}

std::optional<double> NumberFormat::number_for(std::string_view text, Extremes nearby) const {
  if (!hides_century_) return number_in(0, text);
  constexpr double reach = 25 * 365.25;
  std::optional<double> found;
  for (const int century : {1900, 2000, 2100}) {
    const std::optional<double> number = number_in(century, text);
    if (!number || *number < nearby.least - reach || *number > nearby.greatest + reach) continue;
    if (found && found != number) return {};
    found = number;
  }
  return found;
}

std::optional<double> NumberFormat::number_in(int century, std::string_view text) const {
  if (is_text()) return {};
  std::string shown;
  const auto shows_so = [&](double number) {
    show(number, shown);
    return shown == text;
  };
  for (const Section& section : sections_) {
    const auto size =
        section.is_date ? parse_date(text, section, epoch_, century) : parse_number(text, section);
    // Past 15 digits a spreadsheet would change the number.
    if (!size || *size >= 1e15) continue;
    if (shows_so(*size)) return size;
    if (shows_so(-*size)) return -*size;
  }
  return {};
}

}  // namespace ostend::table::workbook
