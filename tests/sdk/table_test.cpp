#include "weft/support/table.hpp"

#include <cmath>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "weft/support/csv_writer.hpp"
#include "weft/support/time.hpp"

using namespace weft;

namespace {

using Numbers = std::vector<double>;
using Words = std::vector<std::string>;

Numbers points_in(std::string_view text) {
  const Table table = parse_table(text, "p.csv", {.names = {"x", "y"}});
  const std::size_t x = table.column({"x"}, 0), y = table.column({"y"}, 1);
  Numbers values;
  for (std::size_t row = 0; row < table.rows(); ++row)
    values.insert(values.end(), {table.number(row, x), table.number(row, y)});
  return values;
}

/// Each row's cells joined by slashes.
Words rows_in(std::string_view text, const TableOptions& options) {
  const Table table = parse_table(text, "t.txt", options);
  Words rows(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.width(row); ++column) {
      rows[row].append(column > 0 ? "/" : "").append(table.text(row, column));
    }
  }
  return rows;
}

Numbers times_in(const std::string& cells) {
  return parse_table("id;time\n" + cells, "t.csv", {.names = {"id", "time"}}).times(1);
}

}  // namespace

TEST_CASE("Points read the same however the file was saved") {
  const char* text = GENERATE(
      "x,y\n1.5,-2\n3,4.25\n", "1.5,-2\n3,4.25", "\xEF\xBB\xBFX,Y\r\n1.5,-2\r\n3,4.25\r\n", "x,y\r1.5,-2\r3,4.25\r",
      "x;y\n1,5;-2\n3;4,25\n", "1,5;-2\n3;4,25\n", "1,5 -2\n3 4,25\n", "x\ty\n1,5\t-2\n3\t4,25\n",
      "x|y\n1.5|-2\n3|4.25\n", "  1.5   -2\n\t3\t 4.25 \n", "1.5\t\t-2\n3\t\t4.25\n", "x, y\n1.5, -2\n3, 4.25\n",
      "1.5, -2\n3, 4.25\n", "\"x\",\"y\"\n\"1,5\",\"-2\"\n\"3\",\"4,25\"\n", "y,x\n-2,1.5\n4.25,3\n",
      "# y x\n-2 1.5\n4.25 3\n", "My outline\n\nx,y\n1.5,-2\n\n3,4.25\n,\n,\n", "My outline,\n,\n1.5,-2\n3,4.25\n",
      "My outline\n\n1.5 -2\n3 4.25\n", "Outline number 7\n1.5 -2\n3 4.25\n",
      "Exported,2024-01-31\nx,y\n1.5,-2\n3,4.25\n", "x (m) y (m)\n1.5 -2\n3 4.25\n", "X [mm],Y [mm]\n1.5,-2\n3,4.25\n",
      "x,y\nm,m\n1.5,-2\n3,4.25\n", "x,y\n-,-\n1.5,-2\n3,4.25\n", "Place,\nx,y\n1.5,-2\n3,4.25\n",
      "x,y,\n1.5,-2,\n3,4.25,\n", ",x,y\n0,1.5,-2\n1,3,4.25\n", "sep=;\nx;y\n1.5;-2\n3;4.25\n",
      "```csv\nx,y\n1.5,-2\n3,4.25\n```\n", "1.5 -2 # nose\n#9 9\n% 8 8\n3 4.25\n",
      "x,y\n+15e-1,\xE2\x88\x92"
      "2\n3.,425E-2\n",
      "name,x,y\n\"a, \"\"b\"\"\nc\",1.5,-2\nNew York,3,4.25\n", "name,x,y\na,1.5,-2\nb,3,4.25\nTotal,4.5,2.25\n");
  CAPTURE(text);
  CHECK(points_in(text) == Numbers{1.5, -2, 3, 4.25});
}

TEST_CASE("Digit groups follow the decimal mark that the table shows") {
  CHECK(points_in("x;y\n1.234,5;1,250\n2.000;3\n") == Numbers{1234.5, 1.25, 2000, 3});
  CHECK(points_in("x,y\n\"1,234.5\",\"1,250\"\n2.000,3\n") == Numbers{1234.5, 1250, 2, 3});
  CHECK(points_in("x;y\n1.234;2.500\n") == Numbers{1.234, 2.5});
  CHECK(parse_table("value\n1,5\n2,25\n", "v", {.names = {"value"}}).numbers(0) == Numbers{1.5, 2.25});
  CHECK_THROWS_WITH(points_in("x;y\n1,234;5\n"), Says("p.csv:2: column \"x\": \"1,234\" could have a decimal mark or"));
}

TEST_CASE("A bad row is refused with its line and never skipped") {
  CHECK_THROWS_WITH(points_in("x,y\n1,2\n\n3,abc\n5,6\n"), Says("p.csv:4: column \"y\": \"abc\" is not a number"));
  CHECK_THROWS_WITH(points_in("1,2x\n3,4\n5,6\n"), Says("p.csv:1: column 2: \"2x\" is not a number"));
  CHECK_THROWS_WITH(points_in("one,2\n3,4\n5,6\n"), Says("p.csv:1: column 1: \"one\""));
  CHECK_THROWS_WITH(points_in("x,y\nNaN,NaN\n3,4\n5,6\n"),
                    Says("p.csv:2: column \"x\": \"NaN\" is not a finite number"));
  CHECK_THROWS_WITH(points_in("x,y\n#DIV/0!,2\n3,4\n"), Says("p.csv:2: column \"x\": \"#DIV/0!\""));
  CHECK_THROWS_WITH(points_in("#REF!,2\n3,4\n"), Says("p.csv:1: column 1: \"#REF!\""));
  CHECK_THROWS_WITH(points_in("x,y\n1,\n3,4\n"), Says("p.csv:2: column \"y\" is empty"));
  CHECK_THROWS_WITH(points_in("1\n3,4\n5,6\n"), Says("p.csv:1: this row has 1 cell, but other rows have 2"));
  CHECK_THROWS_WITH(points_in("x,y\n1,5,2,5\n3,5,4,5\n"), Says("p.csv:2: this row has 4 cells, but the header has 2"));
  CHECK_THROWS_WITH(points_in("x,y\n1,2\n\"3,4\n5,6\n"), Says("p.csv:3: a quote is never closed"));
  CHECK_THROWS_WITH(points_in("x,z\n1,2\n"), Says("p.csv:1: no column is called \"y\"; the header has \"x\", \"z\""));
  CHECK_THROWS_WITH(points_in("x,y,y\n1,2,3\n"), Says("two columns could be \"y\""));
  CHECK_THROWS_WITH(points_in("# nothing\n"), Says("p.csv: has no rows of data"));
  CHECK_THROWS_WITH(points_in(std::string("\xFF\xFEx\0,\0y\0", 8)), Says("save it as UTF-8"));
}

TEST_CASE("In a table of names only known column names make a header") {
  const TableOptions edges{.names = {"source", "target", "a", "b"}};
  CHECK(rows_in("Source,Target\nNew York,Los Angeles\nStop 1,Stop 2\n", edges) ==
        Words{"New York/Los Angeles", "Stop 1/Stop 2"});
  CHECK(rows_in("Stop 1,Stop 2\nStop 2,Stop 3\n", edges) == Words{"Stop 1/Stop 2", "Stop 2/Stop 3"});
  CHECK(rows_in("source,goal\np,q\n#r,s\n", edges) == Words{"p/q", "#r/s"});
  CHECK(rows_in("p,q,\nr,s,1\nt,u,2\n", edges) == Words{"p/q/", "r/s/1", "t/u/2"});
  CHECK(rows_in("a b\nb c\n", edges) == Words{"a/b", "b/c"});
  CHECK(rows_in("Roads\n\nsource,target\np,q\nq,r\n", edges) == Words{"p/q", "q/r"});
  for (const bool ragged : {false, true}) {
    CHECK(rows_in("Road map,\n,\nsource,target\np,q\nq,r\n", {edges.names, ragged}) == Words{"p/q", "q/r"});
    CHECK(rows_in("Roads,\nsource,target\np,q\nq,r\n", {edges.names, ragged}) == Words{"p/q", "q/r"});
    CHECK(rows_in("p,q\nsource,target\nq,r\n", {edges.names, ragged}).size() == 3);
  }
  CHECK(rows_in("hub depot\n1 hub\n1 2\n2 3\n", edges) == Words{"hub/depot", "1/hub", "1/2", "2/3"});
}

TEST_CASE("A first row of names that come nowhere else is refused as a possible header") {
  const TableOptions edges{.names = {"source", "target"}};
  const std::string ring = "p,q\nq,r\nr,s\ns,t\nt,u\nu,p\n";
  CHECK_THROWS_WITH(rows_in("Origin,Goal\n" + ring, edges), Says(":1: this row could be a header") && Says("source"));
  CHECK_THROWS_WITH(rows_in("Roads\n" + ring, {edges.names, true}), Says(":1: this row could be"));
  CHECK(rows_in("w,x,y,z\n" + ring, {edges.names, true}).size() == 7);
  CHECK(rows_in("source,target\nOrigin,Goal\n" + ring, edges).size() == 7);
  CHECK(rows_in("Origin,u\n" + ring, edges).size() == 7);
  CHECK(rows_in("a,b\nc,d\ne,f\ng,h\ni,j\nk,l\n", edges).size() == 6);
}

TEST_CASE("Ragged rows keep their lengths and on request their empty lines") {
  for (const char* text :
       {"1 2 3\n4\n5 6\n", "1,2,3\n4,,\n5,6,\n", "Walks of buoys\n1;2;3\n\n4\n5;6", "1, 2, 3\n4\n5, 6\n"}) {
    CHECK(rows_in(text, {.ragged = true}) == Words{"1/2/3", "4", "5/6"});
  }
  CHECK(rows_in("port 2 3\n4 5\n6 7\n", {.ragged = true}) == Words{"port/2/3", "4/5", "6/7"});
  CHECK(rows_in("p q 1\n\nr s 2\n\nt u 3 v\n", {.ragged = true}).size() == 3);
  CHECK(rows_in("a b c\nd\n", {.ragged = true}) == Words{"a/b/c", "d"});
  CHECK(rows_in("\n1 2\n\n3\n", {.ragged = true, .keep_empty_rows = true}) == Words{"", "1/2", "", "3"});
}

TEST_CASE("Whole numbers may be spelled with a point but not with a fraction") {
  const Table table = parse_table("7 7.0 7e0 9007199254740993 7.5\n", "t");
  for (std::size_t column = 0; column < 3; ++column) CHECK(table.integer(0, column) == 7);
  CHECK(table.integer(0, 3) == 9007199254740993);
  CHECK_THROWS_WITH(table.integer(0, 4), Says("t:1: column 5: \"7.5\" is not a whole number"));
}

TEST_CASE("The usual spellings of one instant agree") {
  for (const char* text :
       {"2024-01-31T18:30:00Z", "2024-01-31 18:30", "2024/1/31 6:30 PM", "20240131T183000", "31.01.2024 18:30",
        "31 Jan 2024 18:30", "January 31st, 2024 6:30pm", "Wed, 31 Jan 2024 18:30:00 GMT", "31-JAN-24 18:30",
        "2024-02-01T00:00:00+05:30", "2024-01-31T13:30:00.000-0500"}) {
    CAPTURE(text);
    CHECK(parse_time(text) == 1706725800);
  }
  CHECK(parse_time("12:00:01.5 am") == 1.5);
  for (const char* text :
       {"", "2023-02-29", "2024-13-01", "01/02/24", "25:00", "2024-01-31 18:61", "2024-01-31 EST", "12"}) {
    CAPTURE(text);
    CHECK(!parse_time(text));
  }
}

TEST_CASE("The whole column settles whether the day or the month comes first") {
  CHECK(times_in("a;02/01/1970\na;13/01/1970\n") == Numbers{86400, 12 * 86400});
  CHECK(times_in("a;1/2/1970\na;1/13/1970\n") == Numbers{86400, 12 * 86400});
  CHECK(times_in("a;5\na;6.5\n") == Numbers{5, 6.5});
  CHECK(std::isnan(times_in("a;1970-01-01\na;NA\n")[1]));
  CHECK_THROWS_WITH(times_in("a;01/02/2024\n"), Says("t.csv:2: \"01/02/2024\" could have the day or the month first"));
  CHECK_THROWS_WITH(times_in("a;13/02/2024\na;02/13/2024\n"), Says("on line 2 has the day first"));
}

TEST_CASE("Written text cannot run as a formula") {
  CsvWriter csv;
  csv.text("=1+1").text("@x").text("-5").text("a,\"b\"").number(0.1F).integer(-3).end_row();
  CHECK(csv.bytes() == "'=1+1,'@x,-5,\"a,\"\"b\"\"\",0.1,-3\n");
}

TEST_CASE("Any text and number that is written reads back the same") {
  std::mt19937 random(1);
  const std::string letters = "ab1 ,;|\t\"'\n=+-@#%/";
  for (int round = 0; round < 300; ++round) {
    CsvWriter csv({"name", "value"});
    Words names(1 + random() % 5);
    Numbers values;
    for (std::string& name : names) {
      for (std::size_t length = random() % 6; length > 0; --length) name += letters[random() % letters.size()];
      name.erase(0, name.find_first_not_of(' '));
      name += 'z';
      csv.text(name).number(values.emplace_back(std::normal_distribution<>(0, 1e3)(random))).end_row();
    }
    CAPTURE(csv.bytes());
    const Table table = parse_table(csv.bytes(), "t", {.names = {"name", "value"}});
    REQUIRE(table.numbers(1) == values);
    for (std::size_t row = 0; row < names.size(); ++row) REQUIRE(table.text(row, 0) == names[row]);
  }
}

TEST_CASE("The storm tracks read to their published sums") {
  const auto file = testing::shared_data("tracks/atlantic_storms.csv");
  if (!file) return;
  const Table table = read_table(*file);
  REQUIRE(table.rows() == 20778);
  double sum = 0;
  for (const double latitude : table.numbers(table.column({"latitude", "lat"}))) sum += latitude;
  CHECK(sum == Approx(559732.8).epsilon(1e-9));
  CHECK(std::ranges::min(table.times(table.column({"time"}))) > *parse_time("1975-01-01"));
}
