// Undoing the escapes of the web. What is not a valid escape stays as it is.
#pragma once

#include <string>
#include <string_view>

namespace ostend::text {

/// "caf%C3%A9" is "café". Text whose escapes do not spell UTF-8 is left alone.
void append_url_decoded(std::string_view text, std::string& out);

/// Numeric references, and the named ones that markup itself needs.
void append_html_decoded(std::string_view text, std::string& out);

}  // namespace ostend::text
