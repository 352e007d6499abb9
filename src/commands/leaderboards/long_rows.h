#pragma once

#include "commands/long_reply.h"
#include "rows.h"

namespace rankd::commands {

// The rows at those places of the command's first argument, written in a task.
Status answer_rows_in_slices(Call& call, const keyspace::Reading& reading, RowFormat format,
                             ranking::Range places, bool reverse);

// As RowWriter::write_places(), but in a task if there are many.
inline Status answer_rows(Call& call, const keyspace::Reading& reading, const RowFormat& format,
                          ranking::Range places, bool reverse) {
  if (format.is_long(call, places.size()))
    return answer_rows_in_slices(call, reading, format, places, reverse);
  return RowWriter(call, reading, reading.board(), format).write_places(places, reverse);
}

}  // namespace rankd::commands
