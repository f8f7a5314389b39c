// Around the stage: the layers' controls, the frame's values, the pixel under the pointer, and the cards.
"use strict";

const LAYER_KEYS = [
  null,
  "Allowed classes",
  "Partial labels",
  "Similarity to obstacle",
  "Similarity to water",
  "Similarity to sky",
  "Pseudo labels",
  "Prediction",
  "Change",
];
const CARD_SIDE = 76;

function buildLegend() {
  const entry = (name, background, kind) => {
    const swatch = element("i");
    swatch.style.background = background;
    const made = element("span", {}, swatch, name);
    if (kind) made.dataset.kind = kind; // it shows only beside a layer of that kind
    return made;
  };
  const ramp = `linear-gradient(90deg, ${HEAT.map((colour) => `rgb(${colour})`)})`;
  $("legend").append(
    ...Object.entries(state.index.classes).map(([name, colour]) => entry(name, `rgb(${colour})`)),
    entry("dark or grey: unsure", "#000", "certainty"),
    entry("similarity", ramp, "similarity"),
  );
}

function drawControls() {
  const [shown, pictures] = [shownPictures(), layersOf(state.sides[0], "picture")];
  const choose = (layer, on) => {
    state.pictures = new Set(shownPictures());
    state.pictures[on ? "add" : "delete"](layer.name);
  };
  const show = (layer, on) => state.visible.set(layer.name, on);
  $("pictures").replaceChildren(...pictures.map((layer) => control(layer, shown.includes(layer.name), choose)));
  $("shapes").replaceChildren(...layersOf(state.sides[0], "shapes").map((layer) => control(layer, isVisible(layer), show)));
  $("legend").hidden = !pictures.length;
  for (const entry of $("legend").querySelectorAll("[data-kind]")) {
    entry.hidden = !pictures.some((layer) => layer.kind === entry.dataset.kind);
  }
}

function control(layer, checked, turn) {
  const box = element("input", { type: "checkbox", checked });
  box.onchange = () => {
    turn(layer, box.checked);
    drawStage();
  };
  const slider = element("input", { type: "range", max: 1, step: 0.05, value: opacityOf(layer) });
  slider.ariaLabel = slider.title = `Opacity of ${layer.name}`;
  slider.oninput = () => {
    state.opacities.set(layer.name, +slider.value);
    drawStage();
  };
  const key = LAYER_KEYS.indexOf(layer.name);
  const sign = key > 0 ? element("kbd", {}, key) : element("i");
  sign.style.background = STYLES[layer.style ?? layer.shapes?.at(-1)?.style]?.colour ?? "";
  const label = element("label", {}, box, layer.name, element("small", {}, layer.note ?? ""));
  return element("div", { className: "layer" }, sign, label, slider);
}

const tableRow = (tag, cells, properties = {}) =>
  element("tr", properties, ...cells.map((cell) => element(tag, {}, cell)));

function drawValues() {
  const { signals, against } = state.index;
  const sides = against ? [state.sides[1], state.sides[0]] : state.sides;
  const keys = Object.keys(signals).filter((key) => sides.some((side) => key in (side?.values ?? {})));
  const rows = keys.map((key) => {
    const className = isFlagged(key, state.sides[0].values[key]) ? "flagged" : "";
    const values = sides.map((side) => formatted(key, side?.values[key]));
    return tableRow("td", [signals[key].title, ...values], { className, title: signals[key].meaning });
  });
  const heading = tableRow("th", ["This frame", ...(against ? ["Then", "Now"] : [""])]);
  $("values").replaceChildren(...(rows.length ? [heading, ...rows] : []));
}

function drawPixel({ panel, x, y }) {
  const side = state.sides[panel.side];
  if (!side || Math.min(x, y) < 0 || Math.max(x, y) >= 1) return $("pixel").replaceChildren();
  $("pixel").replaceChildren(
    tableRow("th", ["Pixel", `${Math.floor(x * side.size[0])}, ${Math.floor(y * side.size[1])}`]),
    ...layersOf(side, "picture").map((layer) => tableRow("td", [layer.name, wordsAt(layer, x, y)])),
  );
}

// Errors and suspects come before crops.
function drawCards() {
  const shapes = layersOf(state.sides[0], "shapes").reverse().flatMap((layer) => layer.shapes);
  $("cards").replaceChildren(...shapes.filter((shape) => shape.card).map((shape) => card(shape, state.sides[0])));
}

function card(shape, { image, size }) {
  const [x0, y0, x1, y1] = shape.box;
  const isCrop = "weight" in shape;
  const scale = CARD_SIDE / (isCrop ? Math.max(x1 - x0, y1 - y0) : Math.max(x1 - x0, y1 - y0, size[0] / 20) * 1.6);
  const place = ([x, y]) => [x - (x0 + x1) / 2, y - (y0 + y1) / 2].map((offset) => CARD_SIDE / 2 + offset * scale);
  const canvas = element("canvas", { width: CARD_SIDE * devicePixelRatio, height: CARD_SIDE * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.drawImage(image, ...place([0, 0]), ...size.map((extent) => extent * scale));
  if (!isCrop) drawShape(context, shape, place, false);

  const title = element("span", {}, shape.card);
  title.style.color = STYLES[shape.style].colour;
  const weight = isCrop && shape.weight !== null ? [element("small", {}, `weight ${shape.weight.toFixed(2)}`)] : [];
  const made = element("button", { title: shape.card }, canvas, title, ...weight);
  made.onclick = () => {
    for (const other of $("cards").children) other.ariaCurrent = other === made;
    made.scrollIntoView({ inline: "nearest" });
    zoomTo(shape.box, size);
  };
  return made;
}
