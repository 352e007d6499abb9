#pragma once

// What the simulation's clients send. A new feature joins the simulation by adding lines to workload.cpp,
// and to survey.cpp if it has state that no other command shows.

#include <string>
#include <string_view>
#include <vector>

#include "model/dice.h"
#include "rankd/base/clock.h"

namespace rankd::simulation {

// Enough that a round's end, a window's move or a view's rebuilding takes many slices.
inline constexpr size_t kMembers = 240;

// A command with blanks: {member} and {other} are members, {n} is a small number, {group} a group, {now},
// {past} and {soon} are instants, {crowd} is scores for many members, {days} is 70 days of `game`, and
// {revoke} is a script.
using Pattern = std::string_view;

// The commands that declare and fill every board.
const std::vector<Pattern>& opening_patterns();
const std::vector<Pattern>& everyday_patterns();

std::string fill_in(Pattern pattern, model::Dice& dice, Millis now);

}  // namespace rankd::simulation
