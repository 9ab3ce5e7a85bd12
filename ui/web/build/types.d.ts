// What the routes of `ui/src/build/` take and give.

import type { Fact, FeatureLook, Head, Layer, Place, Summary } from "../../../page/web/types.js";

/** The figures of some fields, by name. An empty field has none. */
export type Values = Record<string, string | number>;

export interface LayerKind {
  name: string;
  /** Chooses its brush. */
  key: string;
  usual: Layer;
  /** Of the figures of `usual`, in their order. */
  labels: string[];
}

export interface FeatureKind {
  name: string;
  /** Each with the words that it takes. Without any, it takes a number. */
  keys: [string, string[]][];
  isInForce: boolean;
}

export interface Palette {
  layers: LayerKind[];
  features: FeatureKind[];
  kinds: string[];
  usualKind: string;
  /** On a smaller map, a rule family may find no room for what it generates. */
  leastSide: number;
  maxLift: number;
  most: Record<"figure" | "side" | "agents" | "rounds" | "seed", number>;
}

export interface View {
  file: string;
  exists: boolean;
  isUnsaved: boolean;
  hasChangedOnDisk: boolean;
  canUndo: boolean;
  canRedo: boolean;
  still: { head: Head; summary: Summary; looks: Record<string, FeatureLook> };
  starts: [Place, Values][];
  settings: Values;
  warnings: [Place | null, string][];
  palette: Palette;
  notice: string | null;
  isRefused: boolean;
  question: string | null;
}

export interface Outlook {
  ceiling: number | null;
  planner: number | null;
  leastEnergy: number | null;
  remark: string | null;
}

export type Paint =
  | "start"
  | "feature_eraser"
  | "layer_eraser"
  | { kind: string }
  | { cost: number }
  | { layer: Values }
  | { feature: Values }
  | { copy: { kind: string; cost: number; layers: Layer[]; features: Fact[] } };

export type Shape = { line: Place[] } | { onward: Place[] } | { box: [Place, Place] } | { fill: Place };
