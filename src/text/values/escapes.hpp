// The escapes of the web.
#pragma once

#include <string>
#include <string_view>

namespace ostend::text {

/// "caf%C3%A9" is "café". Text whose escapes do not spell UTF-8 is left alone.
void append_url_decoded(std::string_view text, std::string& out);

/// Numeric and named references. What is not a valid one stays as it is.
void append_html_decoded(std::string_view text, std::string& out);

/// The backslashes of a JSON string. False if one begins no valid escape.
bool append_json_decoded(std::string_view text, std::string& out);

/// Escapes all but letters, digits and "-._~".
void append_url_encoded(std::string_view text, std::string& out);

/// Escapes what markup would take for its own.
void append_html_encoded(std::string_view text, std::string& out);

}  // namespace ostend::text
