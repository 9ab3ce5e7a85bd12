// The ARES SDK. ares.h says what each call does.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif

#include "ares.h"

#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ares_private.h"

// The kernel takes a line of this length under any rules.
enum { LINE_BYTES = 65000 };

// Memory and text

static void **turn_memory;
static size_t turn_memory_count;

void *ares_for_this_turn(void *memory) {
  turn_memory = (void **)resize(turn_memory, (turn_memory_count + 1) * sizeof *turn_memory);
  return turn_memory[turn_memory_count++] = memory;
}

typedef struct {
  char *bytes;
  size_t size, capacity;
} Text;

static void reserve(Text *text, size_t more) {
  if (text->bytes && text->size + more <= text->capacity) return;
  text->capacity = 2 * (text->size + more);
  text->bytes = (char *)resize(text->bytes, text->capacity);
}

static void put_bytes(Text *text, const char *bytes, size_t size) {
  if (size == 0) return;
  reserve(text, size);
  memcpy(text->bytes + text->size, bytes, size);
  text->size += size;
}

static void put(Text *text, const char *string) { put_bytes(text, string, strlen(string)); }

static void put_format(Text *text, const char *format, ...) {
  char piece[512];  // Room for the longest double.
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(piece, sizeof piece, format, arguments);
  va_end(arguments);
  put(text, piece);
}

// The bytes of the UTF-8 character at `at`, or 0 if there is none.
static int character_size(const unsigned char *at) {
  if (at[0] < 0x80) return 1;
  if (at[0] < 0xc2 || at[0] > 0xf4) return 0;
  int least = at[0] == 0xe0 ? 0xa0 : at[0] == 0xf0 ? 0x90 : 0x80;
  int most = at[0] == 0xed ? 0x9f : at[0] == 0xf4 ? 0x8f : 0xbf;
  if (at[1] < least || at[1] > most) return 0;
  int size = 2 + (at[0] >= 0xe0) + (at[0] >= 0xf0);
  for (int i = 2; i < size; i++) {
    if ((at[i] & 0xc0) != 0x80) return 0;
  }
  return size;
}

static void put_quoted(Text *text, const char *string) {
  put(text, "\"");
  while (*string) {
    int size = character_size((const unsigned char *)string);
    if (size == 0) {
      put(text, "?");
    } else if (size == 1 && (*string < ' ' || *string == '"' || *string == '\\')) {
      put_format(text, "\\u%04x", *string);
    } else {
      put_bytes(text, string, (size_t)size);
    }
    string += size ? size : 1;
  }
  put(text, "\"");
}

// Where `word` is among `words`, or else `otherwise`.
static int index_of(const char *word, const char *const *words, int count, int otherwise) {
  for (int i = 0; i < count; i++) {
    if (strcmp(word, words[i]) == 0) return i;
  }
  return otherwise;
}

static int number_of(const Json *object, const char *key) {
  return ares_json_get(object, key)->number;
}

static int number_or_unknown(const Json *object, const char *key) {
  const Json *value = ares_json_get(object, key);
  return value->type == JSON_NUMBER ? value->number : (int)ARES_UNKNOWN;
}

static bool has_type(const Json *object, const char *type) {
  return strcmp(ares_json_get(object, "type")->text, type) == 0;
}

// Replaces what `numbers` held.
static void read_numbers(AresNumbers *numbers, const Json *list) {
  int *items = (int *)resize((void *)numbers->items, (size_t)list->span * sizeof(int));
  numbers->items = items;
  numbers->count = 0;
  JSON_EACH(item, list) items[numbers->count++] = item->number;
}

static AresLocation location_of(const Json *object) {
  const Json *pair = ares_json_get(object, "at");
  AresLocation at = {-1, -1};
  if (pair->span >= 3) {
    at.row = pair[1].number;
    at.col = pair[2].number;
  }
  return at;
}

// JSON lines to and from the kernel. A kernel that hangs up has ended the game.

static Text heard;
static size_t heard_start;
static bool over;

static void say(Text *line) {
  put(line, "\n");
  for (size_t sent = 0, size = 1; sent < line->size && size > 0; sent += size) {
    size = ares_send_bytes(line->bytes + sent, line->size - sent);
  }
  line->size = 0;
}

// The next whole line, which lasts until the one after it is read. NULL at the end.
static char *read_line(void) {
  for (size_t searched = heard_start;;) {
    reserve(&heard, 4096);
    char *end = (char *)memchr(heard.bytes + searched, '\n', heard.size - searched);
    char *line = heard.bytes + heard_start;
    if (end) {
      *end = '\0';
      heard_start = (size_t)(end + 1 - heard.bytes);
      return line;
    }
    searched = heard.size -= heard_start;
    if (heard_start > 0) memmove(heard.bytes, line, heard.size);
    heard_start = 0;
    size_t size = ares_receive_bytes(heard.bytes + heard.size, heard.capacity - heard.size);
    if (size == 0) return NULL;
    heard.size += size;
  }
}

// The next line that is JSON, which lasts until the next call. NULL once the game is over.
static const Json *hear(void) {
  static Json *told;
  for (char *line; !over && (line = read_line());) {
    free(told);
    told = ares_json_parse(line);
    if (!told) continue;
    if (has_type(told, "death") || has_type(told, "disconnect")) break;
    // A refused line does not end the turn, so waiting for the next would hang.
    if (has_type(told, "unknown")) {
      FAIL("ARES refused what this agent sent: %s", ares_json_get(told, "reason")->text);
    }
    return told;
  }
  over = true;
  return NULL;
}

static void dial(const char *address) {
  const char *colon = strrchr(address, ':'), *port = colon ? colon + 1 : "";
  char host[256] = "";
  if (!colon || colon == address || (size_t)(colon - address) >= sizeof host || !*port ||
      port[strspn(port, "0123456789")] || strtol(port, NULL, 10) > 65535) {
    FAIL("ARES_CONNECT is '%s'; write HOST:PORT, such as localhost:6001", address);
  }
  memcpy(host, address, (size_t)(colon - address));
  host[strcspn(host, "]")] = '\0';
  const char *error = ares_dial(host + (host[0] == '['), port);
  if (error) {
    FAIL("cannot reach ARES at %s (%s); start `ares run --listen %s` first", address, error, port);
  }
}

// Rules

static Json *rules;

// Copies the rules, which outlive the line that they came in.
static void keep_rules(const Json *told) {
  rules = (Json *)zeroed(told->span, sizeof(Json));
  for (int i = 0; i < told->span; i++) {
    rules[i] = told[i];
    rules[i].key = strdup(told[i].key);
    rules[i].text = strdup(told[i].text);
    if (!rules[i].key || !rules[i].text) FAIL("out of memory");
  }
}

static void require_game(void) {
  if (!rules) MISTAKE("this agent has no game yet; call ares_connect first");
}

static const Json *any_rule(const char *key) {
  GIVEN(key);
  require_game();
  const Json *value = ares_json_get(rules, key);
  if (value->type == JSON_NULL) MISTAKE("%s is no rule; `ares rules show` lists them", key);
  return value;
}

static const Json *rule(const char *key, JsonType type, const char *type_name) {
  const Json *value = any_rule(key);
  if (value->type != type) MISTAKE("the rule %s is no %s; see `ares rules show`", key, type_name);
  return value;
}

int ares_rule_number(const char *key) { return rule(key, JSON_NUMBER, "number")->number; }
const char *ares_rule_word(const char *key) { return rule(key, JSON_STRING, "word")->text; }
bool ares_rule_switch(const char *key) { return rule(key, JSON_BOOL, "switch")->number; }
bool ares_rule_is_number(const char *key) { return any_rule(key)->type == JSON_NUMBER; }

// Random numbers, by SplitMix64

static uint64_t random_state;

double ares_random(void) {
  require_game();
  uint64_t bits = random_state += 0x9e3779b97f4a7c15u;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
  return (double)((bits ^ bits >> 31) >> 11) / (double)(UINT64_C(1) << 53);
}

int ares_random_below(int limit) {
  if (limit < 1) MISTAKE("ares_random_below needs a limit of 1 or more, not %d", limit);
  return (int)(ares_random() * limit);
}

// Places

static const struct {
  const char *name;
  int down, right;
} directions[] = {{"north_west", -1, -1}, {"north", -1, 0},     {"north_east", -1, 1},
                  {"east", 0, 1},         {"south_east", 1, 1}, {"south", 1, 0},
                  {"south_west", 1, -1},  {"west", 0, -1},      {"stay_put", 0, 0}};

static void check_direction(int direction) {
  if (direction < 0 || direction >= COUNT(directions)) MISTAKE("%d is no direction", direction);
}

AresLocation ares_step(AresLocation from, AresDirection direction) {
  check_direction(direction);
  AresLocation to = {from.row + directions[direction].down, from.col + directions[direction].right};
  return to;
}

AresDirection ares_towards(AresLocation from, AresLocation to) {
  int down = (to.row > from.row) - (to.row < from.row);
  int right = (to.col > from.col) - (to.col < from.col);
  int i = 0;
  while (i < ARES_STAY_PUT && (directions[i].down != down || directions[i].right != right)) i++;
  return (AresDirection)i;
}

int ares_distance(AresLocation from, AresLocation to) {
  int rows = abs(to.row - from.row), cols = abs(to.col - from.col);
  return rows > cols ? rows : cols;
}

// The map

static AresGame game;
static AresGrid *grids;
static AresKnowledge *knowledge;

const AresGame *ares_joined_game(void) {
  require_game();
  return &game;
}

AresKnowledge *ares_knowledge(const AresGrid *grid) { return &knowledge[grid - grids]; }

// Where a place is in `grids`, or -1 off the map.
static int offset_of(AresLocation at) {
  bool on_map = at.row >= 0 && at.row < game.rows && at.col >= 0 && at.col < game.cols;
  return on_map ? at.row * game.cols + at.col : -1;
}

const AresGrid *ares_grid(AresLocation at) {
  int offset = offset_of(at);
  return offset < 0 ? NULL : &grids[offset];
}

static AresKind kind_of(const Json *view, AresKind otherwise) {
  static const char *const kinds[] = {"normal", "charging", "fire", "killer"};
  return (AresKind)index_of(ares_json_get(view, "kind")->text, kinds, COUNT(kinds), otherwise);
}

static AresLayer read_layer(const Json *told) {
  static const char *const kinds[] = {"", "rubble", "survivor", "group"};
  int kind = index_of(ares_json_get(told, "kind")->text, kinds, COUNT(kinds), ARES_NO_LAYER);
  AresLayer none = {ARES_NO_LAYER, 0, 0, 0, 0, 0, 0, 0};
  if (kind == ARES_NO_LAYER) return none;
  AresLayer layer = {(AresLayerKind)kind,       number_of(told, "id"),    number_of(told, "energy"),
                     number_of(told, "agents"), number_of(told, "count"), number_of(told, "damage"),
                     number_of(told, "mass"),   number_of(told, "mental")};
  return layer;
}

static void read_map(const Json *briefing) {
  const Json *shown = ares_json_get(briefing, "grids");
  game.rows = number_of(briefing, "rows");
  game.cols = number_of(briefing, "cols");
  if (game.cols < 1 || (long long)game.rows * game.cols != shown->count) {
    FAIL("the briefing's grids do not fill its map");
  }
  game.grids = grids = (AresGrid *)zeroed(shown->count, sizeof(AresGrid));
  knowledge = (AresKnowledge *)zeroed(shown->count, sizeof *knowledge);
  int offset = 0;
  JSON_EACH(view, shown) {
    AresGrid *grid = &grids[offset];
    grid->at.row = offset / game.cols;
    grid->at.col = offset++ % game.cols;
    grid->kind = kind_of(view, ARES_NORMAL);
    grid->move_cost = number_or_unknown(view, "move_cost");
    grid->survivors = number_of(view, "survivors");
  }
}

// Updates the cell that `view` shows. A neighbour comes without `signals`.
static const AresGrid *learn(const Json *view, int round, const Json *signals, bool exact) {
  int offset = offset_of(location_of(view));
  if (offset < 0) return NULL;
  AresGrid *grid = &grids[offset];
  AresLayer top = read_layer(ares_json_get(view, "top"));
  if (signals) {
    grid->has_signals = true;
    read_numbers(&grid->signals, signals);
  } else if (top.kind != grid->top.kind || top.id != grid->top.id) {
    // Earlier signals describe the stack for as long as the same layer is on top.
    grid->has_signals = false;
    grid->signals.count = 0;
  }
  bool *has_exact_cost = &knowledge[offset].has_exact_cost;
  if (exact || !*has_exact_cost) grid->move_cost = number_or_unknown(view, "move_cost");
  *has_exact_cost |= exact;
  grid->kind = kind_of(view, grid->kind);
  grid->seen = round;
  grid->top = top;
  read_numbers(&grid->agents, ares_json_get(view, "agents"));
  return grid;
}

static int offset_on_map(AresLocation at) {
  require_game();
  int offset = offset_of(at);
  if (offset < 0) MISTAKE("(%d, %d) is off the %d x %d map", at.row, at.col, game.rows, game.cols);
  return offset;
}

static int likely_move_cost(const AresGrid *grid) {
  return grid->move_cost == ARES_UNKNOWN ? 1 : grid->move_cost;
}

long long ares_path_cost(const AresPath *path) {
  GIVEN(path);
  long long energy = (long long)path->count * ares_rule_number("energy.upkeep");
  for (int i = 0; i < path->count; i++) {
    energy += likely_move_cost(&grids[offset_on_map(path->steps[i])]);
  }
  return energy;
}

// Start of the path finder.

typedef struct {
  double spent;
  int moves, offset;
} Reached;

static bool precedes(Reached a, Reached b) {
  if (a.spent != b.spent) return a.spent < b.spent;
  return a.moves != b.moves ? a.moves < b.moves : a.offset < b.offset;
}

static void heap_push(Reached *heap, int *count, Reached entry) {
  int hole = (*count)++;
  for (; hole > 0 && precedes(entry, heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
    heap[hole] = heap[(hole - 1) / 2];
  }
  heap[hole] = entry;
}

static Reached heap_pop(Reached *heap, int *count) {
  Reached first = heap[0], last = heap[--*count];
  int hole = 0;
  for (int child; (child = 2 * hole + 1) < *count; hole = child) {
    if (child + 1 < *count && precedes(heap[child + 1], heap[child])) child++;
    if (!precedes(heap[child], last)) break;
    heap[hole] = heap[child];
  }
  heap[hole] = last;
  return first;
}

static const AresPath *trace_back(Reached goal, const AresGrid *const *came_from) {
  AresLocation *steps = (AresLocation *)ares_for_this_turn(zeroed(goal.moves, sizeof *steps));
  const AresGrid *grid = &grids[goal.offset];
  for (int i = goal.moves; i-- > 0; grid = came_from[grid - grids]) steps[i] = grid->at;
  AresPath *path = (AresPath *)ares_for_this_turn(zeroed(1, sizeof *path));
  path->count = goal.moves;
  path->steps = steps;
  return path;
}

// With `costs`, it has no goal, and fills in each cell that can be reached.
static const AresPath *search(AresLocation start, AresGoal *is_goal, AresCost *cost, void *context,
                              bool approach, double *costs) {
  if (!costs) GIVEN(is_goal);
  double upkeep = ares_rule_number("energy.upkeep");
  Reached origin = {0, 0, offset_on_map(start)};
  int size = game.rows * game.cols, waiting = 0;
  const AresGrid **came_from = (const AresGrid **)zeroed(size, sizeof *came_from);
  Reached *frontier = (Reached *)resize(NULL, (size_t)size * sizeof *frontier);
  const AresPath *path = NULL;
  came_from[origin.offset] = &grids[origin.offset];
  heap_push(frontier, &waiting, origin);
  while (waiting > 0) {
    Reached best = heap_pop(frontier, &waiting);
    const AresGrid *grid = &grids[best.offset];
    if (costs) {
      costs[best.offset] = best.spent;
    } else if (is_goal(grid, context)) {
      path = trace_back(best, came_from);
      break;
    }
    for (int direction = 0; direction < ARES_STAY_PUT; direction++) {
      // A cell costs the same from every side, so the first way to reach it is the best.
      int offset = offset_of(ares_step(grid->at, (AresDirection)direction));
      if (offset < 0 || came_from[offset]) continue;
      came_from[offset] = grid;
      const AresGrid *beside = &grids[offset];
      bool shut =
          beside->kind == ARES_FIRE || beside->kind == ARES_KILLER || ares_is_barred(offset);
      if (shut && !(approach && is_goal(beside, context))) continue;
      double price = shut ? 0 : cost ? cost(beside, context) : upkeep + likely_move_cost(beside);
      Reached next = {best.spent + price, best.moves + 1, offset};
      if (price >= 0) heap_push(frontier, &waiting, next);
    }
  }
  free(frontier);
  free(came_from);
  return path;
}

const AresPath *ares_cheapest_path(AresLocation start, AresGoal *is_goal, AresCost *cost,
                                   void *context) {
  return search(start, is_goal, cost, context, false, NULL);
}

const AresPath *ares_cheapest_approach(AresLocation start, AresGoal *is_goal, void *context) {
  return search(start, is_goal, NULL, context, true, NULL);
}

static bool is_that_grid(const AresGrid *grid, void *goal) { return grid == goal; }

long long ares_cost_between(AresLocation start, AresLocation goal) {
  const AresPath *path = ares_cheapest_path(start, is_that_grid, NULL, (void *)ares_grid(goal));
  return path ? ares_path_cost(path) : (long long)ARES_UNKNOWN;
}

const double *ares_costs_from(AresLocation start, AresCost *cost, void *context) {
  double *costs = (double *)ares_for_this_turn(zeroed(game.rows * game.cols, sizeof *costs));
  for (int i = 0; i < game.rows * game.cols; i++) costs[i] = ARES_UNKNOWN;
  search(start, NULL, cost, context, false, costs);
  return costs;
}

static double one_move(const AresGrid *grid, void *context) {
  (void)grid;
  (void)context;
  return 1;
}

const int *ares_distances_from(AresLocation start) {
  const double *costs = ares_costs_from(start, one_move, NULL);
  int *moves = (int *)ares_for_this_turn(zeroed(game.rows * game.cols, sizeof *moves));
  for (int i = 0; i < game.rows * game.cols; i++) moves[i] = (int)costs[i];
  return moves;
}

// End of the path finder.

// Drawings

typedef struct {
  char name[65];
  Text shapes;
} Set;

static Set *sets;
static int set_count;

static bool is_set_name(const char *name) {
  size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.");
  return size > 0 && size <= 64 && !name[size] && name[0] != '.' && name[size - 1] != '.' &&
         !strstr(name, "..");
}

static bool is_color(const char *color) {
  static const char *const names[] = {"red",  "orange",  "yellow", "green", "cyan",
                                      "blue", "magenta", "white",  "gray",  "black"};
  if (color[0] == '#') return strspn(color + 1, "0123456789abcdefABCDEF") == 6 && !color[7];
  return index_of(color, names, COUNT(names), -1) >= 0;
}

static Text *shapes_of(const char *name) {
  GIVEN(name);
  for (int i = 0; i < set_count; i++) {
    if (strcmp(sets[i].name, name) == 0) return &sets[i].shapes;
  }
  if (!is_set_name(name)) {
    MISTAKE(
        "'%s' is no name for a set; write up to 64 letters, digits, _ and -, "
        "with dots between the parts",
        name);
  }
  sets = (Set *)resize(sets, (size_t)(set_count + 1) * sizeof(Set));
  Set *set = &sets[set_count++];
  memset(set, 0, sizeof *set);
  strcpy(set->name, name);
  return &set->shapes;
}

// Writes hundredths, since the locale may have a comma for a decimal point.
static void put_measure(Text *text, double measure) {
  if (!isfinite(100 * measure)) MISTAKE("cannot draw with %g, which is no finite number", measure);
  put_format(text, "%.0fe-2", 100 * measure);
}

static void put_point(Text *text, AresPoint at) {
  put(text, "[");
  put_measure(text, at.row);
  put(text, ",");
  put_measure(text, at.col);
  put(text, "]");
}

static Text *open_shape(const char *set, const char *shape, const char *color) {
  GIVEN(color);
  if (!is_color(color)) {
    MISTAKE(
        "'%s' is no color; write #rrggbb or red, orange, yellow, green, cyan, blue, magenta, "
        "white, gray, black",
        color);
  }
  Text *shapes = shapes_of(set);
  put_format(shapes, "%s{\"shape\":\"%s\",\"color\":\"%s\",", shapes->size ? "," : "", shape,
             color);
  return shapes;
}

static Text *open_shape_at(const char *set, const char *shape, AresPoint at, const char *color) {
  Text *shapes = open_shape(set, shape, color);
  put(shapes, "\"at\":");
  put_point(shapes, at);
  return shapes;
}

static void draw_through(const char *set, const char *shape, const AresPoint *points, int count,
                         const char *color) {
  if (count > 0) GIVEN(points);
  Text *shapes = open_shape(set, shape, color);
  put(shapes, "\"points\":[");
  for (int i = 0; i < count; i++) {
    if (i > 0) put(shapes, ",");
    put_point(shapes, points[i]);
  }
  put(shapes, "]}");
}

AresPoint ares_point(AresLocation at) {
  AresPoint centre = {(double)at.row, (double)at.col};
  return centre;
}

void ares_draw_point(const char *set, AresPoint at, const char *color) {
  put(open_shape_at(set, "point", at, color), "}");
}

void ares_draw_line(const char *set, const AresPoint *points, int count, const char *color) {
  draw_through(set, "line", points, count, color);
}

void ares_draw_path(const char *set, const AresPath *path, const char *color) {
  int count = path ? path->count : 0;
  AresPoint *points = (AresPoint *)zeroed(count, sizeof *points);
  for (int i = 0; i < count; i++) points[i] = ares_point(path->steps[i]);
  ares_draw_line(set, points, count, color);
  free(points);
}

void ares_draw_circle(const char *set, AresPoint at, double radius, const char *color) {
  Text *shapes = open_shape_at(set, "circle", at, color);
  put(shapes, ",\"radius\":");
  put_measure(shapes, radius);
  put(shapes, "}");
}

void ares_draw_polygon(const char *set, const AresPoint *points, int count, const char *color) {
  draw_through(set, "polygon", points, count, color);
}

void ares_draw_fill(const char *set, AresPoint at, const char *color) {
  put(open_shape_at(set, "fill", at, color), "}");
}

void ares_draw_text(const char *set, AresPoint at, const char *text, const char *color) {
  GIVEN(text);
  Text *shapes = open_shape_at(set, "text", at, color);
  put(shapes, ",\"text\":");
  put_quoted(shapes, text);
  put(shapes, "}");
}

void ares_draw_clear(const char *set) { shapes_of(set)->size = 0; }

// Moves the turn's sets into its answer, as far as they fit. A longer line would lose its action
// too.
static void put_drawings(Text *answer) {
  const char *comma = "";
  put(answer, ",\"drawings\":{");
  for (int i = 0; i < set_count; i++) {
    Set *set = &sets[i];
    if (answer->size + set->shapes.size < LINE_BYTES) {
      put_format(answer, "%s\"%s\":[", comma, set->name);
      put_bytes(answer, set->shapes.bytes, set->shapes.size);
      put(answer, "]");
      comma = ",";
    } else {
      fprintf(stderr, "[ares] %s was dropped: too much was sent or drawn\n", set->name);
    }
    free(set->shapes.bytes);
  }
  put(answer, "}");
  set_count = 0;
}

// Actions and mail

static Text action, earlier, replaced, messages;
static int replaced_count;

// ARES hears of the first few actions that are replaced, so that it can log them. This follows each
// change of `action`.
static void note_replaced(void) {
  bool is_same = earlier.size == action.size &&
                 (action.size == 0 || memcmp(earlier.bytes, action.bytes, action.size) == 0);
  if (earlier.size > 0 && !is_same && replaced_count < 4) {
    put(&replaced, replaced_count++ ? "," : ",\"replaced\":[");
    put_bytes(&replaced, earlier.bytes, earlier.size);
  }
  earlier.size = 0;
  put_bytes(&earlier, action.bytes, action.size);
}

void ares_move(AresDirection direction) {
  check_direction(direction);
  AresValue value = {"direction", directions[direction].name, 0};
  ares_command("move", NULL, &value, 1);
}

void ares_dig(void) { ares_command("dig", NULL, NULL, 0); }
void ares_save(void) { ares_command("save", NULL, NULL, 0); }
void ares_sleep(void) { ares_command("sleep", NULL, NULL, 0); }
void ares_observe(AresLocation at) { ares_command("observe", &at, NULL, 0); }

void ares_command(const char *name, const AresLocation *at, const AresValue *values, int count) {
  GIVEN(name);
  if (count > 0) GIVEN(values);
  action.size = 0;
  put(&action, "{\"type\":");
  put_quoted(&action, name);
  if (at) put_format(&action, ",\"at\":[%d,%d]", at->row, at->col);
  for (int i = 0; i < count; i++) {
    const char *key = values[i].key;
    GIVEN(key);
    put(&action, ",");
    put_quoted(&action, key);
    put(&action, ":");
    if (values[i].word) {
      put_quoted(&action, values[i].word);
    } else {
      put_format(&action, "%d", values[i].number);
    }
  }
  put(&action, "}");
  note_replaced();
}

static void post(const void *payload, size_t size, const int *to, int count) {
  static const char digits[] = "0123456789abcdef";
  if (size > 0) GIVEN(payload);
  if (count > 0 && !to) {
    MISTAKE("the list of ids that you gave is NULL; ares_broadcast sends to all");
  }
  for (int i = 0; i < count; i++) {
    if (to[i] < 0) MISTAKE("%d is no id", to[i]);
  }
  put(&messages, messages.size ? ",{\"to\":[" : "{\"to\":[");
  for (int i = 0; i < count; i++) put_format(&messages, i ? ",%d" : "%d", to[i]);
  put(&messages, "],\"payload\":{\"hex\":\"");
  for (size_t i = 0; i < size; i++) {
    unsigned char byte = ((const unsigned char *)payload)[i];
    char pair[2] = {digits[byte >> 4], digits[byte & 15]};
    put_bytes(&messages, pair, 2);
  }
  put(&messages, "\"}}");
  if (strcmp(ares_rule_word("communication.cost"), "action") == 0) action.size = 0;
  note_replaced();
}

void ares_send(const void *payload, size_t size, const int *to, int count) {
  // The protocol would take an empty list for a broadcast.
  if (count > 0) post(payload, size, to, count);
}

void ares_broadcast(const void *payload, size_t size) { post(payload, size, NULL, 0); }

// Turns

static AresTurn turn;
static bool in_turn;
static Text answer;

static void read_result(AresResult *result, const Json *told) {
  const Json *signals = ares_json_get(told, "signals"), *around = ares_json_get(told, "around");
  if (has_type(told, "move") || has_type(told, "dig") || has_type(told, "save")) {
    result->kind = ARES_SURROUNDINGS;
    result->grid = learn(ares_json_get(told, "here"), turn.round, signals, true);
    JSON_EACH(view, around) {
      const AresGrid *grid = learn(view, turn.round, NULL, true);
      if (grid && result->around_count < COUNT(result->around))
        result->around[result->around_count++] = grid;
    }
  } else if (has_type(told, "observe")) {
    result->kind = ARES_OBSERVATION;
    result->grid = learn(ares_json_get(told, "grid"), turn.round, signals, false);
  } else if (has_type(told, "sleep")) {
    result->kind = ARES_SLEPT;
    result->charged = number_of(told, "charged");
  }
}

static int hex_digit(char digit) { return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10; }

// False for a kind of payload that this version does not know.
static bool read_mail(AresMail *mail, const Json *told) {
  const Json *payload = ares_json_get(told, "payload"), *hex = ares_json_get(payload, "hex");
  if (payload->type == JSON_STRING) {
    mail->size = (size_t)payload->count;
    mail->payload = payload->text;
  } else if (hex->type == JSON_STRING) {
    char *bytes = (char *)ares_for_this_turn(zeroed(hex->count / 2 + 1, 1));
    mail->size = (size_t)hex->count / 2;
    mail->payload = bytes;
    for (size_t i = 0; i < mail->size; i++) {
      bytes[i] = (char)(16 * hex_digit(hex->text[2 * i]) + hex_digit(hex->text[2 * i + 1]));
    }
  } else {
    return false;
  }
  mail->sender = number_of(told, "from");
  read_numbers(&mail->to, ares_json_get(told, "to"));
  ares_for_this_turn((void *)mail->to.items);
  return true;
}

static void begin_turn(const Json *told) {
  memset(&turn, 0, sizeof turn);
  turn.round = number_of(told, "round");
  turn.energy = number_of(told, "energy");
  turn.at = location_of(told);
  turn.cpu_left_ms = number_or_unknown(told, "cpu_left_ms");
  read_result(&turn.result, ares_json_get(told, "result"));
  const Json *letters = ares_json_get(told, "mail");
  AresMail *mail = (AresMail *)ares_for_this_turn(zeroed(letters->count, sizeof *mail));
  turn.mail = mail;
  JSON_EACH(letter, letters) turn.mail_count += read_mail(&mail[turn.mail_count], letter);
  turn.facts = ares_read_facts(told, false);
  const AresFact *refusal = ares_badge(&turn, "refused");
  if (refusal) turn.refused = ares_fact_word(refusal, "why");
  ares_look(&turn, grids);
  in_turn = true;
}

static void end_turn(void) {
  put(&answer, "{\"action\":");
  put_bytes(&answer, action.bytes, action.size);
  put(&answer, action.size ? ",\"messages\":[" : "null,\"messages\":[");
  put_bytes(&answer, messages.bytes, messages.size);
  put(&answer, "]");
  put_bytes(&answer, replaced.bytes, replaced.size);
  if (replaced_count > 0) put(&answer, "]");
  if (set_count > 0) put_drawings(&answer);
  put(&answer, "}");
  action.size = earlier.size = replaced.size = messages.size = 0;
  replaced_count = 0;
  while (turn_memory_count > 0) free(turn_memory[--turn_memory_count]);
  in_turn = false;
  say(&answer);
}

const AresTurn *ares_next_turn(void) {
  require_game();
  if (in_turn) end_turn();
  for (const Json *told; (told = hear());) {
    if (has_type(told, "team")) read_numbers(&game.team, ares_json_get(told, "team"));
    if (has_type(told, "turn")) {
      begin_turn(told);
      return &turn;
    }
  }
  return NULL;
}

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value && *value ? value : NULL;
}

static void greet(void) {
  const char *address = setting("ARES_CONNECT"), *team = setting("ARES_TEAM");
  if (address) {
    dial(address);
  } else {
    if (!ares_claim_pipes()) FAIL("An agent needs a game. Start one with: ares run --team FOLDER");
    put(&answer, "\n");  // Ends any half line that was printed and flushed before now.
  }
  put(&answer, "{\"connect\":{");
  if (address && team) {
    put(&answer, "\"team\":");
    put_quoted(&answer, team);
  }
  put(&answer, "}}");
  say(&answer);
}

const AresGame *ares_connect(void) {
  if (rules) MISTAKE("this agent is in a game already; call ares_connect once");
  greet();
  for (const Json *told; (told = hear());) {
    if (!has_type(told, "welcome")) continue;
    const Json *briefing = ares_json_get(told, "briefing");
    const char *seed = setting("ARES_SEED");
    game.id = number_of(told, "id");
    game.start = location_of(told);
    game.start_energy = number_of(told, "energy");
    random_state = seed ? strtoull(seed, NULL, 10) : (uint64_t)game.id;
    read_numbers(&game.team, ares_json_get(briefing, "team"));
    keep_rules(ares_json_get(briefing, "rules"));
    read_map(briefing);
    game.facts = ares_read_facts(briefing, true);
    ares_brief_features(&game);
    return &game;
  }
  fputs("The game ended before this agent had joined it.\n", stderr);
  exit(EXIT_SUCCESS);
}
