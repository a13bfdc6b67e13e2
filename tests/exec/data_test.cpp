#include <fmt/core.h>

#include "exec/data/input.hpp"
#include "exec/data/output.hpp"
#include "rewriter/base/error.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/fixtures.hpp"

namespace tiezip {
namespace {

using namespace std::string_literals;

std::string shown(const Series& series) {
  std::string text;
  for (std::size_t i = 0; i < series.columns[0].size(); ++i)
    text += (i > 0 ? "; " : "") + to_source(series.get(i), series.element);
  return text;
}

// The elements of a file, or the error that it gets.
std::string read(const std::string& bytes, const std::string& type) {
  const test::TempFolder folder;
  const Type element = parse_scalar_type(type);
  try {
    const auto input = open_input(folder.write("data", bytes), element.leaves().size());
    input->level();
    return shown(input->read(element, no_progress));
  } catch (const Error& error) {
    return error.what();
  }
}

std::string npy(const std::string& description, const std::string& shape, const std::string& data,
                bool is_fortran = false, char version = 1) {
  const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", description,
                                         is_fortran ? "True" : "False", shape);
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) +
         std::string(version == 1 ? 1 : 3, '\0') + header + data;
}

TEST_CASE("text reads the same however it was saved") {
  for (const std::string& text :
       {"4\n-1\n3\n17\n"s, "4 -1 3 17"s, "4,-1,3,17,"s, "4;-1;3;17"s, "4\t-1\t3\t17\r\n"s,
        "[4, -1,\n 3, 17]"s, "(4, -1, 3, 17)"s, "\uFEFF4\r\n-1\r\n\r\n3\r\n17\r\n\x1A"s, "4\r-1\r3\r17"s,
        "\"4\"\n\"-1\"\n\"3\"\n\"17\""s, "Readings of 3 May\n,\nvalue,\n4,\n-1,\n3,\n17,\n"s,
        "# by savetxt\n4.0e+00\n-1.0e+00\n3.\n1.7e1 # last\n"s, "\u00A04\u00A0\n\u22121\n+3\n0x11"s,
        "```\n8/2\n-1\n003\n17\n```"s, "４\n-1\n3\n１７"s,
        "\xFF\xFE\x34\0 \0-\0\x31\0 \0\x33\0 \0\x31\0\x37\0"s}) {
    CAPTURE(text);
    CHECK(read(text, "i32") == "4; -1; 3; 17");
    CHECK(read(text, "f64") == "4.0; -1.0; 3.0; 17.0");
  }
}

TEST_CASE("each type's values are read") {
  CHECK(read("1+2j, 1.5 - 2i, (1e-1-2e+1j), -i", "c128") == "1 + 2i; 1.5 - 2i; 0.1 - 20i; 0 - 1i");
  CHECK(read("(1+2j) (3+4j)", "c64") == "1 + 2i; 3 + 4i");
  CHECK(read("NaN -inf Infinity 1e-400", "f64") == "nan; -inf; inf; 0.0");
  CHECK(read("0.1 -2/6", "rat") == "1/10; -1/3");
  CHECK(read("-1 1/2 9 100000000000000000000", "mod7") == "6; 4; 2; 2");
  CHECK(read("TRUE false 1 0", "bool") == "true; false; true; false");
  CHECK(read("18446744073709551615", "u64") == "18446744073709551615");
  CHECK(read("-123456789012345678901234567890", "int") == "-123456789012345678901234567890");
  for (const char* text :
       {"a,b\n1,2.5\n3,4", "[(1, 2.5), (3, 4)]", "(1, 2.5)\n(3, 4)", "1 2.5 3 4", "[[1, 2.5], [3, 4]]"})
    CHECK(read(text, "(int, f64)") == "(1, 2.5); (3, 4.0)");
}

TEST_CASE("text that is broken or ambiguous is refused with its cause") {
  for (const char* text : {"1,5\n2,5", "1,5;2,5", "1,5 2,5", "\"1,5\"\n\"2,5\"", "1,000", "1\n2,5"})
    CHECK_CONTAINS(read(text, "f64"), "decimal comma");
  for (const char* text :
       {"NA\n1\n2", "#N/A\n1\n2", "1x\n1\n2", "$5\n1\n2", "x 5\n1\n2", "1\n2\ntotal", "1/0", "1 - 2"})
    CHECK_CONTAINS(read(text, "f64"), "is not a number");
  CHECK_CONTAINS(read("1,,2", "f64"), "missing");
  CHECK_CONTAINS(read("[1, 2", "f64"), "cut off");
  CHECK_CONTAINS(read("(1)\n2", "f64"), "negative");
  CHECK_CONTAINS(read("PK\3\4\0"s, "f64"), "neither text nor");
  for (const auto& [text, type] : std::vector<std::pair<std::string, std::string>>{{"256", "u8"},
                                                                                   {"-1", "u64"},
                                                                                   {"-129", "i8"},
                                                                                   {"1.5", "int"},
                                                                                   {"nan", "rat"},
                                                                                   {"1e39", "f32"},
                                                                                   {"1e999", "c128"},
                                                                                   {"2i", "f64"},
                                                                                   {"2", "bool"},
                                                                                   {"true", "int"},
                                                                                   {"1/7", "mod7"},
                                                                                   {"0.5", "mod7"}})
    CHECK_CONTAINS(read(text, type), "outside the type " + type);
}

TEST_CASE("rows that may each be one number are tuples only if something says so") {
  const auto width_of = [](const std::string& text) {
    return text_input(text, "data", 0)->outline().hint.columns.size();
  };
  for (const char* text :
       {"1,5\n-2,25", "1 500\n12 250", "1,500.25\n2,750.5", "1,500,100\n2,750,200", "1.500,25\n2.750,5",
        "1,5E+03\n2,5E-03", "1,23,456\n2,34,567", "Total price\n1 500\n2 500", "Length, mm\n1,5\n2,5",
        "\"a,b\"\n1,5\n2,5", "x\n1,5;\n2,5;"}) {
    CAPTURE(text);
    CHECK_THROWS_WITH(width_of(text), Catch::Contains("values or one number"));
  }
  for (const char* text : {"1, 5\n2, 5", "(1,5)\n(2,5)", "1,5\n2,-5", "1;5\n2;5", "1\t500\n2\t500",
                           "1 500\n2 50", "1.5,2.5\n3.5,4.5", "Size,n\n\n1,5\n2,5", "# x,y\n1,5\n2,5",
                           "x y\n1 500\n2 500", "\"1\",\"5\"\n\"2\",\"5\""}) {
    CAPTURE(text);
    CHECK(width_of(text) == 2);
  }
}

TEST_CASE("tuples that are written read back with no type given") {
  for (const char* type : {"(u8, u8)", "(u8, u8, u8)", "(int, f32)"}) {
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
      Table table;
      table.parts.push_back(random_input(1, seed, 0)->read(parse_scalar_type(type), no_progress));
      std::string text;
      write_text(table, " ,"[seed % 2], [&](std::string_view bytes) { text += bytes; });
      CHECK(shown(text_input(text, "data", 0)->read(table.parts[0].element, no_progress)) ==
            shown(table.parts[0]));
    }
  }
}

TEST_CASE("a .npy file is read in each version, byte order and layout") {
  for (const char version : {1, 2, 3}) {
    CHECK(read(npy("'<i2'", "(2,)", "\1\2\xFF\xFF", false, version), "i16") == "513; -1");
    CHECK(read(npy("'>i2'", "(2,)", "\1\2\xFF\xFE", false, version), "int") == "258; -2");
  }
  CHECK(read(npy("'<f2'", "(4,)", "\0\x3E\xFF\xFB\1\0\0\x7C"s), "f64") ==
        "1.5; -65504.0; 5.960464477539063e-08; inf");
  CHECK(read(npy("'>f2'", "(2,)", "\x80\0\x7E\0"s), "f32") == "-0.0; nan");
  CHECK(read(npy("'>c8'", "(1,)", "\x3F\x80\0\0\xC0\0\0\0"s), "c128") == "1 - 2i");
  CHECK(read(npy("'|u1'", "(3, 2)", "\1\2\3\4\5\6", true), "u8") == "1; 4; 2; 5; 3; 6");
  CHECK(read(npy("[('a', '|b1'), ('', '|V1'), ('b', '>u2')]", "(1,)", "\2\7\1\1"), "(bool, u16)") ==
        "(true, 257)");
}

TEST_CASE("a damaged .npy file is refused") {
  const std::string whole = npy("'<i2'", "(2,)", "\1\2\3\4");
  for (std::size_t size = 6; size < whole.size(); ++size)
    CHECK_CONTAINS(read(whole.substr(0, size), "i16"), "cut off");
  CHECK_CONTAINS(read(whole + whole, "i16"), "goes on after");
  CHECK_CONTAINS(read(whole, "u8"), "513 at index 0, which is outside the type u8");
  CHECK_CONTAINS(read(npy("'|O'", "(2,)", ""), "i16"), "Python objects");
  CHECK_CONTAINS(read(npy("'<i2'", "(-2,)", ""), "i16"), "damaged");
  CHECK_CONTAINS(read(npy("'<i2'", "(4294967296, 4294967296)", ""), "i16"), "no memory");
}

TEST_CASE("what is written reads back") {
  for (const char* type : {"bool", "int", "i8", "u64", "f32", "c128", "mod17", "(u8, (c64, int))"}) {
    Table table;
    table.parts.push_back(random_input(5, 1, 0)->read(parse_scalar_type(type), no_progress));
    std::string text;
    std::string binary;
    write_text(table, ' ', [&](std::string_view bytes) { text += bytes; });
    write_npy(table, [&](std::string_view bytes) { binary += bytes; });
    CHECK(read(text, type) == shown(table.parts[0]));
    CHECK(read(binary, type) == shown(table.parts[0]));
    CHECK(binary.find('\n') % 64 == 63);
  }
}

TEST_CASE("random data follows from its seed and its stream") {
  const auto draw = [](std::uint64_t seed, std::size_t stream) {
    return shown(random_input(3, seed, stream)->read(Base::Int, no_progress));
  };
  CHECK(draw(1, 0) == draw(1, 0));
  CHECK(draw(1, 0) != draw(1, 1));
  CHECK(draw(1, 0) != draw(1 + (std::uint64_t{1} << 32), 0));
}

}  // namespace
}  // namespace tiezip
