#include "rankd/resp/writer.h"

#include <gtest/gtest.h>

#include <random>

namespace rankd::resp {
namespace {

std::string one_of_each(bool resp3) {
  Writer writer;
  writer.set_resp3(resp3);
  writer.map(1);
  writer.set(10);
  writer.push(100);
  writer.integer(-1);
  writer.real(1.5);
  writer.real_from([](char* out) { return write_scaled(out, 1250, 2); });
  writer.null();
  writer.null_array();
  writer.verbatim("hi");
  return std::string(writer.buffer().bytes());
}

TEST(Writer, SpeaksBothProtocols) {
  EXPECT_EQ(one_of_each(false),
            "*2\r\n*10\r\n*100\r\n:-1\r\n$3\r\n1.5\r\n$5\r\n12.50\r\n$-1\r\n*-1\r\n$2\r\nhi\r\n");
  EXPECT_EQ(one_of_each(true), "%1\r\n~10\r\n>100\r\n:-1\r\n,1.5\r\n,12.50\r\n_\r\n_\r\n=6\r\ntxt:hi\r\n");
}

TEST(Writer, TextCannotBreakALine) {
  Writer writer;
  writer.error({"a\r\n+OK", "OOM"});
  writer.status("b\nc");
  EXPECT_EQ(writer.buffer().bytes(), "-OOM a  +OK\r\n+b c\r\n");
}

TEST(Writer, CountsAnArrayAfterwards) {
  Writer writer;
  writer.ok();
  const size_t mark = writer.mark();
  writer.bulk("a");
  writer.array_since(mark, 1);
  EXPECT_EQ(writer.buffer().bytes(), "+OK\r\n*1\r\n$1\r\na\r\n");
  writer.rewind(mark);
  EXPECT_EQ(writer.buffer().bytes(), "+OK\r\n");
}

TEST(Writer, StopsGrowingAtItsLimit) {
  Writer writer;
  writer.set_limit(1000);
  for (int i = 0; i < 200; ++i) writer.ok();
  EXPECT_FALSE(writer.overflowed());
  for (int i = 0; i < 10'000; ++i) writer.ok();
  writer.array_since(5000, 1);
  EXPECT_TRUE(writer.overflowed());
  EXPECT_LT(writer.buffer().capacity(), 2000U);
}

TEST(Buffer, BehavesLikeAString) {
  std::mt19937 random(1);
  Buffer buffer;
  std::string model;
  for (int step = 0; step < 5000; ++step) {
    const std::string more(random() % 700, static_cast<char>(step));
    ASSERT_TRUE(buffer.append(more));
    model += more;
    const size_t count = std::min<size_t>(random() % 720, model.size());
    buffer.consume(count);
    model.erase(0, count);
    buffer.shrink(600);
    ASSERT_EQ(buffer.bytes(), model);
  }
}

}  // namespace
}  // namespace rankd::resp
