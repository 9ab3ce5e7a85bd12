// The data that the crate's Rust half packs, and the forms in which the modules pass it on.

/** Row and column. */
export type Place = [number, number];
export type Rgb = [number, number, number];
export type Fact = { type: string } & Record<string, string | number>;

export interface Layer {
  kind: "rubble" | "survivor" | "group";
  energy: number;
  agents?: number;
  count?: number;
}

export interface Shape {
  shape: "point" | "circle" | "fill" | "text" | "line" | "polygon";
  color: string;
  at?: Place;
  points?: Place[];
  radius?: number;
  text?: string;
}

export interface Words {
  views: { name: string; unit: string }[];
  /** For each kind of layer, its name and its figures, with `{key}` for each figure. */
  layers: Record<Layer["kind"], [string, string]>;
  person: string;
  /** What wins points: a rescue, or a family's prize. */
  gain: string;
}

export interface Head {
  name: string;
  description: string;
  date: number;
  seed: string;
  rows: number;
  cols: number;
  budgetMs: number;
  mostEnergy: number;
  /** How far an agent that looks round sees cells, and how far it always sees features. */
  reach: number;
  sight: number | null;
  hasPublicTops: boolean;
  /** The row in which y is 0, if places are written as (x, y). */
  bottomRow: number | null;
  people: number;
  words: Words;
  teams: string[];
  agents: { team: number; role: string | null; firstBadges: string[]; metered: boolean }[];
  costs: number[];
  /** For each cell, the number of its scene. */
  opening: number[];
}

/** How a kind of feature looks. */
export interface FeatureLook {
  about: string;
  glyph: string;
  ground?: Rgb;
  ink?: Rgb;
  fixed: boolean;
  briefed: boolean;
  blocks: boolean;
  headline: string | null;
}

export interface SceneLook {
  ground: string | undefined;
  hasFloor: boolean;
  isBlocked: boolean;
  speck: string | undefined;
  picture: string | null;
  pictureColor: string | undefined;
  glyph: string | null;
  figure: number | null;
  ink: string;
  isBold: boolean;
}

/** A cell's kind, and its features from the top. */
export interface Scene {
  kind: string;
  features: Fact[];
  look: SceneLook;
}

export interface Standing {
  round: number;
  buriedAlive: number;
  buriedDead: number;
  savedAlive: number;
  savedDead: number;
  carried: number;
  scores: number[];
}

export interface News {
  round: number;
  kind: "dig" | "rescue" | "recovery" | "loss" | "death" | "change" | "overrun";
  at: Place;
  by: number[];
  text: string;
}

/** The figures of each agent for the rounds since the sample before. */
export interface Sample {
  round: number;
  energy: number[];
  cpuUs: number[];
  sent: number[];
}

/** What some rounds add to the knowledge of the whole game. */
export interface Summary {
  looks: Record<string, FeatureLook>;
  scenes: Omit<Scene, "look">[];
  /** Offset, round and scene. */
  changes: [number, number, number][];
  /** Offset, round, the weakening by then, and the layers from the top. */
  stacks: [number, number, number, Layer[]][];
  /** Offset and round. */
  removals: [number, number][];
  standings: Standing[];
  news: News[];
  samples: Sample[];
  /** Agent, round and reason. */
  ends: [number, number, string][];
  sets: [number, string][];
  gains: string[];
  ending: string | null;
}

type Slot = number;
/** Place, energy, CPU and lapse, and then commands, result, log, mail, badges and what it was told. */
export type PackedTurn = [Place, number, number, string | null, Slot, Slot, Slot, Slot[], Slot, Slot];

export interface PackedRound {
  weakening: number;
  turns: PackedTurn[];
  drawings: [number, Slot, Slot][];
  aims: Record<number, Place>;
  refused: number[];
}

export interface Chunk {
  until: number;
  rounds: PackedRound[];
  values: any[];
}

export interface Briefing {
  /** 0 where the rules hide it. */
  costs: number[];
  figures: number[];
  /** The largest figure that an empty cell can show. */
  noise: number;
}

export interface Piece {
  head?: Head;
  summary?: Summary;
  chunk?: Chunk;
  /** With the agent whose map it is, or null if all have it. */
  briefing?: [number | null, Briefing];
}

/** The result of a look round, or of observing. */
export interface Told {
  signals: number[];
  observed: { at: Place; cost: number; top: Layer | null } | null;
}

export interface Agent {
  id: number;
  team: number;
  role: string | null;
  metered: boolean;
  at: Place;
  energy: number;
  cpuUs: number;
  lapse: string | null;
  aim: Place | undefined;
  isRefused: boolean;
  badges: Fact[];
  hasGained: boolean;
  end: { round: number; why: string } | null;
  commands: string;
  result: string;
  log: string;
  /** The sender and the text. */
  mail: [number, string][];
  told: Told | null;
}

/** What lies on a cell, as far as a map shows it. */
export interface Content {
  top: Layer | undefined;
  /** The people under the top layer, or "?" where life is only suspected. */
  below: number | "?";
  isAliveBelow: boolean;
  depth: number;
  life: number;
}

/** What a map draws: the truth of one round, or what an agent has been told by then. */
export interface Board {
  scenes: Scene[];
  costs: number[];
  /** The offsets of the cells that may have content. */
  filled: Iterable<number>;
  contentAt(offset: number): Content | null;
  /** The cells that are known at first hand. Missing where all are. */
  seen?: Iterable<number>;
}

export interface DrawnSet {
  agent: number;
  name: string;
  shapes: Shape[];
}

/** One of the ways to colour the map. */
export interface MapLayer {
  name: string;
  unit: string;
  /** Whether it shows pictures, and not figures. */
  pictures?: boolean;
  /** A layer without one shades the ground by move cost. */
  measure?: (content: Content) => number;
  color: (figure: number) => string;
  steps: number[];
}

/** What the buttons of a panel do. */
export interface Actions {
  monitor(id: number): void;
  inspect(at: Place): void;
  pauseAt(round: number): void;
  showNews(news: News): void;
}
