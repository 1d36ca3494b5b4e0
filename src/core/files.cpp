#include "core/files.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/limits.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <utility>
#include <vector>

#include "core/messages.hpp"
#include "core/utf8.hpp"
#include "ostend/error.hpp"

namespace ostend {
namespace {

namespace fs = std::filesystem;

/// The open descriptor that the path names, as /dev/stdout does. Opening it anew would give another
/// position in the file, and the two would write over each other.
std::optional<int> descriptor_named(const std::string& path) {
  if (path == "-" || path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  const fs::path folder = fs::path(path).parent_path();
  int number = 0;
  if ((folder == "/dev/fd" || folder == "/proc/self/fd") &&
      absl::SimpleAtoi(fs::path(path).filename().string(), &number)) {
    return number;
  }
  return {};
}

/// Where the path leads, even by a link to a file that does not exist yet.
fs::path resolved(fs::path path) {
  constexpr int most_links = 40;
  std::error_code missing;
  for (int links = 0; links < most_links && fs::is_symlink(path, missing); ++links) {
    path = path.parent_path() / fs::read_symlink(path, missing);
  }
  return fs::weakly_canonical(fs::absolute(path), missing);
}

std::string stamp_of(const struct stat& status) {
  if (!S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec);
}

/// Gives a draft the owner, permissions and attributes of the file that it is to replace.
bool inherit(int draft, const std::string& path, const struct stat& old) {
  constexpr const char* access_list = "system.posix_acl_access";
  // Only root may give a file away; others can at least keep its group.
  const bool same_group =
      fchown(draft, old.st_uid, old.st_gid) == 0 || fchown(draft, -1, old.st_gid) == 0;
  fremovexattr(draft, access_list);  // The folder's default, which the old file may not have.
  std::string names(XATTR_LIST_MAX, '\0');
  std::string value(XATTR_SIZE_MAX, '\0');
  names.resize(std::max<ssize_t>(listxattr(path.c_str(), names.data(), names.size()), 0));
  for (const std::string& name :
       std::vector<std::string>(absl::StrSplit(names, '\0', absl::SkipEmpty()))) {
    const ssize_t size = getxattr(path.c_str(), name.c_str(), value.data(), value.size());
    const bool copied = size >= 0 && fsetxattr(draft, name.c_str(), value.data(), size, 0) == 0;
    if (!copied && name == access_list) return false;
  }
  // Another group gets no more than everyone had.
  const mode_t withheld = same_group ? 0 : S_IRWXG & ~(old.st_mode << 3);
  fchmod(draft, old.st_mode & 07777 & ~withheld);
  return true;
}

}  // namespace

void fail_to(std::string_view verb, const std::string& file) {
  const std::string cause = std::generic_category().message(errno);
  throw Error({file}, fmt::format("cannot {}: {}", verb, cause));
}

std::string input_name(const std::string& path) { return path == "-" ? "standard input" : path; }

File File::open(const std::string& path) {
  const int opened = path == "-" ? dup(STDIN_FILENO) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) fail_to("read", input_name(path));
  return {opened, input_name(path)};
}

File File::temporary() {
  const char* folder = std::getenv("TMPDIR");
  const std::string name = folder != nullptr && *folder != 0 ? folder : "/tmp";
  std::string path = name + "/ostend-XXXXXX";
  const int opened = mkostemp(path.data(), O_CLOEXEC);
  if (opened < 0) fail_to("make a temporary file", name);
  unlink(path.c_str());
  return {opened, "a temporary file in " + name};
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

long long File::size() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

std::string File::stamp() const {
  struct stat status{};
  return fstat(descriptor_, &status) == 0 ? stamp_of(status) : "";
}

bool File::read(std::string& bytes, std::size_t count) {
  const std::size_t had = bytes.size();
  bytes.resize(had + count);
  const ssize_t got = ::read(descriptor_, bytes.data() + had, count);
  if (got < 0) fail_to("read", name_);
  bytes.resize(had + got);
  return got > 0;
}

std::string File::peek(std::size_t count) {
  std::string bytes(count, '\0');
  ssize_t got = pread(descriptor_, bytes.data(), count, lseek(descriptor_, 0, SEEK_CUR));
  // tee(2) copies what is in one pipe to another, without taking it out.
  if (std::array<int, 2> ends{}; got < 0 && pipe2(ends.data(), O_CLOEXEC) == 0) {
    const File reading(ends[0], name_);
    const File writing(ends[1], name_);
    got = tee(descriptor_, ends[1], count, 0);
    if (got > 0) got = ::read(ends[0], bytes.data(), count);
    if (got < 0) got = recv(descriptor_, bytes.data(), count, MSG_PEEK);
  }
  bytes.resize(std::max<ssize_t>(got, 0));
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail_to("write", name_);
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

void File::seek(long long offset) {
  if (lseek(descriptor_, offset, SEEK_SET) < 0) fail_to("read again", name_);
}

std::string read_text(const std::string& path, std::size_t limit, std::size_t memory) {
  constexpr std::size_t block = 1 << 16;
  File file = File::open(path);
  const auto require_room = [&](std::size_t bytes) {
    if (bytes > limit) throw Error({file.name()}, past_size_limit("the file", limit));
    if (bytes > memory) throw Error({file.name()}, "the file is too large for the limit on memory");
  };
  const std::size_t expected = std::max(file.size(), 0LL);
  require_room(expected);
  std::string text;
  text.reserve(expected + block);
  while (file.read(text, block)) require_room(text.size());

  if (const std::size_t at = std::min(find_invalid_utf8(text), text.find('\0'));
      at != std::string::npos) {
    const std::size_t line = 1 + std::count(text.begin(), text.begin() + at, '\n');
    throw Error({file.name(), line}, "this is not UTF-8 text; save the file as UTF-8");
  }
  text.erase(0, start_of(text));
  return text;
}

std::string stamp_of(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? stamp_of(status) : "";
}

bool names_standard_output(const std::string& path) {
  return descriptor_named(path) == STDOUT_FILENO;
}

bool is_replaced_whole(const std::string& path) {
  std::error_code missing;
  return !descriptor_named(path) && !path.starts_with("/proc/") &&
         (fs::is_regular_file(path, missing) || !fs::exists(path, missing));
}

OutputFile::OutputFile(const std::string& path) : file_(-1, path) {
  struct stat old{};
  const bool exists = stat(path.c_str(), &old) == 0;
  const bool is_new = !exists && errno == ENOENT && !path.empty();
  if (const std::optional<int> open = descriptor_named(path)) {
    file_ = {dup(*open), path == "-" ? "standard output" : path};
  } else if (!is_replaced_whole(path)) {
    file_ = {::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path};
  } else if (is_new || (exists && access(path.c_str(), W_OK) == 0)) {
    const fs::path target = resolved(path);
    replaces_ = exists;
    target_ = target;
    draft_ = target.parent_path() / fmt::format(".ostend-{:08x}", std::random_device()());
    const mode_t mode = exists ? 0600 : 0666;
    // A draft with no name leaves nothing behind after a kill. Network file systems have none.
    int opened = ::open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (opened < 0 && errno == EOPNOTSUPP) {
      opened = ::open(draft_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
      draft_has_name_ = opened >= 0;
    }
    file_ = {opened, path};
    if (opened >= 0 && exists && !inherit(opened, path, old)) {
      if (draft_has_name_) unlink(draft_.c_str());
      fail_to("keep the access control list", path);
    }
  }
  if (file_.descriptor() < 0) fail_to("write", path);
}

OutputFile::~OutputFile() {
  if (draft_has_name_) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) {
  constexpr std::size_t stretch = 8 << 20;
  file_.write(bytes);
  // The disk can work meanwhile, so that `commit` has little left to wait for.
  unflushed_ += bytes.size();
  if (replaces_ && unflushed_ > stretch) {
    sync_file_range(file_.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unflushed_ = 0;
  }
}

void OutputFile::commit() {
  if (target_.empty()) return;
  // The old file must not go before the new one would survive a loss of power.
  if (replaces_ && fsync(file_.descriptor()) != 0) fail_to("write", file_.name());
  if (!draft_has_name_) {
    const std::string self = fmt::format("/proc/self/fd/{}", file_.descriptor());
    if (linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail_to("write", file_.name());
    }
    draft_has_name_ = true;
  }
  if (rename(draft_.c_str(), target_.c_str()) != 0) fail_to("write", file_.name());
  draft_has_name_ = false;
}

void require_other_file(const std::string& path, std::string_view what, const std::string& other) {
  if (path.empty() || path == "-" || other.empty()) return;
  std::error_code missing;
  const fs::path theirs = other == "-" ? "/dev/stdin" : other;
  if (fs::exists(path, missing) && !fs::is_regular_file(path, missing)) return;
  if (resolved(path) == resolved(theirs)) {
    throw Error({path}, fmt::format("{} would overwrite a file that is also in use", what));
  }
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace ostend
