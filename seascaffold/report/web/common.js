// What all parts of the page share. They are plain scripts, since a page on disk may load no modules.
"use strict";

const state = {
  index: null, // what index.js holds
  frame: null, // the row that is selected
  sides: [], // its contents: this revision's, then the other's
  pictures: null, // the names of the picture layers that the user chose; null until they do
  visible: new Map(), // of shape layers, where the user overrode the default
  opacities: new Map(),
  marked: new Set(),
  grid: false,
  bare: false,
};

const $ = (id) => document.getElementById(id);

// Strings become text nodes, so that a frame's name is never read as markup.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function formatted(key, value) {
  if (value === undefined) return "–";
  const { unit } = state.index.signals[key] ?? {};
  const number = value >= 1000 ? Math.round(value).toLocaleString("en") : +value.toPrecision(3);
  return unit ? `${number} ${unit}` : `${number}`;
}

function isFlagged(key, value) {
  const { sign, limit } = state.index.signals[key];
  return sign * value > sign * limit;
}

const layersOf = (side, part) => side?.layers.filter((layer) => part in layer) ?? [];
const opacityOf = (layer) => state.opacities.get(layer.name) ?? (layer.shapes ? 1 : 0.6);
const isVisible = (layer) => state.visible.get(layer.name) ?? !layer.hidden;
const isSame = ({ name, picture }) =>
  layersOf(state.sides[1], "picture").some((other) => other.name === name && other.picture === picture);

// A frame that has none of the chosen layers shows the most telling one that it has.
function shownPictures() {
  const names = layersOf(state.sides[0], "picture").map((layer) => layer.name);
  const chosen = names.filter((name) => state.pictures?.has(name));
  if (chosen.length || state.pictures?.size === 0) return chosen;
  return ["Pseudo labels", "Prediction", "Partial labels"].filter((name) => names.includes(name)).slice(0, 1);
}
