// Reading and writing the user's files. Everywhere, the path "-" is standard input or output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace ostend {

/// Throws an Error that says what could not be done with the file, and why, from `errno`.
[[noreturn]] void fail_to(std::string_view verb, const std::string& file);

/// The path as messages name it.
std::string input_name(const std::string& path);

/// An open file descriptor.
class File {
 public:
  static File open(const std::string& path);

  /// A private file that has no name and vanishes when it is closed.
  static File temporary();

  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

  /// The length of a regular file; negative for a pipe or a terminal.
  long long size() const;

  /// Changes whenever a regular file is written to; empty for any other.
  std::string stamp() const;

  /// Appends up to `count` bytes to `bytes`. False at the end of the file.
  bool read(std::string& bytes, std::size_t count);

  /// Up to `count` of the next bytes, left in place for the next read. Empty for a terminal.
  std::string peek(std::size_t count);

  void write(std::string_view bytes);
  void seek(long long offset);

 private:
  int descriptor_;
  std::string name_;
};

/// A whole UTF-8 file, less its byte order mark. Refuses one of more than `limit` bytes, or more
/// than the `memory` that a run has.
std::string read_text(const std::string& path, std::size_t limit, std::size_t memory = SIZE_MAX);

/// The `stamp` of the file at the path; empty if there is none.
std::string stamp_of(const std::string& path);

/// Whether the path is "-", or another name for it such as /dev/stdout.
bool names_standard_output(const std::string& path);

/// Whether an `OutputFile` for the path shows nothing before it is committed, as a stream would.
bool is_replaced_whole(const std::string& path);

/// A file that is written whole or not at all: nothing shows at the path until `commit`.
/// A file that is replaced keeps its permissions and attributes, and a link stays a link.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  std::string target_;  ///< Empty for a stream, which cannot be replaced.
  std::string draft_;
  bool draft_has_name_ = false;
  bool replaces_ = false;
  std::size_t unflushed_ = 0;
  File file_;
};

void write_file(const std::string& path, std::string_view bytes);

/// Throws an Error if writing `path`, which the message calls `what`, would replace `other`.
void require_other_file(const std::string& path, std::string_view what, const std::string& other);

}  // namespace ostend
