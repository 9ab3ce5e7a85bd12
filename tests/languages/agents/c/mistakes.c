// Each agent gives one call a NULL, which ends it. See mistakes.rs.
#include "ares.h"

int main(void) {
  const AresGame *game = ares_connect();
  const AresTurn *turn = ares_next_turn();
  AresPoint centre = ares_point(turn->at);
  if (game->id == 1) ares_broadcast(NULL, 2);
  if (game->id == 2) ares_send("hi", 2, NULL, 1);
  if (game->id == 3) ares_command(NULL, NULL, NULL, 0);
  if (game->id == 4) ares_cheapest_path(turn->at, NULL, NULL, NULL);
  if (game->id == 5) ares_path_cost(NULL);
  if (game->id == 6) ares_merge(NULL);
  if (game->id == 7) ares_rule_number(NULL);
  if (game->id == 8) ares_draw_text("plan", centre, NULL, "red");
  if (game->id == 9) ares_draw_fill("plan", centre, NULL);
  if (game->id == 10) ares_water(NULL);
  if (game->id == 11) ares_feature(turn->at, NULL);
  while (ares_next_turn()) ares_sleep();
}
