// The ARES SDK: all that an agent needs to play. It speaks the protocol's `json` dialect.
//
//   const AresGame *game = ares_connect();
//   for (const AresTurn *turn; (turn = ares_next_turn());) ares_move(ARES_NORTH);
//
// A process is one agent, so no call takes a handle. The SDK owns all that it returns: free
// nothing. A mistake, such as a misspelt rule, ends the agent with the reason in its log. Later
// versions may add fields to the records and values to the enums.
#ifndef ARES_H
#define ARES_H

#include <stdbool.h>
#include <stddef.h>

// Places

// (0, 0) is the north-west corner.
typedef struct {
  int row, col;
} AresLocation;

typedef enum {
  ARES_NORTH_WEST,
  ARES_NORTH,
  ARES_NORTH_EAST,
  ARES_EAST,
  ARES_SOUTH_EAST,
  ARES_SOUTH,
  ARES_SOUTH_WEST,
  ARES_WEST,
  ARES_STAY_PUT
} AresDirection;

// The place one move away, which may be off the map.
AresLocation ares_step(AresLocation from, AresDirection direction);
// The move that heads for `to`, whatever lies between.
AresDirection ares_towards(AresLocation from, AresLocation to);
// The moves to `to` if nothing is in the way. Ranges and sight are measured so.
int ares_distance(AresLocation from, AresLocation to);

// Facts: all that a rule family tells, be it a feature of a cell, a badge of the agent, or news.

// What a fact or a command holds under a key: a word, or a number where `word` is NULL.
typedef struct {
  const char *key, *word;
  int number;
} AresValue;

typedef struct {
  const char *name;
  bool placed;  // Whether it has an `at`.
  AresLocation at;
  int value_count;
  const AresValue *values;
} AresFact;

typedef struct {
  int count;
  const AresFact *items;
} AresFacts;

// The number under `key`, or ARES_UNKNOWN if there is none or `fact` is NULL.
int ares_fact_number(const AresFact *fact, const char *key);
// The word under `key`, or "" if there is none or `fact` is NULL.
const char *ares_fact_word(const AresFact *fact, const char *key);

// The map

// Stands for a figure that the agent is not told.
enum { ARES_UNKNOWN = -1 };

typedef struct {
  int count;
  const int *items;
} AresNumbers;

// An agent dies on a fire or killer cell.
typedef enum { ARES_NORMAL, ARES_CHARGING, ARES_FIRE, ARES_KILLER } AresKind;

typedef enum { ARES_NO_LAYER, ARES_RUBBLE, ARES_SURVIVOR, ARES_GROUP } AresLayerKind;

// A figure that a kind of layer lacks is 0.
typedef struct {
  AresLayerKind kind;
  int id;
  int energy;  // What each digger pays for rubble, or the life energy of a survivor or group.
  int agents;  // Rubble goes when this many dig in the same round.
  int count;   // The people of a group, who are saved by one action.
  int damage, mass, mental;  // Of a survivor.
} AresLayer;

// What is known of one cell. The fields after `seen` tell how it was in that round.
typedef struct {
  AresLocation at;
  AresKind kind;
  int move_cost;  // The energy that it takes to enter, or ARES_UNKNOWN while the rules hide it.
  int survivors;  // The briefing's figure, never updated: see the rule `briefing.survivors`.
  int seen;       // The round of the last turn that showed this cell, or 0 if none has.
  AresLayer top;  // ARES_NO_LAYER for an empty stack, and for a cell not yet seen.
  AresNumbers agents;   // The ids of the agents on it, of every team.
  bool has_signals;     // Only standing on it or observing it gives them.
  AresNumbers signals;  // Each layer's life signal, from the top.
} AresGrid;

// The briefing's cell, corrected by all seen since, or NULL off the map. It changes between turns.
const AresGrid *ares_grid(AresLocation at);

// Features out of sight are as last seen. What these three return lasts until the turn ends.

// The feature of this kind, such as "door", or NULL if none is known to be there.
const AresFact *ares_feature(AresLocation at, const char *kind);
// The known features of a cell, by name.
AresFacts ares_features_at(AresLocation at);
// All known features of a kind, row by row.
AresFacts ares_features(const char *kind);

// A short text to send, of each cell that was seen in round `since` or later. It lasts until the
// turn ends.
const char *ares_report(int since);
// The same, of these places. It leaves out those that were never seen.
const char *ares_report_on(const AresLocation *places, int count);
// Takes in a teammate's report, where it is newer. Any other message gives false.
bool ares_merge(const char *report);

// The places to enter, in order.
typedef struct {
  int count;
  const AresLocation *steps;
} AresPath;

// The energy to enter a path's places: each move cost (1 while hidden) plus the upkeep.
long long ares_path_cost(const AresPath *path);

// Start of the path finder.

typedef bool AresGoal(const AresGrid *grid, void *context);
typedef double AresCost(const AresGrid *grid, void *context);

// The way to the goal that is cheapest to reach. It lasts until the turn ends.
//
// It is empty if `start` is a goal, and NULL if no goal can be reached. A path never enters a fire
// or killer cell, smoke, or a feature that blocks. If `cost` is NULL, entering any other cell costs
// its move cost (1 while hidden) plus the upkeep. A `cost` returns 0 or more, or less to keep out.
// Both functions are handed `context`. Ties go to fewer moves, then to the lower row, then to the
// lower column.
const AresPath *ares_cheapest_path(AresLocation start, AresGoal *is_goal, AresCost *cost,
                                   void *context);
// The same, but the goal may be a cell to keep out of, such as a blockade's. The goal is the path's
// last step. When that is the only one, the agent is beside it.
const AresPath *ares_cheapest_approach(AresLocation start, AresGoal *is_goal, void *context);
// The energy of the cheapest path to one place, or ARES_UNKNOWN if there is no path.
long long ares_cost_between(AresLocation start, AresLocation goal);
// The cost of the cheapest path to each cell, from one search. It lasts until the turn ends. Cell
// (row, col) is at [row * game->cols + col], and has ARES_UNKNOWN if it cannot be reached.
const double *ares_costs_from(AresLocation start, AresCost *cost, void *context);
// The same for the fewest moves, round all that paths keep out of.
const int *ares_distances_from(AresLocation start);

// End of the path finder.

// Turns

typedef enum {
  ARES_NO_RESULT,
  ARES_SURROUNDINGS,  // Of moving, digging or saving.
  ARES_OBSERVATION,
  ARES_SLEPT
} AresResultKind;

typedef struct {
  AresResultKind kind;
  // The agent's own cell, or the observed one: distorted by distance, and NULL if off the map.
  const AresGrid *grid;
  int around_count;
  const AresGrid *around[8];  // The neighbours that are on the map, clockwise from the north-west.
  bool charged;               // Whether sleep recharged.
} AresResult;

// A message of the last round. A broadcast has an empty `to`, and reaches its sender too.
typedef struct {
  int sender;
  AresNumbers to;
  size_t size;
  const char *payload;  // `size` bytes and then a NUL, so that text is a string.
} AresMail;

// All that the agent is told as its turn starts. It lasts until the turn ends.
typedef struct {
  int round, energy;
  AresLocation at;
  int cpu_left_ms;    // The turn's CPU time and the bank together, or ARES_UNKNOWN if not metered.
  AresResult result;  // What came of the last turn's action. A family's command has none.
  int mail_count;
  const AresMail *mail;
  AresFacts facts;      // How the last action went, badges, and what is in sight.
  const char *refused;  // Why the last action had no effect, such as "blocked_by_wall", or NULL.
} AresTurn;

// The turn's fact of this name that has no place, such as "tank", or NULL.
const AresFact *ares_badge(const AresTurn *turn, const char *name);

typedef struct {
  int id;
  AresNumbers team;  // The ids of the team, the agent's included. Final once the turns begin.
  int rows, cols;
  const AresGrid *grids;  // The whole map, row by row.
  AresFacts facts;        // What the rule families add to the briefing.
  AresLocation start;     // Where the agent stands in round 1.
  int start_energy;
} AresGame;

// Joins the game: over the pipes of `ares run`, or at ARES_CONNECT=HOST:PORT if that is set.
// Call it first, and once. Over pipes, it sends printf to the agent's log, and empties stdin.
const AresGame *ares_connect(void);
// Ends the turn, and waits for the next. NULL once the agent has died or the game is over.
const AresTurn *ares_next_turn(void);

// Actions. Of a turn's actions, the last one counts.

// Enters a neighbouring cell, at its move cost. ARES_STAY_PUT just shows the surroundings.
void ares_move(AresDirection direction);
// Digs at the rubble on top of this cell's stack.
void ares_dig(void);
// Takes out the survivor or group on top of this cell's stack.
void ares_save(void);
// Recharges, where the rule `energy.recharge` allows it.
void ares_sleep(void);
// Looks at any cell from afar.
void ares_observe(AresLocation at);
// Gives any rule family's command, with the `count` keys at `values`. `at` may be NULL.
void ares_command(const char *name, const AresLocation *at, const AresValue *values, int count);

// Fire

// Puts water on a cell within the rule `fire.range`.
void ares_extinguish(AresLocation at);
// Takes water into the tank.
void ares_refill(void);
// What is in the agent's tank, and 0 without one.
int ares_water(const AresTurn *turn);

// Roles. The lists last until the turn ends.

// "ambulance", "brigade", "police" or "centre", and "" under other rules.
const char *ares_role(const AresGame *game);
// Those of the team who have this role.
AresNumbers ares_teammates(const AresGame *game, const char *role);
// An ambulance takes up a survivor from the top of this cell's stack.
void ares_load(void);
// An ambulance sets its survivor down, which at a refuge is the rescue.
void ares_unload(void);
// The police work at a blockade beside them.
void ares_clear(AresLocation at);
// Whether the agent has somebody loaded.
bool ares_carrying(const AresTurn *turn);

typedef struct {
  int count;
  const AresLocation *items;
} AresLocations;

// The places within earshot from which survivors call for help.
AresLocations ares_calls(const AresTurn *turn);

// Dungeon

// Strikes at a hunter.
void ares_attack(AresLocation at);

// Survey

// Shows any cell in full to the team, for the next few rounds.
void ares_scan(AresLocation at);

// Mail arrives next round. Where `communication.cost` is "action", it is an action like any other.

// Sends any bytes to the `count` agents whose ids are at `to`.
void ares_send(const void *payload, size_t size, const int *to, int count);
// Sends any bytes to all in reach.
void ares_broadcast(const void *payload, size_t size);

// The rules in force, by the keys that `ares rules show` lists.

// A rule such as "energy.max".
int ares_rule_number(const char *key);
// A rule that is a choice, such as "energy.recharge".
const char *ares_rule_word(const char *key);
// A rule that is on or off, such as "briefing.move_costs".
bool ares_rule_switch(const char *key);
// For a rule such as "rubble.max_lift", which is a number or "none".
bool ares_rule_is_number(const char *key);

// Draw from these, and a game on the same seed plays the same again.

// At least 0, and less than 1.
double ares_random(void);
// At least 0, and less than `limit`.
int ares_random_below(int limit);

// Drawings on the viewer's map, for your eyes only.
//
// Each shape goes into a set with a dotted name, such as "plan.path". What a turn draws in a set
// replaces all that the set held, and stays until a later turn draws in it or clears it. A color is
// "#rrggbb", or one of red, orange, yellow, green, cyan, blue, magenta, white, gray and black.

// A place that may have fractions.
typedef struct {
  double row, col;
} AresPoint;

// The centre of a cell.
AresPoint ares_point(AresLocation at);
// A dot.
void ares_draw_point(const char *set, AresPoint at, const char *color);
// A line through all of `points`.
void ares_draw_line(const char *set, const AresPoint *points, int count, const char *color);
// A line through a path's steps.
void ares_draw_path(const char *set, const AresPath *path, const char *color);
// A ring, with its radius in cells.
void ares_draw_circle(const char *set, AresPoint at, double radius, const char *color);
// A closed shape with these corners.
void ares_draw_polygon(const char *set, const AresPoint *points, int count, const char *color);
// A tint over one cell.
void ares_draw_fill(const char *set, AresPoint at, const char *color);
// A label. Bytes that are not UTF-8 show as question marks.
void ares_draw_text(const char *set, AresPoint at, const char *text, const char *color);
// Empties a set, of this turn's shapes too.
void ares_draw_clear(const char *set);

#endif
