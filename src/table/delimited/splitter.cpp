#include "table/delimited/splitter.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>

namespace ostend::table {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

constexpr size_t block = 64;

/// A bit for each byte of a block.
struct Classes {
  uint64_t marks = 0;
  uint64_t not_plain = 0;
};

Classes classify(const char* bytes, char delimiter, char quote) {
  Classes found;
#ifdef __SSE2__
  for (size_t at = 0; at < block; at += sizeof(__m128i)) {
    const __m128i some = _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes + at));
    const auto are = [&](char byte) { return _mm_cmpeq_epi8(some, _mm_set1_epi8(byte)); };
    const auto bits = [&](__m128i signs) { return uint64_t(_mm_movemask_epi8(signs)) << at; };
    found.marks |= bits(are(delimiter) | are(quote) | are('\n') | are('\r'));
    found.not_plain |= bits(some | are('\0'));
  }
#else
  for (size_t at = 0; at < block; ++at) {
    const char byte = bytes[at];
    found.marks |= uint64_t{byte == delimiter || byte == quote || byte == '\n' || byte == '\r'}
                   << at;
    found.not_plain |= uint64_t{static_cast<signed char>(byte) <= 0} << at;
  }
#endif
  return found;
}

/// Returns their number. The end of the text is the last.
size_t find_marks(std::string_view text, char delimiter, char quote, std::vector<uint32_t>& marks,
                  bool& plain_ascii) {
  if (marks.size() <= text.size() + block) marks.resize(text.size() + 2 * block);
  uint32_t* next = marks.data();
  uint64_t not_plain = 0;
  const auto take = [&](uint64_t bits, uint32_t at) {
    // Eight at a time, wanted or not, as a loop over just the right number would mispredict.
    uint32_t* const end = next + std::popcount(bits);
    for (; next < end; next += 8) {
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; ++i, bits &= bits - 1) {
        next[i] = at + std::countr_zero(bits | uint64_t{1} << 63);
      }
    }
    next = end;
  };
  uint32_t at = 0;
  for (; at + block <= text.size(); at += block) {
    const Classes found = classify(text.data() + at, delimiter, quote);
    not_plain |= found.not_plain;
    take(found.marks, at);
  }
  std::array<char, block> rest{};
  const uint64_t within = (uint64_t{1} << text.copy(rest.data(), block, at)) - 1;
  const Classes found = classify(rest.data(), delimiter, quote);
  plain_ascii = (not_plain | (found.not_plain & within)) == 0;
  take((found.marks & within) | (within + 1), at);
  return next - marks.data();
}

/// Goes along the marks of one batch. Its text ends in a zero byte, which is the last mark.
class Walk {
 public:
  Walk(Batch& batch, const uint32_t* marks, std::optional<Dialect> dialect, bool last)
      : batch_(batch),
        text_(batch.bytes.c_str()),
        size_(batch.bytes.size()),
        mark_(marks),
        cell_(batch.all_cells.data()),
        dialect_(dialect.value_or(Dialect{.delimiter = '\0'})),
        has_fields_(dialect.has_value()),
        last_(last) {}

  [[gnu::flatten]] void run(Position& position, Split& result) {
    Position next = position;
    while (at_ < size_ && record(next, result)) {
    }
    position = next;
    const Record last = batch_.records.empty() ? Record() : batch_.records.back();
    batch_.all_cells.resize(last.first_cell + last.width);
  }

 private:
  bool at_line_end() const { return text_[*mark_] == '\n' || text_[*mark_] == '\r' || at_end(); }
  bool at_end() const { return *mark_ == size_; }

  bool record(Position& position, Split& result) {
    const uint32_t begin = at_;
    const std::string_view* const first = cell_;
    line_ = position.line;
    const bool comment = dialect_.comments && text_[at_] == '#';
    if (comment) [[unlikely]] {
      while (!at_line_end()) ++mark_;
      take_plain();
    } else if (!fields(result)) {
      return false;
    }
    size_t width = cell_ - first;
    result.too_wide = width > most_columns;
    uint32_t end = *mark_;
    // A return at the very end may be the first half of a line end.
    if (end + 1 >= size_ && !last_ && text_[end] != '\n') return false;
    if (result.too_wide) return false;
    if (text_[end] == '\r' && text_[end + 1] == '\n') ++mark_;
    result.used = at_ = std::min(*mark_++ + 1, size_);

    if (width == dialect_.closed_width + 1 && is_blank(cell_[-1])) [[unlikely]] {
      end = batch_.bytes.rfind(dialect_.delimiter, end - 1);
      --width;
    }
    const bool gap = width == 1 && has_fields_ && is_blank({text_ + begin, end - begin});
    batch_.records.push_back({position.line, gap ? 0 : position.row++, begin, end,
                              static_cast<uint32_t>(first - batch_.all_cells.data()),
                              static_cast<uint32_t>(width),
                              gap       ? Role::gap
                              : comment ? Role::comment
                                        : Role::data});
    position.line = line_ + 1;
    return true;
  }

  /// Stops at the mark that ends the record.
  bool fields(Split& result) {
    for (;;) {
      if (text_[*mark_] != '"') [[likely]] {
        take_plain();
      } else if (!take_with_quotes(result)) {
        return false;
      }
      if (text_[*mark_] != dialect_.delimiter || at_end()) return true;
      at_ = *mark_++ + 1;
      while (dialect_.padded && text_[at_] == ' ') ++at_;
    }
  }

  void take_plain() { *cell_++ = {text_ + at_, *mark_ - at_}; }

  void pass_quotes() {
    while (text_[*mark_] == '"') ++mark_;
  }

  bool take_with_quotes(Split& result) {
    const size_t first_line = line_;
    const auto stop = [&](bool malformed) {
      result.open_quote = first_line;
      result.malformed = malformed;
      return false;
    };
    if (*mark_ == at_) {
      bool doubled = false;
      bool holds_break = false;
      for (++mark_; text_[*mark_] != '"' || text_[*mark_ + 1] == '"'; ++mark_) {
        if (at_end()) return stop(last_);
        const char* const here = text_ + *mark_;
        (*here == '"' ? doubled : holds_break) = true;
        if (*here == '"') ++mark_;
        if (*here == '\n' || (*here == '\r' && here[1] != '\n')) ++line_;
      }
      const uint32_t close = *mark_++;
      pass_quotes();
      if (std::all_of(text_ + close + 1, text_ + *mark_, [](char byte) { return byte == ' '; })) {
        const std::string_view inside(text_ + at_ + 1, text_ + close);
        *cell_++ = doubled ? unescape(batch_, inside) : inside;
        return true;
      }
      // As in "Dune" by Herbert, the quotes belong to the text, unless they hid a break.
      if (holds_break) return stop(true);
    }
    pass_quotes();
    take_plain();
    return true;
  }

  static std::string_view unescape(Batch& batch, std::string_view inside) {
    std::string& values = batch.spelled;
    const size_t begin = values.size();
    if (begin == 0) values.reserve(batch.bytes.size());  // So that earlier views stay valid.
    for (size_t at = 0; at < inside.size(); at += inside[at] == '"' ? 2 : 1) values += inside[at];
    return std::string_view(values).substr(begin);
  }

  Batch& batch_;
  const char* text_;
  uint32_t size_;
  const uint32_t* mark_;
  std::string_view* cell_;
  Dialect dialect_;
  bool has_fields_;
  bool last_;
  uint32_t at_ = 0;
  size_t line_ = 0;
};

bool holds_mark(std::string_view text, char delimiter) {
  return std::ranges::any_of(std::array{delimiter, '"', '\n', '\r'},
                             [&](char mark) { return text.find(mark) != text.npos; });
}

}  // namespace

Split Splitter::split(Batch& batch, Position& position, bool last) {
  Split result;
  batch.records.clear();
  batch.spelled.clear();
  batch.all_cells.resize(find_marks(batch.bytes, dialect_ ? dialect_->delimiter : '\n',
                                    dialect_ ? '"' : '\n', marks_, result.plain_ascii));
  Walk(batch, marks_.data(), dialect_, last).run(position, result);
  return result;
}

bool may_need_quotes(std::string_view text, Dialect dialect) {
  return dialect.padded || dialect.comments || holds_mark(text, dialect.delimiter);
}

void append_field(Bytes& out, std::string_view value, Dialect dialect) {
  const bool misleads =
      (dialect.padded && value.starts_with(' ')) || (dialect.comments && value.starts_with('#'));
  if (!misleads && !holds_mark(value, dialect.delimiter)) return out.append(value);
  out.append('"');
  for (const char byte : value) {
    if (byte == '"') out.append(byte);
    out.append(byte);
  }
  out.append('"');
}

}  // namespace ostend::table
