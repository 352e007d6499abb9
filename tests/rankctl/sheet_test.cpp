#include <random>

#include "helpers.h"
#include "rankd/rankctl/import/csv.h"
#include "rankd/rankctl/import/formats.h"

namespace rankd::rankctl {
namespace {

using Sheets = Utf8Test;

// The fields, then `member=score@time+meta` for each row; or the error.
std::string described(const Entries& entries) {
  std::string text = fields_text(entries.fields);
  for (size_t row = 0; row < entries.size(); ++row) {
    text += fmt::format(" {}={}", entries.members[row], score_text(entries.fields, entries.score(row)));
    if (!entries.times.empty()) text += "@" + exact_time(entries.times[row]);
    if (const auto meta = entries.metas[row]) text += fmt::format("+{}", *meta);
  }
  return text;
}

std::string imported(std::string_view text, const SheetOptions& options = {}, std::string_view board = "") {
  const Fields fields = board.empty() ? Fields{} : *parse_fields(board);
  auto sheet = read_sheet(text, options, fields);
  if (!sheet.ok()) return sheet.error().message;
  const auto entries = take_entries(*sheet, options, fields);
  return entries.ok() ? described(*entries) : entries.error().message;
}

TEST_F(Sheets, DialectsMakeNoDifference) {
  for (const std::string_view text : {
           "driver,lap_time\nAnn,61.5\nBo,60\n",
           "\ufeffdriver,lap_time\r\nAnn,61.5\r\nBo,60",
           "driver,lap_time\rAnn,61.5\rBo,60\r",
           "driver\tlap_time\nAnn\t61,5\nBo\t60\n",
           "sep=;\ndriver;lap_time\nAnn;61,5\nBo;60\n",
           "Laps, \"final\"; 2026\n\ndriver;lap_time;;\n;;;\nAnn;61,5;;\n\n   \nBo;60;;\n;;;\n",
           " DRIVER , Lap Time \n Ann , 61.5 \nBo,60\n",
           "\"driver\",\"lap_time\"\n\"Ann\",\"61,5\"\n\"Bo\",\"60\"\n",
           ",lap_time,note,driver\n0,61.5,\"a,\nb\",Ann\n1,60,,Bo\n",
           "driver,lap_time\nAnn,61.5\ndriver,lap_time\nBo,60\n",
           "\ufeffdriver,lap_time\nAnn,61.5\n\ufeff\"Driver\",\"LAP_TIME\",\nBo,60\n",
           "driver,lap\u00a0time\nAnn,61.5\n\u00a0,\n\" \",\" \"\nBo,60\n",
       }) {
    EXPECT_EQ(imported(text, {.member = "driver", .score = "lap_time:asc"}),
              "lap_time:dec1:asc Ann=61.5 Bo=60.0")
        << text;
  }
}

TEST_F(Sheets, ColumnsAreFoundWhenOnlyOneChoiceMakesSense) {
  EXPECT_EQ(imported("Results\nRank,Club,Points\n1,Ajax,80\n"), "points:int:desc Ajax=80");
  EXPECT_EQ(imported("name,age,score\n1001,30,7\n"), "score:int:desc 1001=7");
  EXPECT_EQ(imported("b,name,a,c\n2,x,1,3\n", {}, "a:int:desc,b:int:asc"), "a:int:desc,b:int:asc x=1#2");
  EXPECT_THAT(imported("name,a,b\nx,1,2\n"), AllOf(HasSubstr("--score"), HasSubstr("'name', 'a', 'b'")));
  EXPECT_THAT(imported("home,away,goals\nx,y,2\n"), HasSubstr("--member"));
  EXPECT_THAT(imported("ann,1\nbo,2\n"), HasSubstr("header"));
  EXPECT_THAT(imported("name,a,A\nx,1,2\n", {.score = "a"}), HasSubstr("several columns"));
  EXPECT_THAT(imported("name:a\nx:1\n"), HasSubstr("--delimiter"));
  EXPECT_EQ(imported("name:a\nx:1\n", {.delimiter = ':'}), "a:int:desc x=1");
}

TEST_F(Sheets, ARowOfDataIsNeverTakenForTheHeader) {
  EXPECT_THAT(imported("name,a,b\nw,1,2\nx,n/a,2\ny,1,2\n"), HasSubstr("--score"));
  EXPECT_THAT(imported("name,a,b\nw,1,2\nx,n/a,\ny,1,2\n"), HasSubstr("--score"));
  EXPECT_THAT(imported("name,n\nx,DNF\ny,1\n"), AllOf(HasSubstr("--score"), HasSubstr("line 1")));
  EXPECT_THAT(imported("club,n\n\nx,DNF\n\ny,1\n"), AllOf(HasSubstr("--member"), HasSubstr("line 1")));
  EXPECT_EQ(imported("Results, final\nname,n\nx,1\n"), "n:int:desc x=1");
}

TEST_F(Sheets, TitleRowsThatLookLikeATableAreNotTakenForOne) {
  for (const std::string table : {"player,score\nx,1\n", "rank,club,score\n1,x,1\n"}) {
    EXPECT_THAT(imported("Event,Cup\nRound,3\n\n" + table), HasSubstr("line 1 or line 4; name its columns"));
    EXPECT_EQ(imported("Event,Cup\nRound,3\n\n" + table, {.score = "score"}), "score:int:desc x=1");
  }
  EXPECT_EQ(imported("club,n\nx,1\nclub,n\ny,2\n"), "n:int:desc x=1 y=2");
  EXPECT_THAT(imported("club,n\nx,1\ny,DNF\nz,2\n"), HasSubstr("line 3, column 2"));
}

TEST_F(Sheets, ATitleMayHoldAComma) {
  EXPECT_EQ(imported("Driver;Time, s\nAnn;61,5\n"), "time_ s:dec1:desc Ann=61.5");
  EXPECT_EQ(imported("Time, s\tDriver\n61,5\tAnn\n"), "time_ s:dec1:desc Ann=61.5");
  const std::string_view text = "Driver;Laps;Time, s\nAnn;3;61,5\n";
  EXPECT_THAT(imported(text), HasSubstr("--score"));
  EXPECT_EQ(imported(text, {.score = "time, s:asc,laps"}), "time_ s:dec1:asc,laps:int:desc Ann=61.5#3");
  EXPECT_THAT(imported(text, {.score = "lapz,laps"}), HasSubstr("no column is named 'lapz'"));
}

TEST_F(Sheets, ANamesakeFeedsItsFieldHoweverItIsSpelled) {
  const std::string_view board = "goal_difference:int:desc,points:int:desc";
  const std::string expected = std::string(board) + " x=5#80";
  EXPECT_EQ(imported("name,Pts,Goal Difference\nx,80,5\n", {.score = "Pts,Goal Difference"}, board),
            expected);
  EXPECT_EQ(imported("name,Points,GD\nx,80,5\n", {.score = "Points,GD"}, board), expected);
  EXPECT_EQ(imported("member,a_b:int:asc,a b:int:asc\nx,1,2\n", {}, "a b:int:asc,a_b:int:asc"),
            "a b:int:asc,a_b:int:asc x=2#1");
}

TEST_F(Sheets, ColumnsFeedABoardByNameOrElseByPosition) {
  const std::string_view text = "name,a,b\nx,1,2\n";
  EXPECT_EQ(imported(text, {.score = "a,b"}, "b:int:desc,a:dec1:asc"), "b:int:desc,a:dec1:asc x=2#1.0");
  EXPECT_EQ(imported(text, {.score = "a,b"}, "p:int:desc,q:int:asc"), "p:int:desc,q:int:asc x=1#2");
  EXPECT_THAT(imported(text, {.score = "a,b"}, "p:int:desc"), HasSubstr("2 score columns"));
  EXPECT_THAT(imported(text, {.score = "a:asc"}, "p:int:desc"), HasSubstr("is to be asc"));
  EXPECT_EQ(imported(text, {.score = "a:dec2:asc"}), "a:dec2:asc x=1.00");
  EXPECT_EQ(imported("name,#won: all\nx,1\n", {.score = "#won: all"}), "_won_ all:int:desc x=1");
}

TEST_F(Sheets, BadRowsAreNamedByLineAndColumn) {
  EXPECT_EQ(imported("Title\r\n\r\nname,score\r\n\"a\r\nb\",1\r\nc,x\r\n"),
            "line 6, column 2 ('score'): 'x' is not a number");
  EXPECT_THAT(imported("name,score\na,1\n,2\n"),
              HasSubstr("line 3, column 1 ('name'): the member is missing"));
  EXPECT_THAT(imported("name,score\na,1\nb\n"),
              HasSubstr("line 3, column 2 ('score'): the score is missing"));
  EXPECT_THAT(imported("name,score\na,1,5\n"), HasSubstr("line 2, column 3"));
  EXPECT_THAT(imported("name,score\na,1.5\n", {}, "n:int:desc"), HasSubstr("line 2, column 2"));
  EXPECT_THAT(imported("name,score,at\na,1,03/04/2026\n", {.time = "at"}),
              HasSubstr("line 2, column 3 ('at')"));
  EXPECT_THAT(imported("name,score\na,1\nJos\xe9,2\n"), HasSubstr("line 3 is not UTF-8"));
  EXPECT_THAT(imported("name,score\ra,1\r\nJos\x8e,2\r"), HasSubstr("line 3 is not UTF-8"));
  EXPECT_THAT(imported("name,score\n"), HasSubstr("no rows"));
  EXPECT_THAT(imported(""), HasSubstr("empty"));
}

TEST_F(Sheets, AStrayQuoteNeverSwallowsRows) {
  EXPECT_EQ(imported("name,score\nDwayne \"Rock\" J,1\n"), "score:int:desc Dwayne \"Rock\" J=1");
  EXPECT_THAT(imported("name,score\n\"a,1\nb,2\n\"c\",3\n"), HasSubstr("line 2, column 1: a quote"));
  EXPECT_THAT(imported("name,score\na,1\nb,\"2"), HasSubstr("line 3, column 2: a quote"));
}

TEST_F(Sheets, OnlyAnExportLosesItsApostrophes) {
  EXPECT_EQ(imported("name,score\n'=1,1\n"), "score:int:desc '=1=1");
  EXPECT_EQ(imported("member,n:int:asc\n'=1,1\n'tis,2\n"), "n:int:asc =1=1 'tis=2");
}

TEST_F(Sheets, FormulasAreGuarded) {
  for (const std::string formula : {"=1+1", "+1", "-1", "@A1", "\t=1", " =1", "'=1"}) {
    EXPECT_EQ(guard(formula), "'" + formula);
  }
  EXPECT_EQ(guard("a=b"), "a=b");
}

TEST_F(Sheets, BadJsonLinesAreNamed) {
  const std::string first = R"({"member":"a","score":"1#2.5"})"
                            "\n";
  EXPECT_EQ(imported(first), "score:int:desc,score2:dec1:desc a=1#2.5");
  EXPECT_EQ(imported("\ufeff" + first + "\ufeff" + first), "score:int:desc,score2:dec1:desc a=1#2.5 a=1#2.5");
  EXPECT_THAT(imported("[\n" + first + "]"), HasSubstr("JSON array"));
  EXPECT_THAT(imported(first + "{"), HasSubstr("line 2 is not JSON"));
  EXPECT_THAT(imported(first + R"({"member":"b","score":3})"), HasSubstr("line 2, \"score\""));
  EXPECT_THAT(imported(first + R"({"member_hex":"f","score":"1#2"})"), HasSubstr("hexadecimal"));
  EXPECT_THAT(imported(first + R"({"member":"b","score":"1#2","time":"2026-01-01"})"), HasSubstr("\"time\""));
  EXPECT_EQ(imported(json_empty_board(*parse_fields("n:int:asc"), "last")), "n:int:asc");
}

TEST_F(Sheets, AnyEntriesSurviveBothFormats) {
  std::mt19937_64 random(8);
  const auto bytes = [&] {
    constexpr std::string_view kAwkward("=+-@'\"\t\r\n ,;|#a\0\xff\xc3\xa9{", 20);
    std::string text(random() % 5, ' ');
    for (char& letter : text) letter = kAwkward[random() % kAwkward.size()];
    return text;
  };
  for (const std::string_view ties : {"first", "last", "member"}) {
    Entries entries{.fields = *parse_fields("=a; b:dec3:asc,time:int:desc,member:float:desc")};
    std::string csv = csv_header(entries.fields, ties);
    std::string json;
    for (size_t row = 0; row < 500; ++row) {
      entries.members.push_back(bytes());
      entries.values.insert(entries.values.end(),
                            {static_cast<Value>(random() % 5000), static_cast<Value>(random()),
                             *entries.fields[2].parse(row % 2 == 0 ? "-inf" : "1e-7")});
      entries.times.push_back(static_cast<Nanos>(random()));
      entries.metas.push_back(row % 3 == 0 ? std::nullopt : std::optional(bytes()));
      csv += csv_line(entries, row, row + 1);
      json += json_line(entries, row, row + 1, ties);
    }
    for (const std::string& text : {csv, json}) {
      ASSERT_EQ(imported(text), described(entries));
      EXPECT_EQ(read_sheet(text, {}, {})->ties, ties);
    }
  }
}

}  // namespace
}  // namespace rankd::rankctl
