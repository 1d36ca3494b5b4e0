#pragma once

#include <memory>
#include <string>
#include <vector>

#include "table/delimited/layout.hpp"
#include "table/sink.hpp"

namespace ostend::table {

/// Writes delimited text back: all but the filled cells are the very bytes that were read. `head`
/// holds all up to the first row, with the header as its one record.
std::unique_ptr<Sink> write_delimited(const std::string& path, const Layout& layout,
                                      const Batch& head, const std::string& encoding,
                                      std::vector<Target> targets);

/// Writes the results alone, a line for each that was read.
std::unique_ptr<Sink> write_lines(const std::string& path, const std::string& encoding,
                                  bool marked);

/// CSV in UTF-8. A file gets a byte order mark, or Excel would read it in another encoding.
std::unique_ptr<RowWriter> create_csv(const std::string& path);

}  // namespace ostend::table
