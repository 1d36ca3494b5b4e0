#include "table/workbook/archive.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/messages.hpp"
#include "table/workbook/damage.hpp"

namespace ostend::table::workbook {
namespace {

constexpr std::size_t most_parts = 65'000;
constexpr std::size_t longest_text = 64 << 20;

// Sheets shrink 5 to 30 times. Deflate's best is 1,032.
constexpr std::uint64_t most_expansion = 200;
constexpr std::uint64_t free_expansion = 32 << 20;

constexpr std::string_view local_mark = "PK\3\4";
constexpr std::string_view member_mark = "PK\1\2";
constexpr std::string_view end_mark = "PK\5\6";
constexpr std::string_view wide_end_mark = "PK\6\6";
constexpr std::string_view wide_locator_mark = "PK\6\7";

/// In a field of four bytes, it says that the value is in one of eight.
constexpr std::uint64_t elsewhere = 0xFFFF'FFFF;
constexpr std::uint16_t wide_extra = 1;

constexpr std::uint16_t encrypted_flag = 1;
constexpr std::uint16_t trailing_sizes_flag = 8;

/// Takes little-endian fields from the front of a record.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : rest_(bytes) {}

  std::string_view bytes(std::size_t count) {
    if (count > rest_.size()) throw Damage("its directory is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  std::uint64_t number(std::size_t width) {
    std::uint64_t value = 0;
    for (int shift = 0; const unsigned char byte : bytes(width)) {
      value |= std::uint64_t{byte} << 8 * shift++;
    }
    return value;
  }

  /// Passes the mark, and so many bytes after it.
  void expect(std::string_view mark, std::size_t skipped) {
    if (bytes(mark.size()) != mark) throw Damage("its directory is wrong");
    bytes(skipped);
  }

  std::size_t left() const { return rest_.size(); }

 private:
  std::string_view rest_;
};

/// Each field is a value and its width.
std::string record(std::string_view mark,
                   std::initializer_list<std::pair<std::uint64_t, int>> fields) {
  std::string bytes(mark);
  for (const auto& [value, width] : fields) {
    for (int byte = 0; byte < width; ++byte) bytes += static_cast<char>(value >> 8 * byte);
  }
  return bytes;
}

std::string read_within(const File& file, std::uint64_t offset, std::uint64_t count) {
  const std::uint64_t size = file.size();
  if (offset > size || count > size - offset) throw Damage("it is cut short");
  std::string bytes;
  read_at(file, offset, count, bytes);
  return bytes;
}

std::string read_directory(const File& file) {
  constexpr std::size_t locator_size = 20;
  const std::uint64_t reach = std::min(file.size(), 66'000LL);
  const std::string tail = read_within(file, file.size() - reach, reach);
  const std::size_t at = tail.rfind(end_mark);
  if (at == tail.npos) throw Damage("it is cut short");
  Fields end(std::string_view(tail).substr(at));
  end.expect(end_mark, 8);
  std::uint64_t size = end.number(4);
  std::uint64_t offset = end.number(4);
  if (at >= locator_size && tail.compare(at - locator_size, 4, wide_locator_mark) == 0) {
    Fields locator(std::string_view(tail).substr(at - locator_size));
    locator.expect(wide_locator_mark, 4);
    const std::string bytes = read_within(file, locator.number(8), 56);
    Fields wide_end(bytes);
    wide_end.expect(wide_end_mark, 36);
    size = wide_end.number(8);
    offset = wide_end.number(8);
  }
  if (size > longest_text) throw Refusal(past_size_limit("the list of parts", longest_text));
  return read_within(file, offset, size);
}

void take_wide_fields(Fields extras, Part& part) {
  while (extras.left() >= 4) {
    const std::uint64_t kind = extras.number(2);
    const std::size_t length = extras.number(2);
    Fields extra(extras.bytes(std::min(length, extras.left())));
    if (kind != wide_extra) continue;
    for (std::uint64_t* field : {&part.size, &part.packed_size, &part.offset}) {
      if (*field == elsewhere) *field = extra.number(8);
    }
  }
}

/// Moves the offset from the part's own header to its bytes.
void skip_local_header(Part& part) {
  const std::string bytes = read_within(*part.file, part.offset, 30);
  Fields header(bytes);
  header.expect(local_mark, 22);
  part.offset += bytes.size() + header.number(2) + header.number(2);
}

std::string key_of(std::string_view name) {
  std::string key(name);
  absl::AsciiStrToLower(&key);
  std::ranges::replace(key, '\\', '/');
  return key;
}

}  // namespace

Archive::Archive(File file) {
  const auto shared = std::make_shared<const File>(std::move(file));
  const std::string bytes = read_directory(*shared);
  // Parts that overlap make a bomb too, and would be copied once for each name.
  std::uint64_t room = shared->size();
  std::uint64_t excess = 0;
  for (Fields directory(bytes); directory.left() > 0;) {
    if (members_.size() == most_parts)
      throw Refusal(past_limit("the workbook", most_parts, "part"));
    Member& member = members_.emplace_back();
    Part& part = member.part;
    part.file = shared;
    directory.expect(member_mark, 4);
    member.flags = directory.number(2) & ~trailing_sizes_flag;
    part.method = directory.number(2);
    member.modified = directory.number(4);
    part.crc = directory.number(4);
    part.packed_size = directory.number(4);
    part.size = directory.number(4);
    const std::size_t name_length = directory.number(2);
    const std::size_t extra_length = directory.number(2);
    const std::size_t comment_length = directory.number(2);
    directory.bytes(8);
    part.offset = directory.number(4);
    member.name = directory.bytes(name_length);
    take_wide_fields(Fields(directory.bytes(extra_length)), part);
    directory.bytes(comment_length);
    skip_local_header(part);

    if (member.flags & encrypted_flag) {
      throw Refusal("the file is encrypted; save a copy without a password");
    }
    if (part.packed_size > room) throw Damage("its parts overlap");
    room -= part.packed_size;
    const std::uint64_t allowed = most_expansion * part.packed_size;
    if (part.size > allowed) excess += std::min(part.size, free_expansion + 1);
    if (excess > free_expansion) {
      throw Refusal(
          fmt::format("this looks like a zip bomb: {}",
                      past_limit("unpacking " + quote(member.name), most_expansion, "time")) +
          " its size");
    }
    if (!index_.emplace(key_of(member.name), members_.size() - 1).second) {
      throw Damage("it has two parts named " + quote(member.name));
    }
  }
}

bool Archive::has(std::string_view name) const { return index_.contains(key_of(name)); }

const Part& Archive::part(std::string_view name) const {
  const auto found = index_.find(key_of(name));
  if (found == index_.end()) throw Damage("it lacks the part " + quote(name));
  return members_[found->second].part;
}

std::string Archive::text(std::string_view name) const {
  if (part(name).size > longest_text) {
    throw Refusal(past_size_limit("the part " + quote(name), longest_text));
  }
  std::string bytes;
  PartReader(part(name)).read(bytes, longest_text);
  return bytes;
}

void Archive::put(std::string_view name, Part part) {
  const auto [found, is_new] = index_.emplace(key_of(name), members_.size());
  if (is_new) members_.push_back({std::string(name)});
  members_[found->second].part = std::move(part);
}

void Archive::write(OutputFile& out) const {
  constexpr std::uint64_t block = 1 << 18;
  std::string directory;
  std::string bytes;
  std::uint64_t offset = 0;
  for (const auto& [name, part, flags, modified] : members_) {
    // Excel rejects wide fields in some places where narrow ones would do.
    const bool wide = std::max({part.size, part.packed_size, offset}) >= elsewhere;
    const auto narrow = [&](std::uint64_t value) { return std::pair(wide ? elsewhere : value, 4); };
    const std::string extra =
        wide
            ? record("",
                     {{wide_extra, 2}, {24, 2}, {part.size, 8}, {part.packed_size, 8}, {offset, 8}})
            : "";
    const int version = wide ? 45 : 20;
    const std::string common = record("", {{version, 2},
                                           {flags, 2},
                                           {part.method, 2},
                                           {modified, 4},
                                           {part.crc, 4},
                                           narrow(part.packed_size),
                                           narrow(part.size),
                                           {name.size(), 2},
                                           {extra.size(), 2}});
    directory += record(member_mark, {{version, 2}});
    directory.append(common).append(record("", {{0, 6}, {0, 4}, narrow(offset)}));
    directory.append(name).append(extra);

    bytes.assign(local_mark).append(common).append(name).append(extra);
    out.write(bytes);
    offset += bytes.size() + part.packed_size;
    for (std::uint64_t done = 0; done < part.packed_size; done += block) {
      read_at(*part.file, part.offset + done, std::min(block, part.packed_size - done), bytes);
      out.write(bytes);
    }
  }
  const std::uint64_t count = members_.size();
  const std::uint64_t size = directory.size();
  if (offset >= elsewhere) {
    directory +=
        record(wide_end_mark,
               {{44, 8}, {45, 2}, {45, 2}, {0, 8}, {count, 8}, {count, 8}, {size, 8}, {offset, 8}});
    directory += record(wide_locator_mark, {{0, 4}, {offset + size, 8}, {1, 4}});
  }
  directory +=
      record(end_mark,
             {{0, 4}, {count, 2}, {count, 2}, {size, 4}, {std::min(offset, elsewhere), 4}, {0, 2}});
  out.write(directory);
}

}  // namespace ostend::table::workbook
