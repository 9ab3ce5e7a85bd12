// Uses every call of the rule families, and logs all that it learns. See families.rs.
#include <stdio.h>

#include "ares.h"

static const char *const kinds[] = {"blaze",  "smoke", "doused", "blockade",
                                    "hunter", "door",  "goal",   "refuge"};
static const char *const roles[] = {"ambulance", "brigade", "police", "centre"};
static const AresLocation fire = {3, 0}, blockade = {1, 3}, hunter = {2, 2}, shed = {3, 1};
static const AresValue east[] = {{"direction", "east", 0}, {"pace", NULL, 2}};

static void print_places(const AresLocation *places, int count) {
  for (int i = 0; i < count; i++) printf("(%d,%d)", places[i].row, places[i].col);
}

static void print_path(const char *name, const AresPath *path) {
  printf(" %s %s", name, path ? "" : "none");
  if (path) print_places(path->steps, path->count);
}

static void describe(int round, const char *topic, AresFacts facts) {
  printf("\n> %d %s ", round, topic);
  for (int i = 0; i < facts.count; i++) {
    const AresFact *fact = &facts.items[i];
    printf("[%s", fact->name);
    print_places(&fact->at, fact->placed);
    for (int j = 0; j < fact->value_count; j++) {
      const AresValue *value = &fact->values[j];
      if (value->word)
        printf(" %s=%s", value->key, value->word);
      else
        printf(" %s=%d", value->key, value->number);
    }
    printf("]");
  }
}

static bool has(const AresGrid *grid, void *kind) { return ares_feature(grid->at, (char *)kind); }

static void report(const AresGame *game, const AresTurn *turn) {
  int round = turn->round;
  printf("> %d result %s\n", round, turn->result.kind == ARES_NO_RESULT ? "none" : "some");
  printf("> %d refused %s\n", round, turn->refused ? turn->refused : "no");
  printf("> %d water %d\n", round, ares_water(turn));
  printf("> %d carrying %d\n", round, ares_carrying(turn));
  printf("> %d calls ", round);
  AresLocations calls = ares_calls(turn);
  print_places(calls.items, calls.count);
  printf("\n> %d badges %d %s", round, ares_fact_number(ares_badge(turn, "arms"), "damage"),
         ares_fact_word(ares_badge(turn, "role"), "name"));
  describe(round, "facts", turn->facts);
  printf("\n> %d burning ", round);
  for (int i = 0; i < game->rows * game->cols; i++) {
    print_places(&game->grids[i].at, game->grids[i].kind == ARES_FIRE);
  }
  describe(round, "shed", ares_features_at(shed));
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    describe(round, kinds[i], ares_features(kinds[i]));
    print_path("path", ares_cheapest_path(turn->at, has, NULL, (void *)kinds[i]));
    print_path("approach", ares_cheapest_approach(turn->at, has, (void *)kinds[i]));
  }
  printf("\n");
}

int main(void) {
  const AresGame *game = ares_connect();
  printf("> 0 role %s range %d", ares_role(game), ares_rule_number("fire.range"));
  describe(0, "briefing", game->facts);
  for (size_t i = 0; i < sizeof roles / sizeof *roles; i++) {
    AresNumbers agents = ares_teammates(game, roles[i]);
    printf("\n> 0 %s", roles[i]);
    for (int j = 0; j < agents.count; j++) printf(" %d", agents.items[j]);
  }
  printf("\n");
  for (const AresTurn *turn; (turn = ares_next_turn());) {
    report(game, turn);
    ares_move(ARES_EAST);
    if (turn->round == 1) ares_move(ARES_NORTH);
    if (turn->round == 2) ares_extinguish(fire);
    if (turn->round == 3) ares_refill();
    if (turn->round == 4) ares_load();
    if (turn->round == 5) ares_command("move", NULL, east, 2);
    if (turn->round == 6) ares_unload();
    if (turn->round == 7) ares_clear(blockade);
    if (turn->round == 8) ares_attack(hunter);
    if (turn->round == 9) ares_command("attack", &hunter, NULL, 0);
  }
}
