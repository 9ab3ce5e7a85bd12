// The briefing's features, and the others as they were when last in sight.
#include <string.h>

#include "ares_private.h"

typedef struct {
  const char *kind;
  bool fixed, bars;
} Legend;

// One cell's features, in order of name. Each owns its values.
typedef struct {
  int count;
  bool barred;
  AresFact *items;
} Site;

static const AresGame *briefed;
static Legend *legends;
static int legend_count;
static Site *sites;  // Row by row, or NULL under rules without features.

static const Legend *legend_of(const char *kind) {
  for (int i = 0; i < legend_count; i++) {
    if (strcmp(legends[i].kind, kind) == 0) return &legends[i];
  }
  return NULL;
}

static Site *site_at(AresLocation at) {
  const AresGrid *grid = sites ? ares_grid(at) : NULL;
  return grid ? &sites[grid - briefed->grids] : NULL;
}

static void add(const AresFact *fact) {
  Site *site = site_at(fact->at);
  const Legend *legend = legend_of(fact->name);
  if (!site || !legend) return;
  int place = 0;
  while (place < site->count && strcmp(site->items[place].name, fact->name) < 0) place++;
  if (place < site->count && strcmp(site->items[place].name, fact->name) == 0) {
    free((void *)site->items[place].values);
  } else {
    site->items = (AresFact *)resize(site->items, (size_t)(site->count + 1) * sizeof *fact);
    for (int i = site->count++; i > place; i--) site->items[i] = site->items[i - 1];
  }
  size_t size = (size_t)fact->value_count * sizeof(AresValue);
  site->items[place] = *fact;
  site->items[place].values = (AresValue *)memcpy(resize(NULL, size), fact->values, size);
  site->barred |= legend->bars;
}

static void forget(Site *site) {
  int kept = 0;
  site->barred = false;
  for (int i = 0; i < site->count; i++) {
    const Legend *legend = legend_of(site->items[i].name);
    if (legend->fixed) {
      site->items[kept++] = site->items[i];
      site->barred |= legend->bars;
    } else {
      free((void *)site->items[i].values);
    }
  }
  site->count = kept;
}

void ares_brief_features(const AresGame *game) {
  briefed = game;
  for (int i = 0; i < game->facts.count; i++) {
    const AresFact *fact = &game->facts.items[i];
    if (strcmp(fact->name, "feature") != 0) continue;
    const char *kind = ares_fact_word(fact, "kind");
    // Smoke burns by the time that a move arrives.
    bool bars = ares_fact_number(fact, "blocks") > 0 || strcmp(kind, "smoke") == 0;
    Legend legend = {kind, ares_fact_number(fact, "fixed") > 0, bars};
    legends = (Legend *)resize(legends, (size_t)(legend_count + 1) * sizeof legend);
    legends[legend_count++] = legend;
  }
  if (legend_count > 0) sites = (Site *)zeroed(game->rows * game->cols, sizeof *sites);
  for (int i = 0; i < game->facts.count; i++) add(&game->facts.items[i]);
}

void ares_look(const AresTurn *turn, AresGrid *grids) {
  if (!sites) return;
  // A turn lists all that can change within sight, so what it leaves out is gone.
  int sight = ares_rule_number("observe.sight");
  AresLocation at;
  for (at.row = turn->at.row - sight; at.row <= turn->at.row + sight; at.row++) {
    for (at.col = turn->at.col - sight; at.col <= turn->at.col + sight; at.col++) {
      Site *site = site_at(at);
      if (site) forget(site);
    }
  }
  for (int i = 0; i < turn->facts.count; i++) {
    const AresFact *fact = &turn->facts.items[i];
    const Site *site = site_at(fact->at);
    if (!site) continue;
    add(fact);
    AresKind *kind = &grids[site - sites].kind;
    bool is_out = strcmp(fact->name, "doused") == 0 || strcmp(fact->name, "ashes") == 0;
    if (strcmp(fact->name, "blaze") == 0) *kind = ARES_FIRE;
    if (is_out && *kind == ARES_FIRE) *kind = ARES_NORMAL;
    if (is_out || strcmp(fact->name, "blaze") == 0) {
      ares_knowledge(&grids[site - sites])->fire_seen = turn->round;
    }
  }
}

bool ares_is_barred(int offset) { return sites && sites[offset].barred; }

AresFacts ares_features_at(AresLocation at) {
  const Site *site = site_at(at);
  AresFacts here = {site ? site->count : 0, site ? site->items : NULL};
  return here;
}

const AresFact *ares_feature(AresLocation at, const char *kind) {
  GIVEN(kind);
  AresFacts here = ares_features_at(at);
  for (int i = 0; i < here.count; i++) {
    if (strcmp(here.items[i].name, kind) == 0) return &here.items[i];
  }
  return NULL;
}

AresFacts ares_features(const char *kind) {
  GIVEN(kind);
  AresFact *items = NULL;
  int count = 0, capacity = 0;
  for (int i = 0; sites && i < briefed->rows * briefed->cols; i++) {
    const AresFact *feature = sites[i].count ? ares_feature(briefed->grids[i].at, kind) : NULL;
    if (!feature) continue;
    if (count == capacity) {
      capacity = 2 * capacity + 16;
      items = (AresFact *)resize(items, (size_t)capacity * sizeof *items);
    }
    items[count++] = *feature;
  }
  AresFacts found = {count, (AresFact *)ares_for_this_turn(items)};
  return found;
}
