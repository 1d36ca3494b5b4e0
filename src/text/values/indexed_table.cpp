#include "text/values/indexed_table.hpp"

#include <absl/base/call_once.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <bitset>
#include <limits>
#include <set>

#include "core/messages.hpp"
#include "core/random.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"
#include "text/values/unicode.hpp"

namespace ostend::text {
namespace {

using std::size_t;
using std::string_view;
using RowNumber = std::uint32_t;

constexpr size_t most_bytes = std::numeric_limits<std::uint32_t>::max();
constexpr size_t outlines = 1 << 13;

/// Calls `visit` with each byte of the key in small letters and without spaces.
void each_byte(string_view key, auto visit) {
  if (is_ascii(key)) {
    for (const char byte : key) {
      if (ascii_kinds[byte] != kind::space) visit(absl::ascii_tolower(byte));
    }
    return;
  }
  std::string lower;
  std::string composed;
  append_lower(key, lower);
  append_composed(lower, composed);
  for (size_t at = 0; (at = skip(composed, at, kind::space)) < composed.size();) {
    for (const size_t end = skip_to(composed, at, kind::space); at < end; ++at) visit(composed[at]);
  }
}

std::string plain_key(string_view key) {
  std::string plain;
  each_byte(key, [&](char byte) { plain += byte; });
  return plain;
}

/// A number below `outlines`, from the key's first byte, its length and where it has digits.
size_t outline_of(string_view key) {
  std::uint64_t outline = 0;
  each_byte(key, [&](char byte) {
    outline = outline == 0 ? 1 + static_cast<unsigned char>(byte)
                           : 3 * outline + (is_digit(byte) ? 1 : 2);
  });
  return mix(outline, 0x9e3779b97f4a7c15) % outlines;
}

}  // namespace

std::uint64_t key_hash(string_view key) {
  std::uint64_t hash = 0;
  each_byte(key, [&](unsigned char byte) { hash = (hash + byte + 1) * 0x100000001b3; });
  return mix(hash, 0x9e3779b97f4a7c15);
}

/// The first row with each key of one column. It is built when it is first asked.
class IndexedTable::Index {
 public:
  Index(const IndexedTable& table, size_t column, bool exact)
      : keys_{&table, column, exact}, firsts_(0, Hash{keys_}, Equal{keys_}) {}

  bool is_built() const { return ready_.load(std::memory_order_acquire); }

  std::optional<RowNumber> first_row(string_view key) {
    if (!is_built()) absl::call_once(building_, [&] { build(); });
    const auto found = firsts_.find(key);
    return found == firsts_.end() ? std::nullopt : std::optional(*found);
  }

  /// Whether the rows with the key of that first row differ in the column.
  bool conflicts(RowNumber first, size_t column) {
    if (repeats_.empty()) return false;
    Conflicts& known = conflicts_[column];
    absl::call_once(known.found, [&] {
      const IndexedTable& table = *keys_.table;
      known.by_row.resize(table.rows());
      for (const auto& [earlier, later] : repeats_) {
        if (table.cell(earlier, column) != table.cell(later, column)) known.by_row[earlier] = true;
      }
    });
    return known.by_row[first];
  }

 private:
  struct Keys {
    const IndexedTable* table;
    size_t column;
    bool exact;

    string_view of(RowNumber row) const { return table->cell(row, column); }
    static string_view of(string_view key) { return key; }
  };

  struct Hash : Keys {
    using is_transparent = void;
    size_t operator()(auto key) const {
      return exact ? std::hash<string_view>()(of(key)) : key_hash(of(key));
    }
  };

  struct Equal : Keys {
    using is_transparent = void;
    bool operator()(auto a, auto b) const {
      return of(a) == of(b) ||
             (!exact && key_hash(of(a)) == key_hash(of(b)) && plain_key(of(a)) == plain_key(of(b)));
    }
  };

  struct Conflicts {
    absl::once_flag found;
    std::vector<bool> by_row;
  };

  void build() {
    const IndexedTable& table = *keys_.table;
    table.in_use_ = true;
    firsts_.reserve(table.rows());
    for (RowNumber row = 0; row < table.rows(); ++row) {
      if (is_blank(keys_.of(row))) continue;
      const auto [first, fresh] = firsts_.insert(row);
      if (!fresh) repeats_.emplace_back(*first, row);
    }
    conflicts_ = std::vector<Conflicts>(table.columns().size());
    ready_.store(true, std::memory_order_release);
  }

  Keys keys_;
  absl::once_flag building_;
  std::atomic<bool> ready_ = false;
  absl::flat_hash_set<RowNumber, Hash, Equal> firsts_;
  std::vector<std::pair<RowNumber, RowNumber>> repeats_;
  std::vector<Conflicts> conflicts_;  ///< By column.
};

struct IndexedTable::Column {
  Column(const IndexedTable& table, size_t column)
      : loose(table, column, false), exact(table, column, true) {}

  /// Those of its cells. Most texts can be turned away by this, before there is an index.
  std::bitset<outlines> seen;
  Index loose;
  Index exact;
};

IndexedTable::IndexedTable(std::string name, std::vector<std::string> columns)
    : name_(std::move(name)), names_(std::move(columns)) {
  const auto require = [&](bool holds, string_view cause) {
    if (!holds) throw Error(fmt::format("the reference table {} {}", quote(name_), cause));
  };
  require(is_utf8(name_), "has a name that is not UTF-8");
  require(!names_.empty(), "has no columns");
  std::set<string_view> known;
  for (const std::string& column : names_) {
    require(is_utf8(column), "has a column whose name is not UTF-8");
    require(known.insert(column).second, "has two columns named " + quote(column));
    columns_.push_back(std::make_unique<Column>(*this, columns_.size()));
  }
}

IndexedTable::~IndexedTable() = default;

void IndexedTable::add(std::span<const string_view> row) {
  const auto subject = [&] { return "the reference table " + quote(name_); };
  if (in_use_) throw Error(subject() + " is in use, and can take no more rows");
  if (row.size() != names_.size()) {
    throw Error(fmt::format("row {} of {} has {} for {}", rows() + 1, subject(),
                            counted(row.size(), "cell"), counted(names_.size(), "column")));
  }
  size_t bytes = text_.size() + ends_.size() * sizeof(ends_[0]);
  for (const string_view cell : row) bytes += cell.size() + sizeof(ends_[0]);
  if (bytes > most_bytes) throw Error(past_size_limit(subject(), most_bytes + 1));
  for (size_t column = 0; column < row.size(); ++column) {
    text_ += row[column];
    ends_.push_back(text_.size());
    columns_[column]->seen[outline_of(row[column])] = true;
  }
}

std::optional<size_t> IndexedTable::row_of(size_t column, string_view key) const {
  Column& keys = *columns_[column];
  if (!keys.loose.is_built() && !keys.seen[outline_of(key)]) return {};
  return keys.loose.first_row(key);
}

std::optional<IndexedTable::Found> IndexedTable::find(size_t key_column, string_view key,
                                                      size_t value_column) const {
  const std::optional<size_t> row = row_of(key_column, key);
  if (!row) return {};
  Column& keys = *columns_[key_column];
  if (!keys.loose.conflicts(*row, value_column)) return Found{cell(*row, value_column), false};
  const std::optional<RowNumber> exact = keys.exact.first_row(key);
  return Found{cell(exact.value_or(*row), value_column),
               !exact || keys.exact.conflicts(*exact, value_column)};
}

bool IndexedTable::is_indexed(size_t column) const { return columns_[column]->loose.is_built(); }

}  // namespace ostend::text
