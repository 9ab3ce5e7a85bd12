// A starter agent. It works alone, so most heavy rubble stays put. Teach it to cooperate!
#include <stdlib.h>
#include <string.h>

#include "ares.h"

static const AresGame *game;
static const AresTurn *turn;
static bool recharging, *given_up;  // One flag for each cell, row by row.
static long long noise;

static bool can_pay(int cost) { return turn->energy - ares_rule_number("energy.upkeep") > cost; }

static bool is_charging(const AresGrid *grid, void *context) {
  (void)context;
  return grid->kind == ARES_CHARGING;
}

static bool is_promising(const AresGrid *grid, void *context) {
  (void)context;
  if (given_up[grid - game->grids] || (grid->seen && grid->top.kind == ARES_NO_LAYER)) return false;
  if (grid->top.kind == ARES_SURVIVOR || grid->top.kind == ARES_GROUP) return true;
  for (int i = 0; i < grid->signals.count; i++)
    if (grid->signals.items[i] > 0) return true;
  return !grid->has_signals && grid->survivors > noise;
}

static bool give_up(AresLocation at) {
  given_up[at.row * game->cols + at.col] = true;
  return false;
}

// Saves or digs, if that can be done here.
static bool work(const AresGrid *here) {
  int teammates = 0;
  for (int i = 0; i < here->agents.count; i++)
    for (int j = 0; j < game->team.count; j++)
      teammates += here->agents.items[i] == game->team.items[j];
  bool rubble = here->top.kind == ARES_RUBBLE;
  // This is the place to call for help, with ares_broadcast(). Answers come in turn->mail.
  if (rubble && (here->top.agents > teammates || !can_pay(here->top.energy)))
    return give_up(here->at);
  rubble ? ares_dig() : ares_save();
  return true;
}

// Takes the first step of a path, if there is one and it would not be the last.
static bool walk(const AresPath *path) {
  if (!path || path->count == 0) return false;
  AresLocation goal = path->steps[path->count - 1];
  int cost = ares_grid(path->steps[0])->move_cost;
  if (!can_pay(cost == ARES_UNKNOWN ? 0 : cost)) return give_up(goal);
  ares_move(ares_towards(turn->at, path->steps[0]));
  // `ares view` shows drawings on the map, as things stand after this move.
  ares_draw_path("plan.path", path, "cyan");
  ares_draw_circle("plan.goal", ares_point(goal), 0.45, "yellow");
  return true;
}

// Acts, unless it is better to sleep.
static bool think(void) {
  const AresGrid *here = ares_grid(turn->at);
  ares_draw_clear("plan.path");
  ares_draw_clear("plan.goal");
  if (turn->refused) give_up(turn->at);  // Some rules leave this work to another role.
  // Break off work at a tenth of the most energy, and go back to it at a quarter.
  recharging = turn->energy < ares_rule_number("energy.max") / (recharging ? 4 : 10);
  if (recharging) {
    if (strcmp(ares_rule_word("energy.recharge"), "anywhere") == 0) return false;
    if (here->kind == ARES_CHARGING) return false;
    if (walk(ares_cheapest_path(turn->at, is_charging, NULL, NULL))) return true;
  }
  if (!can_pay(ares_rule_number("energy.action"))) return false;
  if (here->seen != turn->round)
    ares_move(ARES_STAY_PUT);  // Look round: sleep shows nothing.
  else if (!is_promising(here, NULL) || !work(here))
    return walk(ares_cheapest_path(turn->at, is_promising, NULL, NULL));
  return true;
}

int main(void) {
  game = ares_connect();
  given_up = (bool *)calloc(game->rows * game->cols, sizeof(bool));
  if (!given_up) return EXIT_FAILURE;
  // Distortion makes empty cells look occupied, so small figures on the map mean nothing.
  if (strcmp(ares_rule_word("briefing.survivors"), "life_energy") == 0) {
    long long largest = 0;
    for (int i = 0; i < game->rows * game->cols; i++)
      if (game->grids[i].survivors > largest) largest = game->grids[i].survivors;
    noise = largest * ares_rule_number("briefing.distortion_percent") / 100;
  }
  while ((turn = ares_next_turn()))
    if (!think()) ares_sleep();
  free(given_up);
}
