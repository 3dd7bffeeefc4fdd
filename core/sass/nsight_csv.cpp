#include "core/sass/nsight_csv.h"

#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/sass/line.h"

namespace warpslot {
namespace {

constexpr std::string_view kSeparators = ",;\t";

/// The first cell in lower case, when another follows.
std::string firstCell(std::string_view line) {
  const std::size_t end = line.substr(0, 40).find_first_of(kSeparators);
  std::string cell = end == std::string_view::npos ? "" : lowered(trimmed(line.substr(0, end)));
  std::erase(cell, '"');
  return cell;
}

/// The command line's table starts with the address; one saved from the window may number its rows first.
bool isHeader(std::string_view line) {
  const std::string lower = lowered(line.substr(0, 4096));
  if (lower.find("source") == std::string::npos) return firstCell(line) == "address";
  const auto cells = split(lower, ",;\t\"");
  const auto has = [&](std::string_view name) { return std::ranges::count(cells, name) > 0; };
  return has("source") && (has("address") || has("#") || has("line no"));
}

/// A listing whose lines keep the numbers that they have in the table's file.
struct NumberedText {
  void put(int number, std::string_view line) {
    text.append(number - std::exchange(lastNumber, number), '\n').append(line);
  }

  std::string text;
  int lastNumber = 1;
};

/// `table` is a header in lower case and its rows; `numbers` has the line of each in the file.
template <char Separator>
void convertTable(const std::string& table, const std::vector<int>& numbers, const std::string& fileName,
                  NumberedText& output) {
  io::CSVReader<3, io::trim_chars<' '>, io::double_quote_escape<Separator, '"'>> reader(fileName, table.data(),
                                                                                        table.data() + table.size());
  const auto lineNumber = [&] {
    return numbers[std::clamp<std::size_t>(reader.get_file_line(), 1, numbers.size()) - 1];
  };
  try {
    reader.read_header(io::ignore_extra_column | io::ignore_missing_column, "address", "source",
                       "instructions executed");
    if (!reader.has_column("source")) throw InputError(fileName, lineNumber(), "the table has no 'Source' column");
    std::string address;
    std::string source;
    std::string executed;
    while (reader.read_row(address, source, executed)) {
      std::erase(address, ' ');
      const auto value = parseInteger(address, 16);
      if (!value && reader.has_column("address")) {
        throw InputError(fileName, lineNumber(), fmt::format("'{}' is not an address", excerpt(address)));
      }
      std::erase_if(executed, [](char c) { return c < '0' || c > '9'; });  // thousands separators
      const std::string margin = value ? fmt::format("/*{:04x}*/ ", *value) : "";
      output.put(lineNumber(),
                 fmt::format("{}{}{} // executed {}", margin, source, source.ends_with(';') ? "" : ";", executed));
    }
  } catch (const io::error::duplicated_column_in_header&) {
    throw InputError(fileName, lineNumber(),
                     "the table mixes source code and SASS; export it with --print-source sass");
  } catch (const io::error::base&) {
    throw InputError(fileName, lineNumber(), "this row does not have the header's columns; is the file cut short?");
  }
}

}  // namespace

std::optional<std::string> listingFromNsightCsv(std::string_view text, const std::string& fileName) {
  Lines start(text.substr(0, 65536));
  std::optional<std::string_view> header = start.next();
  while (header && !isHeader(*header)) header = start.next();
  if (!header) return std::nullopt;
  const char separator = (*header)[std::min(header->find_first_of(kSeparators), header->size() - 1)];
  const auto convert = separator == ',' ? convertTable<','> : separator == ';' ? convertTable<';'> : convertTable<'\t'>;

  NumberedText output;
  std::string table;
  std::vector<int> numbers;
  const auto endTable = [&] {
    if (!table.empty()) convert(table, numbers, fileName, output);
    table.clear();
    numbers.clear();
  };
  for (Lines lines(text); const auto line = lines.next();) {
    if (line->find_first_not_of(",;\t\" ") == std::string_view::npos || line->starts_with("```")) continue;
    const std::string cell = firstCell(*line);
    const bool heads = isHeader(*line);
    if (cell == "kernel name" || heads) endTable();
    if (cell == "kernel name") {
      const std::string_view name = line->substr(line->find(separator) + 1);
      const std::size_t last = name.find_last_not_of(",;\t\" ");
      const std::size_t first = std::min(name.find_first_not_of("\" "), last + 1);
      output.put(lines.number(), fmt::format(".kernel {}", name.substr(first, last + 1 - first)));
    } else if (heads || !table.empty()) {
      table.append(heads ? lowered(*line) : std::string(*line)).push_back('\n');
      numbers.push_back(lines.number());
    }
  }
  endTable();
  return std::move(output.text);
}

}  // namespace warpslot
