// Names for the commands and facts of the three rule families that come with ARES.
#include <string.h>

#include "ares_private.h"

void ares_extinguish(AresLocation at) { ares_command("extinguish", &at, NULL, 0); }
void ares_refill(void) { ares_command("refill", NULL, NULL, 0); }
void ares_load(void) { ares_command("load", NULL, NULL, 0); }
void ares_unload(void) { ares_command("unload", NULL, NULL, 0); }
void ares_clear(AresLocation at) { ares_command("clear", &at, NULL, 0); }
void ares_attack(AresLocation at) { ares_command("attack", &at, NULL, 0); }
void ares_scan(AresLocation at) { ares_command("scan", &at, NULL, 0); }

int ares_water(const AresTurn *turn) {
  int water = ares_fact_number(ares_badge(turn, "tank"), "water");
  return water == ARES_UNKNOWN ? 0 : water;
}

const char *ares_role(const AresGame *game) {
  GIVEN(game);
  for (int i = 0; i < game->facts.count; i++) {
    const AresFact *fact = &game->facts.items[i];
    if (strcmp(fact->name, "member") == 0 && ares_fact_number(fact, "id") == game->id) {
      return ares_fact_word(fact, "role");
    }
  }
  return "";
}

AresNumbers ares_teammates(const AresGame *game, const char *role) {
  GIVEN(game);
  GIVEN(role);
  static const char *const headcounts[][2] = {{"ambulance", "roles.ambulances"},
                                              {"brigade", "roles.brigades"},
                                              {"police", "roles.police"},
                                              {"centre", "roles.centres"}};
  // The briefing's members lack those who connect later, but roles go by place in the team.
  for (int i = 0, first = 0; i < COUNT(headcounts); i++) {
    int count = ares_rule_switch("roles.on") ? ares_rule_number(headcounts[i][1]) : 0;
    if (count > game->team.count - first) count = game->team.count - first;
    AresNumbers found = {count, game->team.items + first};
    if (strcmp(headcounts[i][0], role) == 0) return found;
    first += count;
  }
  MISTAKE("%s is no role; choose from ambulance, brigade, police, centre", role);
}

bool ares_carrying(const AresTurn *turn) { return ares_badge(turn, "load") != NULL; }

AresLocations ares_calls(const AresTurn *turn) {
  GIVEN(turn);
  AresLocation *places =
      (AresLocation *)ares_for_this_turn(zeroed(turn->facts.count, sizeof *places));
  AresLocations found = {0, places};
  for (int i = 0; i < turn->facts.count; i++) {
    const AresFact *fact = &turn->facts.items[i];
    if (fact->placed && strcmp(fact->name, "call") == 0) places[found.count++] = fact->at;
  }
  return found;
}
