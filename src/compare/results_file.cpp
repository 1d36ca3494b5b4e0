#include "compare/results_file.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <future>
#include <nlohmann/json.hpp>
#include <system_error>
#include <tuple>

#include "compare/limits.hpp"
#include "core/budget.hpp"
#include "core/json.hpp"
#include "core/messages.hpp"

namespace ostend::comparing {
namespace {

/// Read at once, and parsed by all cores.
constexpr long long block_bytes = 4 * limit::line_bytes;
constexpr std::size_t fewest_lines_a_thread = 1000;

/// How every line starts.
constexpr std::string_view line_start = R"({"version":)";

[[noreturn]] void fail_long_line(const Place& place) {
  throw Error(place, past_size_limit("a line", limit::line_bytes));
}

class Lock {
 public:
  Lock(const File& file, int kind) : descriptor_(file.descriptor()) {
    while (flock(descriptor_, kind) != 0) {
      // Where there are no locks there is no writer either, so a reader needs none.
      if (errno != EINTR && kind == LOCK_SH) return;
      if (errno != EINTR) fail_to("lock it", file.name());
    }
  }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { flock(descriptor_, LOCK_UN); }

 private:
  int descriptor_;
};

std::string read_range(File& file, long long begin, long long end) {
  std::string bytes;
  file.seek(begin);
  while (begin + std::ssize(bytes) < end && file.read(bytes, end - begin - bytes.size())) {
  }
  return bytes;
}

/// Where the last whole line ends, given a place where one is known to end. A run is whole even if
/// it lacks its line break, as it may after another program has rewritten the file.
long long end_of_lines(File& file, long long known) {
  const long long size = file.size();
  if (size < known) throw Error({file.name()}, "the file was cut short while it was in use");
  if (size == known || read_range(file, size - 1, size) == "\n") return size;

  const long long begin = std::max<long long>(known, size - limit::line_bytes);
  const std::string tail = read_range(file, begin, size);
  const std::size_t whole = tail.rfind('\n') + 1;
  if (whole == 0 && begin > known) fail_long_line({file.name()});

  if (Fields::accept(tail.substr(whole))) return size;

  // Only what a killed writer or a power cut can have left may be passed over.
  const std::string_view rest = std::string_view(tail).substr(whole, line_start.size());
  if (!line_start.starts_with(rest.substr(0, rest.find('\0')))) {
    throw Error({file.name()}, "the last line is not a run of ostend compare");
  }
  return begin + whole;
}

long long cut_unfinished_line(File& file, long long known) {
  const long long end = end_of_lines(file, known);
  if (end < file.size() && ftruncate(file.descriptor(), end) != 0) fail_to("write", file.name());
  if (end == known || read_range(file, end - 1, end) == "\n") return end;
  file.write("\n");
  return end + 1;
}

/// Holds the lock only for a moment, so that reading a long file keeps no writer waiting.
long long settled_end(File& file, int kind_of_lock) {
  const Lock lock(file, kind_of_lock);
  return kind_of_lock == LOCK_EX ? cut_unfinished_line(file, 0) : end_of_lines(file, 0);
}

std::vector<Row> parse_all(const std::vector<std::string_view>& lines, const Place& first) {
  std::vector<Row> rows(lines.size());
  const std::size_t parts =
      std::min<std::size_t>(available_cores(), 1 + lines.size() / fewest_lines_a_thread);
  const auto parse_part = [&](std::size_t part) {
    Place place = first;
    for (std::size_t i = lines.size() * part / parts; i < lines.size() * (part + 1) / parts; ++i) {
      place.line = first.line + i;
      if (lines[i].size() > limit::line_bytes) fail_long_line(place);
      if (!lines[i].empty()) rows[i] = parse_row(lines[i], place);
    }
  };
  std::vector<std::future<void>> others;
  for (std::size_t part = 1; part < parts; ++part) {
    others.push_back(std::async(std::launch::async, parse_part, part));
  }
  parse_part(0);
  for (auto& other : others) other.get();
  return rows;
}

void read_until(File& file, Bookmark& read, long long end, const RowVisitor& visit) {
  while (read.bytes < end) {
    Place place{file.name(), read.lines + 1};
    std::string block = read_range(file, read.bytes, std::min(end, read.bytes + block_bytes));
    if (read.bytes + std::ssize(block) == end && !block.ends_with('\n')) block += '\n';
    const std::size_t last_break = block.rfind('\n');
    if (last_break == std::string::npos) fail_long_line(place);
    block.resize(last_break);

    std::vector<std::string_view> lines;
    for (const absl::string_view written : absl::StrSplit(block, '\n')) {
      const absl::string_view line = absl::StripAsciiWhitespace(written);
      lines.emplace_back(line.data(), line.size());
    }
    std::vector<Row> rows = parse_all(lines, place);
    for (std::size_t i = 0; i < rows.size(); ++i, ++place.line) {
      if (!lines[i].empty()) visit(std::move(rows[i]), lines[i], place);
    }
    read.bytes += last_break + 1;
    read.lines += lines.size();
  }
}

void require_regular(const std::string& path) {
  std::error_code missing;
  if (std::filesystem::exists(path, missing) && !std::filesystem::is_regular_file(path, missing)) {
    throw Error({path}, "results must be in a regular file");
  }
}

File open_to_append(const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error({folder}, "cannot make the folder: " + error.message());
  const std::string path = std::filesystem::path(folder) / results_name;
  require_regular(path);
  const int opened = open(path.c_str(), O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  if (opened < 0) fail_to("write", path);
  return {opened, path};
}

}  // namespace

void read_rows(const std::string& path, const RowVisitor& visit) {
  require_regular(path);
  File file = File::open(path);
  Bookmark read;
  read_until(file, read, settled_end(file, LOCK_SH), visit);
}

ResultsFile::ResultsFile(const std::string& folder, RunIndex run_index)
    : file_(open_to_append(folder)), run_index_(std::move(run_index)) {
  catch_up(settled_end(file_, LOCK_EX));
}

void ResultsFile::catch_up(long long end) {
  read_until(file_, read_, end, [&](Row&& row, std::string_view, const Place& place) {
    run_index_.admit(row, place);
  });
}

void ResultsFile::record(const Row& row, std::string_view line) {
  const Lock lock(file_, LOCK_EX);
  catch_up(cut_unfinished_line(file_, read_.bytes));
  if (has(row)) return;
  try {
    file_.write(line);
  } catch (const Error& error) {
    std::ignore = ftruncate(file_.descriptor(), read_.bytes);
    throw Error(fmt::format("{}; the runs so far are kept, and the same sweep goes on from them",
                            error.what()));
  }
  read_.bytes += line.size();
  run_index_.admit(row, {file_.name(), ++read_.lines});
}

void ResultsFile::sync() const {
  if (fdatasync(file_.descriptor()) != 0) fail_to("write", file_.name());
}

}  // namespace ostend::comparing
