// Uses each call that the starter and chatter leave out, and checks what comes of it.
#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "ares.h"

static bool is_target(const AresGrid *grid, void *target) { return grid == target; }

static double keep_out(const AresGrid *grid, void *context) {
  (void)grid, (void)context;
  return -1;
}

int main(void) {
  const AresGame *game = ares_connect();
  assert(ares_rule_number("energy.max") > 0 && ares_rule_is_number("energy.max"));
  assert(strlen(ares_rule_word("energy.recharge")) > 0);
  assert(ares_random() < 1 && ares_random_below(6) < 6);

  const AresTurn *turn = ares_next_turn();
  assert(turn && turn->cpu_left_ms != 0);
  AresLocation at = turn->at;
  assert((ares_grid(at)->move_cost != ARES_UNKNOWN) == ares_rule_switch("briefing.move_costs"));
  assert(ares_towards(at, ares_step(at, ARES_EAST)) == ARES_EAST);
  AresLocation south = {5, 1}, north = {2, 3};
  assert(ares_distance(south, north) == 3);
  assert(!ares_cheapest_path(at, is_target, keep_out, NULL));
  AresPoint centre = ares_point(at), corners[] = {{-0.5, -0.5}, {-0.5, 2.5}, {2.5, 2.5}};
  ares_draw_point("tour.point", centre, "#ff8800");
  ares_draw_line("tour.line", corners, 3, "cyan");
  ares_draw_circle("tour.circle", centre, 0.45, "yellow");
  ares_draw_polygon("tour.polygon", corners, 3, "blue");
  ares_draw_fill("tour.fill", centre, "green");
  ares_draw_text("tour.text", centre, "é\"\\\xff", "white");
  ares_observe(at);

  turn = ares_next_turn();
  assert(turn && turn->result.kind == ARES_OBSERVATION && turn->result.grid == ares_grid(at));
  ares_draw_clear("tour.point");
  ares_sleep();

  turn = ares_next_turn();
  assert(turn && turn->result.kind == ARES_SLEPT);
  puts("tour done");
  ares_send("me", 2, &game->id, 1);

  while ((turn = ares_next_turn())) {
    if (turn->round == 4) assert(turn->mail_count > 0);
  }
}
