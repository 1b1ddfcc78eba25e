#pragma once

#include <string>
#include <string_view>

namespace tallyho {

/// A text file's bytes as UTF-8 with LF line ends. Takes UTF-8, UTF-16 with a byte order mark or
/// Latin-1, and LF, CRLF or CR.
std::string decode_text(std::string_view bytes);

/// `text` as one line of valid UTF-8, at most `max_bytes` long. Control characters, line breaks
/// and direction overrides become spaces, and broken sequences U+FFFD.
std::string plain_line(std::string_view text, std::size_t max_bytes);

}  // namespace tallyho
