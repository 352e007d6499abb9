#pragma once

#include "rankd/keyspace/slots/slot_index.h"
#include "rankd/keyspace/tables/agenda.h"
#include "rankd/keyspace/tables/annexes.h"
#include "rankd/keyspace/tables/erasures.h"
#include "rankd/keyspace/tables/key_table.h"

namespace rankd::keyspace {

// The leaderboards, by the three times of their Schedule.
struct Agendas {
  Agenda derived;
  Agenda duties;
  Agenda tidying;
};

// All that FLUSHDB removes. It has no pointer to anything outside, so another thread can free it.
struct Tables {
  KeyTable keys;
  Annexes annexes;
  Agendas agendas;
  Erasures erasures;
  SlotIndex slots;
};

}  // namespace rankd::keyspace
