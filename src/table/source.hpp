#pragma once

#include <unistd.h>

#include <cstddef>
#include <optional>
#include <string>

#include "core/files.hpp"
#include "table/transcoder.hpp"

namespace ostend::table {

/// A file or a pipe as UTF-8 text that can be read more than once.
class Source {
 public:
  /// With `rereads`, a pipe is copied to a private file as it is read.
  Source(const std::string& path, std::string encoding, bool rereads);

  const std::string& name() const { return name_; }

  /// Appends about `count` bytes, or what a pipe has ready. False at the end. Where the file's
  /// bytes are not of its encoding, it appends a byte that is not UTF-8 either. Throws an Error
  /// if the file has changed since it was opened.
  bool read(std::string& text, std::size_t count);

  void rewind();

  /// From 0 to 1; 0 while a pipe's length is unknown.
  double share_read() const;

 private:
  void check_unchanged() const;
  std::string stamp() const;

  File file_;
  std::string name_;
  std::string encoding_;
  std::optional<Transcoder> decoder_;
  std::optional<File> spool_;
  long long origin_;  ///< Standard input may be a file that is already partly read.
  std::string stamp_;
  std::size_t consumed_ = 0;
  std::string raw_;
};

}  // namespace ostend::table
