#include "shared/input_script/input_script.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho {
namespace {

constexpr std::string_view cell_separators = ",;\t";
constexpr std::string_view header_example = "ticks,forward,right,yaw,pitch,buttons";

enum class Column : std::uint8_t { ticks, forward, right, yaw, pitch, buttons, note };

constexpr auto names_of(Column) {
  return std::to_array<std::string_view>(
      {"ticks", "forward", "right", "yaw", "pitch", "buttons", "note"});
}

using Cells = std::vector<std::string>;

/// The trimmed cells of a line; nothing when a quote is left open.
std::optional<Cells> split_cells(std::string_view line, char separator) {
  Cells cells(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == separator && !quoted) {
      cells.emplace_back();
    } else {
      cells.back() += letter;
    }
  }
  if (quoted) return std::nullopt;
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

template <typename Enum>
Enum parse_word(std::string_view kind, std::string_view word) {
  if (const auto value = from_name<Enum>(word)) return *value;
  constexpr auto names = names_of(Enum{});
  std::string message = fmt::format("unknown {} {}; ", kind, quote(word));
  if (const auto nearest = nearest_name(word, names)) {
    throw InputError(message + "did you mean " + quote(*nearest) + "?");
  }
  message += "the choices are";
  for (const std::string_view name : names) message.append(" ").append(name);
  throw InputError(message);
}

/// Any other name is refused, not skipped: it may well have been meant as input.
Column parse_column(std::string_view name) {
  for (const std::string_view alias : {"note", "comment", "remark", "description"}) {
    if (to_lower(name).starts_with(alias)) return Column::note;
  }
  return parse_word<Column>("column", name);
}

double parse_cell_number(Column column, std::string cell, double low, double high) {
  const std::string written = quote(cell);
  constexpr std::string_view typeset_minus = "\u2212";
  if (cell.starts_with(typeset_minus)) cell.replace(0, typeset_minus.size(), "-");
  std::ranges::replace(cell, ',', '.');
  const auto value = parse_number(cell);
  if (!value) throw InputError(fmt::format("{}: {} is not a number", name_of(column), written));
  if (*value < low || *value > high) {
    throw InputError(
        fmt::format("{}: {} is outside {} to {}", name_of(column), written, low, high));
  }
  return *value;
}

int parse_tick_count(const std::string& cell) {
  const std::size_t mark = cell.find_first_of(".,");
  if (mark != std::string::npos && cell.size() - mark == 4) {
    throw InputError("ticks: " + quote(cell) +
                     " could be thousands or decimals; write only the digits of a whole number");
  }
  const double count = parse_cell_number(Column::ticks, cell, 1, max_script_ticks);
  if (count != std::floor(count)) {
    throw InputError("ticks: " + quote(cell) + " is not a whole number");
  }
  return static_cast<int>(count);
}

/// A number where words belong has most likely been pushed there by a decimal comma.
void require_words(Column column, std::string_view cell) {
  if (!parse_number(cell)) return;
  throw InputError(fmt::format("{}: {} is a number, not words; write decimals with a point",
                               name_of(column), quote(cell)));
}

Buttons parse_buttons(std::string_view cell) {
  require_words(Column::buttons, cell);
  Buttons buttons = 0;
  for (const std::string_view word : split(cell, "+|,; ")) {
    buttons |= bit_of(parse_word<Button>("button", word));
  }
  return buttons;
}

/// A title may well name a column in passing, but it is not made of little else.
bool looks_like_header(const Cells& cells) {
  int names = 0;
  int others = 0;
  for (const std::string& cell : cells) {
    const auto column = from_name<Column>(cell);
    if (column == Column::ticks) return true;
    if (!cell.empty()) ++(column ? names : others);
  }
  return names > 0 && names >= others;
}

struct ScriptRow {
  int ticks = 0;
  Input input;

  void read(Column column, const std::string& cell) {
    const auto within = [&](double limit) {
      return parse_cell_number(column, cell, -limit, limit);
    };
    switch (column) {
      case Column::ticks: ticks = parse_tick_count(cell); break;
      case Column::forward: input.forward = to_axis(within(1)); break;
      case Column::right: input.right = to_axis(within(1)); break;
      case Column::yaw: input.yaw = from_degrees(within(max_script_yaw)); break;
      case Column::pitch: input.pitch = from_degrees(within(180)); break;
      case Column::buttons: input.buttons = parse_buttons(cell); break;
      case Column::note: require_words(column, cell); break;
    }
  }
};

/// Takes a file line by line. Its errors give the cause, and the caller adds the place.
class ScriptReader {
 public:
  void read(std::string_view line) {
    if (line.size() > max_script_line_bytes) {
      throw InputError(fmt::format("the line is longer than {} bytes", max_script_line_bytes));
    }
    const std::size_t first = line.find_first_not_of(" \t,;\"");
    if (first == std::string_view::npos) return;
    const std::string_view content = line.substr(first);
    if (content.starts_with('#') || content.starts_with("//")) return;
    has_header() ? read_row(line) : read_before_header(line, content);
  }

  bool has_header() const { return !columns_.empty(); }

  std::vector<Input> inputs;

 private:
  void read_before_header(std::string_view line, std::string_view content) {
    if (content.size() > 4 && equal_ignoring_case(content.substr(0, 4), "sep=")) {
      separators_ = content.substr(4, 1);
      return;
    }
    for (const char separator : separators_) {
      const Cells cells = split_cells(line, separator).value_or(Cells{});
      if (looks_like_header(cells)) return read_header(cells, separator);
    }
    // Anything else is a title, unless skipping it would lose input.
    const auto pieces = split(content, cell_separators);
    if (pieces.size() > 1 && parse_number(pieces[0]) && parse_number(pieces[1])) {
      throw InputError(fmt::format("a row comes before the header, such as '{}'", header_example));
    }
  }

  void read_header(const Cells& cells, char separator) {
    separator_ = separator;
    for (const std::string& cell : cells) {
      std::optional<Column> column;
      if (!cell.empty()) column = parse_column(cell);
      if (column && column != Column::note && has_column(*column)) {
        throw InputError("the column " + quote(name_of(*column)) + " appears twice");
      }
      columns_.push_back(column);
    }
    if (!has_column(Column::ticks)) throw InputError("the header has no column 'ticks'");
  }

  bool has_column(Column column) const { return std::ranges::count(columns_, column) > 0; }

  /// Empty cells past the last column are harmless, unless a decimal comma could have pushed them
  /// there unnoticed. A number that is pushed under `buttons` does get noticed.
  void drop_spare_cells(Cells& cells) const {
    if (separator_ == ',' && columns_.back() != Column::buttons) return;
    while (cells.size() > columns_.size() && cells.back().empty()) cells.pop_back();
  }

  void read_row(std::string_view line) {
    std::optional<Cells> cells = split_cells(line, separator_);
    if (!cells) throw InputError("a quote is never closed");
    drop_spare_cells(*cells);
    if (cells->size() > columns_.size()) {
      throw InputError(fmt::format(
          "{} cells, but the header has {}{}", cells->size(), columns_.size(),
          separator_ == ',' ? "; write decimals with a point, and join buttons with +" : ""));
    }
    ScriptRow row;
    for (std::size_t i = 0; i < cells->size(); ++i) {
      const std::string& cell = (*cells)[i];
      const std::optional<Column> column = columns_[i];
      if (cell.empty()) continue;
      if (!column) throw InputError(quote(cell) + " is in a column that has no name");
      row.read(*column, cell);
    }
    if (row.ticks == 0) throw InputError("ticks: the cell is empty");
    if (inputs.size() + row.ticks > max_script_ticks) {
      throw InputError(fmt::format("the rows add up to more than {} ticks", max_script_ticks));
    }
    inputs.insert(inputs.end(), row.ticks, row.input);
  }

  std::string_view separators_ = cell_separators;  ///< those that the header may use
  char separator_ = ',';
  std::vector<std::optional<Column>> columns_;
};

}  // namespace

std::vector<Input> parse_input_script(std::string_view text, const std::string& file) {
  ScriptReader reader;
  int line = 0;
  while (!text.empty()) {
    ++line;
    const std::size_t end = std::min(text.find('\n'), text.size());
    try {
      reader.read(text.substr(0, end));
    } catch (const InputError& error) {
      throw InputError(file, line, error.what());
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (!reader.has_header()) {
    throw InputError(file, 1, fmt::format("there is no header, such as '{}'", header_example));
  }
  if (reader.inputs.empty()) throw InputError(file, line, "there are no rows after the header");
  return std::move(reader.inputs);
}

std::int8_t to_axis(double amount) {
  return static_cast<std::int8_t>(std::lround(std::clamp(amount, -1.0, 1.0) * full_axis));
}

}  // namespace tallyho
