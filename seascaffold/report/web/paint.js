// From a layer's values to colours and to words, and from its shapes to strokes.
"use strict";

const HEAT = [[8, 6, 32], [84, 22, 120], [186, 54, 112], [250, 136, 84], [252, 250, 190]];
const CHANGE = [255, 40, 200];
const STRIPE = 4;

const classColours = () => Object.values(state.index.classes);
const allowedBy = (bits, choices) => choices.filter((_, number) => bits & (1 << number));
const similarityOf = (level) => (level - 128) / 127;

// `painter` makes a function from a pixel's three values and its place to RGB, and `words` reads one out.
const KINDS = {
  certainty: {
    painter() {
      const [first, second, third] = classColours();
      const mixed = (a, b, c, part) => (a * first[part] + b * second[part] + c * third[part]) / 255;
      return (a, b, c) => [mixed(a, b, c, 0), mixed(a, b, c, 1), mixed(a, b, c, 2)];
    },
    words(...levels) {
      const parts = Object.keys(state.index.classes).map((name, number) => [name, levels[number] / 255]);
      const present = parts.filter(([, share]) => share >= 0.005);
      return present.map(([name, share]) => `${name} ${share.toFixed(2)}`).join("\n") || "no label";
    },
  },
  classes: {
    words: (...colour) => Object.entries(state.index.classes).find(([, own]) => `${own}` === `${colour}`)?.[0],
  },
  allowed: {
    painter() {
      const stripes = Array.from({ length: 8 }, (_, bits) => allowedBy(bits, classColours()));
      return (bits, _, __, x, y) => stripes[bits][Math.floor((x + y) / STRIPE) % stripes[bits].length] ?? [0, 0, 0];
    },
    words: (bits) => allowedBy(bits, Object.keys(state.index.classes)).join(", ") || "none",
  },
  similarity: {
    painter: () => (level) => heat(similarityOf(level)),
    words: (level) => (level ? similarityOf(level).toFixed(2) : "no prototype"),
  },
  change: {
    painter: () => (level) => CHANGE.map((part) => part * Math.sqrt(level / 255)),
    words: (level) => (level / 255).toFixed(2),
  },
};

function heat(share) {
  const place = clamp(share, 0, 0.9999) * (HEAT.length - 1);
  const low = Math.floor(place);
  return HEAT[low].map((part, channel) => part + (HEAT[low + 1][channel] - part) * (place - low));
}

function pixelsOf(layer) {
  if (!layer.pixels) {
    const { width, height } = layer.image;
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context.drawImage(layer.image, 0, 0);
    layer.pixels = context.getImageData(0, 0, width, height);
  }
  return layer.pixels;
}

function painted(layer) {
  if (!KINDS[layer.kind].painter) return layer.image;
  if (!layer.canvas) {
    const [{ data, width, height }, colourOf] = [pixelsOf(layer), KINDS[layer.kind].painter()];
    const colours = new Uint8ClampedArray(data.length).fill(255);
    for (let pixel = 0, at = 0; at < data.length; pixel++, at += 4) {
      const colour = colourOf(data[at], data[at + 1], data[at + 2], pixel % width, Math.floor(pixel / width));
      for (let part = 0; part < 3; part++) colours[at + part] = colour[part];
    }
    layer.canvas = new OffscreenCanvas(width, height);
    layer.canvas.getContext("2d").putImageData(new ImageData(colours, width), 0, 0);
  }
  return layer.canvas;
}

// `x` and `y` are shares of the frame.
function wordsAt(layer, x, y) {
  const { data, width, height } = pixelsOf(layer);
  const at = 4 * (Math.floor(y * height) * width + Math.floor(x * width));
  return KINDS[layer.kind].words(...data.slice(at, at + 3));
}

const STYLES = {
  horizon: { colour: "#ffffff", width: 1 },
  band: { colour: "#ffffff" },
  edge: { colour: "#ff5252" },
  box: { colour: "#ffe066" },
  label: { colour: "#5eead4" },
  crop: { colour: "#5eead4", width: 1, dash: [5, 4] },
  background: { colour: "#cbd5e1", width: 1, dash: [2, 4] },
  suspect: { colour: "#ff5cd0", margin: 4, below: true },
  zone: { colour: "#ff8a3d" },
  tp: { colour: "#4ade80" },
  fp: { colour: "#ff5cd0", margin: 3 },
  fn: { colour: "#ff5252", width: 2 },
};

// `place` takes a point of the frame to the screen, so that lines and text keep their size at any zoom.
function drawShape(context, shape, place, withText = true) {
  const { colour, width = 1.5, dash = [], margin = 0, below } = STYLES[shape.style];
  context.save();
  context.beginPath();
  const [[x0, y0], [x1, y1]] = shape.box ? [shape.box.slice(0, 2), shape.box.slice(2)].map(place) : [[], []];
  if (shape.box) context.rect(x0 - margin, y0 - margin, x1 - x0 + 2 * margin, y1 - y0 + 2 * margin);
  for (const point of shape.line ?? shape.area ?? []) context.lineTo(...place(point));
  context.setLineDash(dash);
  context.lineJoin = "round";
  if (shape.area) {
    context.globalAlpha *= 0.15;
    context.fillStyle = colour;
    context.fill();
  } else {
    for (const [strokeStyle, lineWidth] of [["#0007", width + 2], [colour, width]]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
  }
  if (shape.text && withText) drawTag(context, shape.text, x0 - margin - 1, below ? y1 + margin + 2 : y0 - margin - 19, colour);
  context.restore();
}

function drawTag(context, text, x, y, colour) {
  context.font = "12px system-ui, sans-serif";
  context.fillStyle = "#0b0f14c8";
  context.fillRect(x, y, context.measureText(text).width + 10, 17);
  context.fillStyle = colour;
  context.fillText(text, x + 5, y + 13);
}
